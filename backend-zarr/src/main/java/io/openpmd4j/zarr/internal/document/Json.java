package io.openpmd4j.zarr.internal.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.text.JsonErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Reads and writes JSON as plain Java values: maps, lists, strings, booleans, {@code Long}, {@code BigInteger},
 * {@code Double} and {@link Literal#NULL}. It uses Jackson's streaming layer alone, which starts far sooner than its
 * data binding.
 */
public final class Json {
    /** The member of a group's document that repeats all documents below it. It may be huge, and is never kept. */
    public static final String CONSOLIDATED = "consolidated_metadata";

    private static final int MAX_DEPTH = 64;
    private static final long MAX_VALUES = MemoryBudget.heapShare(256);
    private static final int MAX_CHARACTERS = (int) Math.min(1 << 30, MemoryBudget.heapShare(16));

    // zarr-python writes NaN and the infinities bare, and a document that we rewrite keeps them so.
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(MAX_CHARACTERS)
                    .maxNameLength(MAX_CHARACTERS)
                    .build())
            .build();

    /** Values that Java has no type for. */
    public enum Literal {
        NULL,
        /** Stands for the content of {@link #CONSOLIDATED}. */
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final JsonParser parser;
    private long values;
    private long characters;

    private Json(JsonParser parser) {
        this.parser = parser;
    }

    /**
     * Parses a file that holds one object.
     *
     * @param skipConsolidated whether a member {@link #CONSOLIDATED} is metadata, and not an attribute of that name
     */
    public static Map<String, Object> read(ReadableStorage storage, Path path, boolean skipConsolidated) {
        try (ReadableFile file = storage.openMetadata(path);
                JsonParser parser = parser(file)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new DamagedDataException(path.getFileName() + " holds no JSON object");
            }
            Map<String, Object> members = new Json(parser).object(skipConsolidated);
            if (parser.nextToken() != null) {
                throw new DamagedDataException(path.getFileName() + " goes on after its JSON object");
            }
            return members;
        } catch (StreamConstraintsException e) {
            throw new UnsupportedFeatureException(path.getFileName() + " is over a limit: " + brief(e), e);
        } catch (IOException e) {
            throw new DamagedDataException(path.getFileName() + " is no valid JSON: " + brief(e), e);
        }
    }

    public static JsonParser parser(ReadableFile file) throws IOException {
        return FACTORY.createParser(new FileInput(file));
    }

    public static ByteBuffer toBytes(Map<String, Object> document) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
        try (JsonGenerator out = generator(bytes)) {
            write(out, document);
        } catch (IOException e) {
            throw new AssertionError("writing to memory failed", e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    public static JsonGenerator generator(OutputStream out) throws IOException {
        return FACTORY.createGenerator(out);
    }

    public static void write(JsonGenerator out, Object value) throws IOException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Double number) {
            out.writeNumber(number.doubleValue());
        } else if (value instanceof Long number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof BigInteger number) {
            out.writeNumber(number);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            writeMembers(out, members);
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(out, item);
            }
            out.writeEndArray();
        } else {
            out.writeNull();
        }
    }

    public static void writeMembers(JsonGenerator out, Map<?, ?> members) throws IOException {
        for (Map.Entry<?, ?> member : members.entrySet()) {
            if (member.getValue() != Literal.SKIPPED) {
                out.writeFieldName((String) member.getKey());
                write(out, member.getValue());
            }
        }
    }

    /** Returns an object with these names and values, in this order. */
    public static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            members.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return members;
    }

    /** Formats a value for an error message, short and on one line. */
    public static String quote(Object value) {
        String text = String.valueOf(value);
        text = (text.length() > 80 ? text.substring(0, 80) + "..." : text).replaceAll("\\p{Cntrl}", "?");
        return value instanceof String ? "'" + text + "'" : text;
    }

    private Map<String, Object> object(boolean skipConsolidated) throws IOException {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            characters += name.length();
            if (parser.nextToken() == JsonToken.START_OBJECT && skipConsolidated && name.equals(CONSOLIDATED)) {
                parser.skipChildren();
                members.put(name, Literal.SKIPPED);
            } else {
                members.put(name, value());
            }
        }
        return members;
    }

    private Object value() throws IOException {
        if (++values > MAX_VALUES || characters > MAX_CHARACTERS) {
            throw new StreamConstraintsException(
                    "this heap allows " + MAX_VALUES + " values and " + MAX_CHARACTERS + " characters in a document");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(false);
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value());
                }
                yield items;
            }
            case VALUE_STRING -> {
                characters += parser.getTextLength();
                yield parser.getText();
            }
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getBigIntegerValue()
                        : Long.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> Literal.NULL;
        };
    }

    private static String brief(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof JsonProcessingException json) {
            message = JsonErrors.reason(json);
            if (json.getLocation() != null) {
                message += " at byte " + json.getLocation().getByteOffset();
            }
        }
        return message.replaceAll("\\p{Cntrl}", "?");
    }

    private static final class FileInput extends InputStream {
        private final ReadableFile file;
        private long position;
        private boolean ended;

        FileInput(ReadableFile file) {
            this.file = file;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = ended ? 0 : file.readSome(ByteBuffer.wrap(into, offset, length), position);
            position += count;
            ended |= count < length;
            return count == 0 && length > 0 ? -1 : count;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }
    }
}
