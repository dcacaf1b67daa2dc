package io.openpmd4j.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.cli.Cli;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A name in a file leads no read out of the input, and no write out of the output. */
class EscapeTest {
    private static final List<String> OUTPUTS =
            List.of("o.zarr", "o_%T.zarr", "o.h5", "o_%T.h5", "o.bp5", "o_%T.bp5", "o.json", "o.toml");

    private static final String DOTS_REFUSED = "'..' is no valid name";

    @TempDir
    Path directory;

    /** Lies so deep that an escape would still end inside the temporary directory. */
    private Path home;

    private Path inputs;

    @BeforeEach
    void createFolders() throws IOException {
        home = directory.resolve("1/2/3/4/5/6");
        inputs = Files.createDirectories(home.resolve("in"));
    }

    @Test
    void hdf5FollowsNoReferenceOutOfItsDirectory() throws IOException {
        Path file = Files.copy(fixture("hdf5/hostile/outside.h5"), inputs.resolve("s.h5"));
        Files.copy(fixture("hdf5/hostile/cycle.h5"), home.resolve("secret.h5"));
        Files.write(home.resolve("secret.raw"), new byte[] {1, 2, 3, 4});

        assertThat(convertConfined(file, "o.h5").err())
                .contains("out: link:", "out: through_link:", "out: storage:", "out: virtual:");
        assertThat(convertConfined(file, "o.zarr").err()).contains(DOTS_REFUSED);
    }

    @Test
    void anHdf5NameWithSlashesIsDamage() throws IOException {
        Path file = inputs.resolve("s.h5");
        // The names of a group are stored in order, and this one keeps its place.
        copyReplacing(fixture("hdf5/read/earliest.h5"), file, "complex128_big", "c/../../../../");

        assertThat(convertConfined(file, "o.zarr").err()).contains("c/../../../../");
    }

    @Test
    void bpNamesAreOnlyNames() throws IOException {
        Path series = Files.createDirectory(inputs.resolve("s.bp4"));
        for (String name : List.of("md.idx", "md.0", "data.0")) {
            copyReplacing(fixture("bp/blosc.bp4/" + name), series.resolve(name), "/particles/", "/../../../x");
        }

        assertThat(convertToAll(series)).contains(DOTS_REFUSED);
    }

    @Test
    void pathsInAttributesAndKeysAreOnlyNames() throws IOException {
        Path file = Files.writeString(inputs.resolve("s.json"), """
                {"attributes": {"openPMD": "1.1.0", "basePath": "/data/%T/", "iterationEncoding": "fileBased",
                                "iterationFormat": "../../escaped_%T", "meshesPath": "../../", "particlesPath": "HOME/"},
                 "data": {"0": {"..": {"..": {"escaped": {"datatype": "INT", "data": [1]}}},
                                "relative": {"../../../escaped": {}},
                                "absolute": {"HOME/escaped": {}}}}}
                """.replace("HOME", home.toString()));

        assertThat(convertToAll(file)).contains(DOTS_REFUSED, "../../../escaped", home + "/escaped");
    }

    @Test
    void zarrFollowsNoLinkAndNoConsolidatedKey() throws IOException {
        String group = "{\"zarr_format\": 3, \"node_type\": \"group\"";
        Path secret = Files.createDirectory(inputs.resolve("secret"));
        Files.writeString(secret.resolve("zarr.json"), group + "}");
        Path store = Files.createDirectory(inputs.resolve("s.zarr"));
        Files.writeString(
                store.resolve("zarr.json"),
                group + ", \"consolidated_metadata\": {\"kind\": \"inline\", \"must_understand\": false,"
                        + " \"metadata\": {\"../secret\": " + group + "}}}}");
        Files.createSymbolicLink(store.resolve("link"), secret);

        assertThat(convertConfined(store, "o.zarr").err()).contains("symbolic link");
    }

    @Test
    void aLinkInPlaceOfTheLockFileIsNotWrittenThrough() throws IOException {
        Path file = Files.copy(fixture("hdf5/read/openpmd-api.h5"), inputs.resolve("s.h5"));
        Files.createSymbolicLink(inputs.resolve(".s.h5.lock"), home.resolve("escaped"));

        Child result = Cli.run("repair", file);

        assertThat(home.resolve("escaped")).doesNotExist();
        assertThat(result.err()).contains("cannot lock");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() throws IOException {
        Path file = Files.writeString(inputs.resolve("s.json"), """
                {"attributes": {"openPMD": "1.1.0", "basePath": "/data/%T/", "meshesPath": "meshes/", "author": "@"},
                 "data": {"0": {"attributes": {"@": "@"},
                                "meshes": {"@": {"attributes": {"geometry": "@"}, "datatype": "INT", "data": [1]}},
                                "broken@": {"datatype": "@", "data": [1]}}}}
                """.replace("@", "\\u001b[2J\\u009b\\r\\u202e"));

        for (Child result : List.of(
                Cli.run("ls", file),
                Cli.run("ls", "--tree", file),
                Cli.run("ls", "--json", file),
                Cli.run("dump", file, "meshes/missing"),
                Cli.run("convert", file, home.resolve("o.h5")))) {
            assertThat(result.out() + result.err())
                    .containsIgnoringCase("\\u001b[2J")
                    .doesNotContain("\u001b", "\u009b", "\r", "\u202e");
        }
    }

    private String convertToAll(Path input) throws IOException {
        StringBuilder messages = new StringBuilder();
        for (String output : OUTPUTS) {
            messages.append(convertConfined(input, output).err());
        }
        return messages.toString();
    }

    /** Converts with problems, and checks every file that is opened and every directory that is made. */
    private Child convertConfined(Path input, String outputName) throws IOException {
        Path outputs = Files.createTempDirectory(home, "out");
        Queue<Path> read = new ConcurrentLinkedQueue<>();
        Queue<Path> written = new ConcurrentLinkedQueue<>();
        ForwardingStorage watched = new ForwardingStorage(Storages.LOCAL) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                (writable ? written : read).add(file.path());
                return new ForwardingFile(file) {};
            }

            @Override
            public void createDirectory(Path created) {
                written.add(created);
                super.createDirectory(created);
            }
        };
        Child result;
        try (Mounts.Mount mount = Mounts.mount(directory, watched)) {
            result = Cli.run("convert", input, outputs.resolve(outputName));
        }
        assertThat(result.status()).as(result.err()).isOne();
        assertThat(read).isNotEmpty().allMatch(path -> isBelow(path, input) || isBelow(path, outputs));
        assertThat(written).isNotEmpty().allMatch(path -> isBelow(path, outputs));
        assertThat(outputs.toFile().list()).allMatch(name -> name.matches("o(_\\d+)?\\.\\w+"));
        return result;
    }

    private static boolean isBelow(Path path, Path top) {
        return path.startsWith(top) && !path.toString().contains("..");
    }

    private static Path fixture(String name) {
        return Peers.inProject("testdata/fixtures/" + name);
    }

    private static void copyReplacing(Path from, Path to, String text, String ofSameLength) throws IOException {
        Files.writeString(to, Files.readString(from, ISO_8859_1).replace(text, ofSameLength), ISO_8859_1);
    }
}
