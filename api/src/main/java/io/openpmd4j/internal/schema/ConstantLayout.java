package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.Tree;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a constant component is stored: as a group without children, whose attributes give the value and the shape. */
public final class ConstantLayout {
    public static final String VALUE = "value";
    public static final String SHAPE = "shape";
    public static final Set<String> ATTRIBUTES = Set.of(VALUE, SHAPE);

    private ConstantLayout() {}

    /** A group with children is a record, even if an earlier step of a BP file has left a {@code value} on it. */
    public static boolean isConstant(Map<String, Attribute> attributes, Supplier<Collection<String>> childNames) {
        return attributes.containsKey(VALUE) && childNames.get().isEmpty();
    }

    public static boolean isConstant(Tree tree, String path) {
        return tree.kind(path) == Tree.Kind.GROUP && isConstant(tree.attributes(path), () -> tree.childNames(path));
    }

    /** Returns whether a node is a dataset or a constant. */
    public static boolean isComponent(DraftNode node) {
        return node.isDataset() || isConstant(node.attributes(), node.children()::keySet);
    }

    public static boolean isOneNumber(Attribute value) {
        return value.count() == 1 && value.type() != DataType.STRING;
    }

    /** Returns the one element that a constant with these attributes repeats, as a scalar. */
    public static Attribute value(Map<String, Attribute> attributes, String place) {
        Attribute value = attributes.get(VALUE);
        if (value == null) {
            throw new DamagedDataException("the component has neither data nor a constant value").at(place);
        } else if (!isOneNumber(value)) {
            throw new DamagedDataException("the constant value is " + value.describe() + ", not one number").at(place);
        }
        return value.withShape();
    }

    /** Returns a shape as its attribute. */
    public static Attribute shape(long... extent) {
        return Attribute.of(DataType.UINT64, extent);
    }

    /** Returns the shape that a constant's attributes state; null if there is no valid one. */
    public static @Nullable Box statedShape(Map<String, Attribute> attributes) {
        Attribute shape = attributes.get(SHAPE);
        try {
            return shape != null && AttributeForm.SIZES.fitsByValue(shape) ? Box.whole(shape.asLongs()) : null;
        } catch (MisuseException tooLarge) {
            return null;
        }
    }
}
