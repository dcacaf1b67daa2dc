package io.openpmd4j.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spoils one file of a series: flips bits, plants extreme numbers, cuts it short or removes it. */
final class Damage {
    private static final long[] NUMBERS = {
        0, 1, -1, 0x7f, 0xff, 0xffff, 1 << 24, 1 << 28, Integer.MAX_VALUE, 1L << 31, 1L << 40, 1L << 61, Long.MAX_VALUE
    };
    private static final List<String> VALUES = List.of(
            "0",
            "-1",
            "3",
            "0.5",
            "1e400",
            "100000000",
            "2147483647",
            "4611686018427387904",
            "18446744073709551615",
            "true",
            "null",
            "\"\"",
            "\"..\"",
            "\"/\"",
            "\"%T\"",
            "\"\\u0000\"",
            "\"CHAR\"",
            "\"VEC_STRING\"",
            "[]",
            "[[]]",
            "[-1]",
            "[4294967296, 4294967296]",
            "{}");
    private static final Pattern VALUE = Pattern.compile("-?[\\d.]+|\"[^\"\\s]*\"|\\[[^\\[\\]]*]");

    private Damage() {}

    static Bundle to(Bundle intact, Random random) {
        SortedMap<String, byte[]> files = new TreeMap<>(intact.files());
        String path = List.copyOf(files.keySet()).get(random.nextInt(files.size()));
        byte[] bytes = files.get(path);
        int choice = random.nextInt(20);
        if (bytes.length < 2 * Long.BYTES || (choice == 0 && files.size() > 1)) {
            files.remove(path);
        } else if (choice <= 1) {
            files.put(path, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
        } else if (choice > 4 && path.matches(".*\\.(json|toml|zarray|zattrs)")) {
            files.put(path, withOtherValue(bytes, random));
        } else {
            files.put(path, withOtherBytes(bytes, random));
        }
        return new Bundle(files);
    }

    private static byte[] withOtherValue(byte[] document, Random random) {
        String text = new String(document, ISO_8859_1);
        Matcher value = VALUE.matcher(text);
        if (!value.find(random.nextInt(text.length()))) {
            return withOtherBytes(document, random);
        }
        String other = VALUES.get(random.nextInt(VALUES.size()));
        return (text.substring(0, value.start()) + other + text.substring(value.end())).getBytes(ISO_8859_1);
    }

    private static byte[] withOtherBytes(byte[] original, Random random) {
        byte[] bytes = original.clone();
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int positions = bytes.length - Long.BYTES + 1;
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
            int at = random.nextInt(positions);
            // Much of a file is padding, so prefer a byte that is not zero.
            for (int tries = random.nextInt(8); tries > 0 && original[at] == 0; tries--) {
                at = random.nextInt(positions);
            }
            long number = NUMBERS[random.nextInt(NUMBERS.length)];
            switch (random.nextInt(6)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt();
                case 2 -> words.putShort(at, (short) number);
                case 3 -> words.putInt(at, (int) number);
                case 4 -> words.putLong(at, number);
                default -> System.arraycopy(original, random.nextInt(positions), bytes, at, Long.BYTES);
            }
        }
        return bytes;
    }
}
