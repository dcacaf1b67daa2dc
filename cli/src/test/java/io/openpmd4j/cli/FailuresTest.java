package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input gets one line that names the cause, harms no file, and cannot drive the terminal. */
class FailuresTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"a.h5", "a.zarr", "a.bp5", "a.json", "a"})
    void aMissingFile(String name) throws IOException {
        assertEveryCommandFails(folder.resolve(name), "no such file");
    }

    @ParameterizedTest
    @CsvSource({"a.h5, a.h5, truncated", "a.json, a.json, end", "a.zarr, a.zarr/zarr.json, end"})
    void aTruncatedFile(String name, String file, String cause) throws IOException {
        sample(name, 1);
        byte[] bytes = Files.readAllBytes(folder.resolve(file));
        Files.write(folder.resolve(file), Arrays.copyOf(bytes, bytes.length / 2));
        assertEveryCommandFails(folder.resolve(name), cause);
    }

    @ParameterizedTest
    @CsvSource({"a.h5, HDF5", "a.json, JSON", "a.zarr, Zarr", "a.bp5, BP", "a.png, none of the formats"})
    void aFileOfAnotherFormat(String name, String cause) throws IOException {
        Files.writeString(folder.resolve(name), "GIF89a is a picture, not a series. ".repeat(20));
        assertEveryCommandFails(folder.resolve(name), cause);
    }

    @Test
    void aWrongTypeAndABoxOutOfBounds() {
        try (Series series = Series.open(sample("a.h5", 1), Options.defaults())) {
            Component x = series.iteration(1).mesh("E").component("x");
            assertThatThrownBy(() -> x.loadInto(x.box(), new int[6]))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContainingAll("a.h5, iteration 1, meshes/E/x", "float64", "int")
                    .hasMessageNotContaining("\n");
            assertThatThrownBy(() -> x.load(Box.whole(2, 4)))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContainingAll("meshes/E/x", "out of bounds", "[2, 3]")
                    .hasMessageNotContaining("\n");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in.h5 old.zarr                                    | 2 | overwrite
            in.h5 in.h5 --overwrite                           | 2 | overlaps the input
            old.zarr old.zarr/inner.h5                        | 2 | overlaps the input
            old_1.h5 old_%T.h5 --overwrite                    | 2 | overlaps the input
            in.h5 old.zarr --overwrite --include meshes/B     | 2 | nothing matches
            in.h5 old_%T.h5 --overwrite --include meshes/B    | 2 | nothing matches
            in.h5 old_%T.h5 --overwrite --compress bzip2      | 3 | bzip2
            in.h5 old.zarr --overwrite --compress rar         | 2 | rar
            in.h5 old.zarr --overwrite --chunks 0,4           | 2 | chunk
            in.h5 old.zarr --overwrite --encoding file        | 2 | %T
            in.h5 old.zarr --overwrite --outconfig bach=2     | 2 | batch
            in.h5 new.txt                                     | 2 | names no backend
            """)
    void aRefusedConversionChangesNothing(String line, int status, String cause) throws IOException {
        for (String name : List.of("in.h5", "old.zarr", "old_%T.h5")) {
            sample(name, 1, 2);
        }
        Map<Path, String> before = contents();
        String[] words = ("convert " + line).split(" ", -1);
        words[1] = folder.resolve(words[1]).toString();
        words[2] = folder.resolve(words[2]).toString();
        Child result = Cli.run((Object[]) words);
        assertThat(result.err()).hasLineCount(1).contains(cause);
        assertThat(result.status()).isEqualTo(status);
        assertThat(contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"old.h5", "old_%T.h5", "old.zarr", "old.bp5", "old.json"})
    void aConversionThatFailsHalfWayChangesNothing(String output) throws IOException {
        Conversion conversion = Conversion.of(sample("in_%T.h5", 1, 2, 3), sample(output, 2, 9))
                .withOutputOptions(Options.defaults().withOverwrite(true))
                .withProgress(index -> {
                    if (index == 2) {
                        throw new StorageException("the disk is full");
                    }
                });
        Map<Path, String> before = contents();
        assertThatThrownBy(conversion::run).hasMessage("the disk is full");
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void controlCharactersAreEscaped() {
        String text = "a\u001b[2J\u0007\r\n\u009b\u202e";
        Path path = Sketch.valid()
                .set("", "author", text)
                .set("", "date", text)
                .set(Sketch.MESH, "geometry", text)
                .move(Sketch.MESH, Sketch.MESH + text)
                .write(folder.resolve("a.h5"));
        Path other = Sketch.valid().write(folder.resolve("b.h5"));
        for (Child result : List.of(
                Cli.run("ls", path),
                Cli.run("ls", "--tree", path),
                Cli.run("ls", "--json", path),
                Cli.run("check", path),
                Cli.run("check", "--json", path),
                Cli.run("diff", path, other),
                Cli.run("dump", path, "meshes/B"),
                Cli.run("convert", "--standardize", path, folder.resolve("c.h5")))) {
            assertThat(result.out() + result.err())
                    .containsIgnoringCase("a\\u001b[2J")
                    .matches("[ -~\n]*");
        }
    }

    private void assertEveryCommandFails(Path path, String cause) throws IOException {
        Path output = sample("old.h5", 5);
        Map<Path, String> before = contents();
        for (Child result : List.of(
                Cli.run("ls", path),
                Cli.run("dump", path, "meshes/E/x"),
                Cli.run("check", path),
                Cli.run("diff", output, path),
                Cli.run("convert", "--overwrite", path, output))) {
            assertThat(result.err())
                    .hasLineCount(1)
                    .startsWith("error: " + path)
                    .contains(cause);
            assertThat(result.status()).isEqualTo(3);
        }
        assertThat(contents()).isEqualTo(before);
    }

    private Path sample(String name, long... indices) {
        try (Series series = Series.create(folder.resolve(name), Options.defaults())) {
            Sample.write(series, indices);
        }
        return folder.resolve(name);
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList()) {
                contents.put(path, Files.isDirectory(path) ? "" : HexFormat.of().formatHex(Files.readAllBytes(path)));
            }
        }
        return contents;
    }
}
