package io.openpmd4j.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The files of one series by their relative paths, and their form as the single input that a fuzzer changes.
 *
 * <pre>("\n==> " path "\n" content)*</pre>
 *
 * There are no lengths, so bytes that are added to one file leave the others whole.
 */
record Bundle(SortedMap<String, byte[]> files) {
    private static final String MARK = "\n==> ";

    /** Takes every file below a directory. */
    static Bundle of(Path directory) throws IOException {
        SortedMap<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(directory.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return new Bundle(files);
    }

    /** Accepts any bytes, and drops each file whose path is not a plain relative one. */
    static Bundle parse(byte[] input) {
        SortedMap<String, byte[]> files = new TreeMap<>();
        String text = new String(input, ISO_8859_1);
        for (int mark = text.indexOf(MARK); mark >= 0; ) {
            int next = text.indexOf(MARK, mark + 1);
            int end = next < 0 ? text.length() : next;
            int line = text.indexOf('\n', mark + 1);
            if (line >= 0 && line < end) {
                String path = text.substring(mark + MARK.length(), line);
                if (isPlain(path)) {
                    files.put(path, text.substring(line + 1, end).getBytes(ISO_8859_1));
                }
            }
            mark = next;
        }
        return new Bundle(files);
    }

    byte[] toBytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        files.forEach((path, content) -> {
            out.writeBytes((MARK + path + "\n").getBytes(ISO_8859_1));
            out.writeBytes(content);
        });
        return out.toByteArray();
    }

    void writeTo(Path directory) throws IOException {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path path = directory.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
    }

    /** Returns the files whose paths start with one of the prefixes. */
    Bundle select(String... prefixes) {
        SortedMap<String, byte[]> selected = new TreeMap<>();
        for (String prefix : prefixes) {
            selected.putAll(files.subMap(prefix, prefix + Character.MAX_VALUE));
        }
        if (selected.isEmpty()) {
            throw new IllegalArgumentException("no file starts with " + String.join(" or ", prefixes));
        }
        return new Bundle(selected);
    }

    /** Returns the name that opens the series: the first file's, or that of the directory it is in. */
    String seriesName() {
        return files.firstKey().split("/", 2)[0];
    }

    private static boolean isPlain(String path) {
        for (String name : path.split("/", -1)) {
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                return false;
            }
        }
        return path.length() < 200 && path.chars().allMatch(c -> c > ' ' && c < 127);
    }
}
