package io.openpmd4j.json.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.json.internal.layout.ExactValues;
import io.openpmd4j.json.internal.layout.TypeNames;
import io.openpmd4j.json.internal.layout.ValuesChecksum;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.NumberParser;
import io.openpmd4j.json.internal.syntax.NumberTokens;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of numbers. Nested row-major arrays are the only record of its shape, unless it is a template, which has no values.
 *
 * <pre>
 * {"datatype": "DOUBLE", "data": [[1.0, 2.0], [null, null]], "attributes": {}}     null: not written
 * {"datatype": "DOUBLE", "extent": [2, 2], "attributes": {}}
 * </pre>
 */
final class TextDataset implements StoredDataset {
    private final Document document;
    private final String path;
    private final Value.Table table;
    private final DataType type;
    private final Box shape;
    private final Value.@Nullable Span data;

    /** Parsed at the first read. The text stays, so the collector may take this back. */
    private SoftReference<@Nullable Parsed> parsed = new SoftReference<>(null);

    /** The values, and which of their real parts are null. */
    private record Parsed(Slab values, BitSet nulls) {}

    static boolean isDataset(Value.Table table) {
        return table.get(Keys.DATATYPE) instanceof Value.Text
                || (table.get(Keys.DATA) instanceof Value.Span span && span.isArray());
    }

    TextDataset(Document document, String path, Value.Table table) {
        this.document = document;
        this.path = path;
        this.table = table;
        if (!(table.get(Keys.DATATYPE) instanceof Value.Text datatype)) {
            throw new DamagedDataException("has 'data', but no 'datatype'");
        }
        type = document.names().typeOf(datatype.text());
        Value stored = table.get(Keys.DATA);
        if (stored instanceof Value.Span span && span.isArray()) {
            data = span;
            shape = Box.whole(TypeNames.shapeOf(type, NumberTokens.shapeOf(span)));
        } else if (stored == null && table.get(Keys.EXTENT) instanceof Value.Span extent && extent.isArray()) {
            data = null;
            shape = shapeIn(extent, document.syntax());
        } else {
            throw new DamagedDataException("has a 'datatype', but no array of numbers in 'data' or 'extent'");
        }
    }

    static Box shapeIn(Value.Span extent, Syntax syntax) {
        long[] nesting = NumberTokens.shapeOf(extent);
        if (nesting.length != 1 || nesting[0] > SizeBudget.MAX_NESTING) {
            throw new DamagedDataException(
                    "its 'extent' has the shape " + Arrays.toString(nesting) + "; expected a short list");
        }
        long[] extents = new long[(int) nesting[0]];
        ByteBuffer bytes = ByteBuffer.allocate(extents.length * Long.BYTES);
        NumberParser parser = new NumberParser(syntax, DataType.INT64);
        for (NumberTokens words = new NumberTokens(extent); words.next(); ) {
            parser.put(words.text(), words.from(), words.to(), bytes);
        }
        bytes.flip().asLongBuffer().get(extents);
        try {
            return Box.whole(extents);
        } catch (MisuseException e) {
            throw new DamagedDataException("its 'extent' " + Arrays.toString(extents) + " is no shape", e);
        }
    }

    @Override
    public Map<String, Attribute> attributes() {
        return document.attributesOf(table, path);
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public Box shape() {
        return shape;
    }

    @Override
    public List<Block> blocks() {
        if (data == null || shape.count() == 0) {
            return List.of();
        }
        return WrittenRegions.of(shape, parse(data).nulls(), type.isComplex() ? 2 : 1);
    }

    @Override
    public DatasetLayout layout() {
        return DatasetLayout.of(DatasetLayout.Kind.TEXT);
    }

    @Override
    public long storedBytes() {
        return data == null ? 0 : data.to() - data.from();
    }

    @Override
    public boolean hasChecksums(Box region) {
        return data != null && table.get(Keys.CHECKSUM) != null;
    }

    @Override
    public void read(Slab target) {
        if (data == null) {
            document.warn(path, "is a template, which has no values; it reads as zeros");
            target.clear(target.box());
        } else {
            parse(data).values().copyTo(target);
        }
    }

    private synchronized Parsed parse(Value.Span text) {
        Parsed known = parsed.get();
        if (known != null) {
            return known;
        }
        DataType part = type.partType();
        ByteBuffer bytes =
                ByteBuffer.allocate(SizeBudget.ofArray(shape.count(), type)).order(ByteOrder.LITTLE_ENDIAN);
        BitSet nulls = new BitSet();
        NumberParser parser = new NumberParser(document.syntax(), part);
        for (NumberTokens words = new NumberTokens(text); words.next(); ) {
            if (words.isNull()) {
                nulls.set(bytes.position() / part.size());
                bytes.position(bytes.position() + part.size());
            } else {
                parser.put(words.text(), words.from(), words.to(), bytes);
            }
        }
        bytes.flip();
        if (table.get(Keys.EXACT_VALUES) instanceof Value.Table exact) {
            ExactValues.apply(exact, document.syntax(), part, bytes, nulls);
        }
        Value checksum = table.get(Keys.CHECKSUM);
        if (checksum != null) {
            ValuesChecksum.verify(checksum, document.syntax(), part, bytes);
        }
        if (part.isFloat() && !nulls.isEmpty()) {
            document.warn(
                    path,
                    nulls.cardinality() + " of its numbers are null and read as zero;"
                            + " openPMD-api writes null for what was never stored, and also for NaN and the infinities");
        }
        Parsed result = new Parsed(Slab.ofBytes(type, shape, bytes), nulls);
        parsed = new SoftReference<>(result);
        return result;
    }
}
