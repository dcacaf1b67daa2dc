package io.openpmd4j.bp.internal;

import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The files that {@code testdata/fixtures/bp/generate} writes, and ways to spoil a copy. */
final class Fixtures {
    private Fixtures() {}

    static Path path(String name) {
        return Peers.inProject("testdata/fixtures/bp/" + name);
    }

    /** What openPMD-api finds in each of them. */
    static List<String> expected() throws IOException {
        return Files.readAllLines(path("expected.txt"));
    }

    static Path copy(String name, Path directory) throws IOException {
        for (Path source : List.of(path(name), path(name + ".dir"))) {
            if (Files.exists(source)) {
                try (Stream<Path> files = Files.walk(source)) {
                    for (Path file : files.toList()) {
                        Files.copy(file, directory.resolve(path("").relativize(file)));
                    }
                }
            }
        }
        return directory.resolve(name);
    }

    static void resize(Path file, long change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, (int) (bytes.length + change)));
    }

    static void setByte(Path file, int position, int value) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] = (byte) value;
        Files.write(file, bytes);
    }

    static FormatContext context() {
        return new FormatContext(Storages.LOCAL, Options.defaults(), problem -> {});
    }
}
