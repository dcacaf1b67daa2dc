package io.openpmd4j.internal.conformance;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A group or a dataset of a plain tree, as the checks see it. Its {@code toString} is its place in messages. */
public interface CheckedNode {
    String path();

    Map<String, Attribute> attributes();

    boolean isGroup();

    /** The type of a dataset. */
    DataType type();

    /** The shape of a dataset. */
    Box box();

    List<String> childNames();

    /** Returns a child that {@link #childNames} lists. */
    CheckedNode child(String name);

    default String name() {
        return NodePaths.name(path());
    }

    default Optional<Attribute> findAttribute(String name) {
        return Optional.ofNullable(attributes().get(name));
    }

    default @Nullable CheckedNode find(String name) {
        return childNames().contains(name) ? child(name) : null;
    }

    default boolean isConstant() {
        return isGroup() && ConstantLayout.isConstant(attributes(), this::childNames);
    }
}
