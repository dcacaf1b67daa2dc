package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.data.DataType;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value in a JSON or TOML document. */
public sealed interface Value {
    /** An object or a table, in the order of the file. */
    record Table(Map<String, Value> members) implements Value {
        public Table() {
            this(new LinkedHashMap<>(4));
        }

        @Nullable
        public Value get(String key) {
            return members.get(key);
        }

        public Table put(String key, Value value) {
            members.put(key, value);
            return this;
        }

        /** Returns the table under a key, first putting one there in place of anything else. */
        public Table obtain(String key) {
            if (get(key) instanceof Table table) {
                return table;
            }
            Table table = new Table();
            put(key, table);
            return table;
        }
    }

    record Text(String text) implements Value {}

    /** A list of one or more strings. */
    record Texts(List<String> texts) implements Value {}

    /**
     * Any other value, as the bytes that stand for it. Numbers wait in this form until their type is known and they are
     * asked for, and what is only carried into the next version of a file keeps every digit.
     */
    record Span(byte[] bytes, int from, int to) implements Value {
        public static Span of(String token) {
            byte[] bytes = token.getBytes(UTF_8);
            return new Span(bytes, 0, bytes.length);
        }

        public boolean isArray() {
            return bytes[from] == '[';
        }

        public boolean is(String word) {
            return to - from == word.length() && word.equals(new String(bytes, from, to - from, UTF_8));
        }
    }

    /** Little-endian numbers of a real type that are yet to be serialized, in arrays nested to this shape. */
    record Cells(DataType type, long[] shape, ByteBuffer bytes) implements Value {}

    /** A table that is serialized already, for its own place in the file, with the number of entries inside it. */
    record Rendered(List<byte[]> pieces, long entries) implements Value {}
}
