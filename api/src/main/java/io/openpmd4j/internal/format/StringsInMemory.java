package io.openpmd4j.internal.format;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import java.util.List;
import java.util.Map;

/** A dataset of strings in a format that keeps them among its metadata. */
public record StringsInMemory(StringBox values, Map<String, Attribute> attributes) implements StoredDataset {
    @Override
    public DataType type() {
        return DataType.STRING;
    }

    @Override
    public Box shape() {
        return values.box();
    }

    @Override
    public List<Block> blocks() {
        return shape().count() == 0 ? List.of() : List.of(new Block(shape()));
    }

    @Override
    public DatasetLayout layout() {
        return DatasetLayout.of(DatasetLayout.Kind.TEXT);
    }

    @Override
    public long storedBytes() {
        return values.byteCount();
    }

    @Override
    public long footprint() {
        return values.byteCount() + StringBox.OVERHEAD * shape().count();
    }

    @Override
    public void read(Slab target) {
        throw new IllegalArgumentException("strings are no " + target.type());
    }

    @Override
    public StringBox readStrings(Box box) {
        return values.in(box);
    }
}
