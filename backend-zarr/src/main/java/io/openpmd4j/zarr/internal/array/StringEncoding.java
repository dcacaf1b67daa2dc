package io.openpmd4j.zarr.internal.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the strings of a chunk lie in its bytes. Those of variable length are what zarr-python makes of {@code str} and
 * {@code bytes}; those of a fixed one are NumPy's, padded with zeros.
 *
 * <pre>variable:  count:u32  (length:u32  bytes)*</pre>
 *
 * @param fieldBytes the size of an element; 0 if it varies
 * @param utf32 whether a character takes four bytes
 * @param base64Fill whether the fill value is given in Base64, as it is for bytes
 */
public record StringEncoding(int fieldBytes, boolean utf32, boolean base64Fill) {
    private static final Pattern NUMPY_CODE = Pattern.compile("([<>]U|[<>|]S)([1-9][0-9]{0,7})");
    private static final int MAX_FIELD_BYTES = 1 << 29;

    /** Returns the encoding of an array; null unless it holds strings. */
    static @Nullable StringEncoding of(int zarrFormat, Members metadata) {
        if (zarrFormat == 3) {
            Members type = Members.ofExtension(metadata.get("data_type"), "data_type");
            return switch (type.text("name")) {
                case "string" -> new StringEncoding(0, false, false);
                case "bytes", "variable_length_bytes" -> new StringEncoding(0, false, true);
                case "fixed_length_utf32" -> new StringEncoding(lengthOf(type, 4), true, false);
                case "null_terminated_bytes" -> new StringEncoding(lengthOf(type, 1), false, true);
                default -> null;
            };
        }
        String code = String.valueOf(metadata.get("dtype"));
        Matcher fixed = NUMPY_CODE.matcher(code);
        if (fixed.matches()) {
            boolean utf32 = fixed.group(1).endsWith("U");
            return new StringEncoding(Integer.parseInt(fixed.group(2)) * (utf32 ? 4 : 1), utf32, !utf32);
        }
        List<?> filters = metadata.list("filters");
        String first =
                filters.isEmpty() ? "" : Members.of(filters.get(0), "a filter").text("id");
        return code.equals("|O") && (first.equals("vlen-utf8") || first.equals("vlen-bytes"))
                ? new StringEncoding(0, false, first.equals("vlen-bytes"))
                : null;
    }

    /** Returns the bytes of a chunk of variable-length strings. */
    public static ByteBuffer encode(List<byte[]> strings) {
        ByteSink chunk = new ByteSink(1024).u32(strings.size());
        strings.forEach(string -> chunk.u32(string.length).bytes(string));
        return chunk.view();
    }

    /** Returns the string of a fill value. Older writers give 0 or nothing, which count as the empty string. */
    byte[] fillOf(@Nullable Object fill) {
        try {
            return !(fill instanceof String text)
                    ? new byte[0]
                    : base64Fill ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
        } catch (IllegalArgumentException e) {
            throw Members.wrong("fill_value", String.valueOf(fill), "in Base64");
        }
    }

    /** Returns the strings of a decoded chunk, in the order in which they are stored. */
    List<byte[]> decode(ByteBuffer chunk, long count, ByteOrder order) {
        chunk.order(ByteOrder.LITTLE_ENDIAN);
        if (fieldBytes == 0 ? next(chunk) != count : chunk.remaining() != count * fieldBytes) {
            throw new DamagedDataException("it does not hold the " + count + " strings that its shape needs");
        }
        List<byte[]> strings = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            long length = fieldBytes == 0 ? next(chunk) : fieldBytes;
            if (length > chunk.remaining()) {
                throw new DamagedDataException("it ends within string " + i);
            }
            byte[] field = new byte[(int) length];
            chunk.get(field);
            strings.add(fieldBytes == 0 ? field : utf32 ? fromUtf32(field, order) : unpadded(field));
        }
        if (chunk.hasRemaining()) {
            throw new DamagedDataException(chunk.remaining() + " bytes follow its last string");
        }
        return strings;
    }

    private static long next(ByteBuffer chunk) {
        if (chunk.remaining() < Integer.BYTES) {
            throw new DamagedDataException("it ends before its last string");
        }
        return Integer.toUnsignedLong(chunk.getInt());
    }

    private static byte[] fromUtf32(byte[] field, ByteOrder order) {
        StringBuilder text = new StringBuilder();
        for (IntBuffer letters = ByteBuffer.wrap(field).order(order).asIntBuffer(); letters.hasRemaining(); ) {
            int letter = letters.get();
            if (!Character.isValidCodePoint(letter) || Character.getType(letter) == Character.SURROGATE) {
                throw new DamagedDataException("a string has the number " + letter + ", which is no character");
            }
            text.appendCodePoint(letter);
        }
        return unpadded(text.toString().getBytes(UTF_8));
    }

    private static byte[] unpadded(byte[] field) {
        int end = field.length;
        while (end > 0 && field[end - 1] == 0) {
            end--;
        }
        return Arrays.copyOf(field, end);
    }

    private static int lengthOf(Members type, int unit) {
        long bytes = type.object("configuration").whole("length_bytes");
        if (bytes < 1 || bytes > MAX_FIELD_BYTES || bytes % unit != 0) {
            throw Members.wrong("length_bytes", bytes, "a multiple of " + unit + " up to " + MAX_FIELD_BYTES);
        }
        return (int) bytes;
    }
}
