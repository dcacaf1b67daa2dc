package io.openpmd4j.internal.check;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.conformance.CheckedNode;
import java.util.List;
import java.util.Map;

/** A stored group or dataset, for the checks. */
record PlainNode(Node node) implements CheckedNode {
    @Override
    public String path() {
        return node.path();
    }

    @Override
    public Map<String, Attribute> attributes() {
        return node.attributes();
    }

    @Override
    public boolean isGroup() {
        return !(node instanceof Dataset);
    }

    @Override
    public DataType type() {
        return ((Dataset) node).type();
    }

    @Override
    public Box box() {
        return ((Dataset) node).box();
    }

    @Override
    public List<String> childNames() {
        return node instanceof Group group ? group.childNames() : List.of();
    }

    @Override
    public CheckedNode child(String name) {
        return new PlainNode(((Group) node).child(name));
    }

    @Override
    public String toString() {
        return node.toString();
    }
}
