package io.openpmd4j.internal.diff;

import io.openpmd4j.Dataset;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.inspect.Window;
import io.openpmd4j.internal.schema.ConstantLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a dataset or of a constant.
 *
 * @param background the one element that stands wherever nothing is stored
 */
record Elements(DataType type, Box shape, @Nullable Dataset dataset, ByteBuffer background) {
    /** Returns null for a group that is no well-formed constant. */
    static @Nullable Elements of(Node node) {
        if (node instanceof Dataset dataset) {
            ByteBuffer zero = ByteBuffer.allocate(dataset.type().size()).order(ByteOrder.LITTLE_ENDIAN);
            return new Elements(dataset.type(), dataset.box(), dataset, zero);
        }
        Box shape = PlainTrees.isConstant(node) ? PlainTrees.shapeOf(node) : null;
        if (shape == null) {
            return null;
        }
        Attribute value = node.attribute(ConstantLayout.VALUE);
        return ConstantLayout.isOneNumber(value) ? new Elements(value.type(), shape, null, value.bytes()) : null;
    }

    boolean isConstant() {
        return dataset == null;
    }

    List<Block> blocks() {
        return dataset == null ? List.of() : dataset.blocks();
    }

    ByteBuffer load(Box box, Window window) {
        if (dataset != null) {
            return window.load(dataset, box);
        }
        ByteBuffer room = window.room(type, box.count());
        Slab.ofBytes(type, box, room).fill(box, background);
        return room;
    }

    /** Formats one of the elements that {@link #load} gave. */
    String format(ByteBuffer elements, int index) {
        return Attribute.ofBytes(type, elements.slice(index * type.size(), type.size()))
                .withShape()
                .toString();
    }
}
