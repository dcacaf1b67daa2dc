package io.openpmd4j.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsParseTest {
    private static final String REFERENCE_TOML = """
            iteration_encoding = "Variable_Based"
            defer_iteration_parsing = true
            [adios2.Engine]
            type = "BP4"
            parameters = { BufferGrowthFactor = "1.3" }
            [[adios2.dataset.operators]]
            type = "blosc"
            parameters = { clevel = "5", doshuffle = "BLOSC_BITSHUFFLE", nthreads = 4 }
            [hdf5.dataset]
            chunks = [4, 8]
            [json]
            dataset.mode = "Template"
            attribute.mode = "short"
            """;

    private static final String SELECTING_JSON = """
            {"hdf5": {"dataset": [
               {"cfg": {"permanent_filters": {"type": "zlib", "aggression": 2}}},
               {"select": ["meshes/E/.*", "/data/[[:digit:]]/meshes/rho"], "cfg": {"chunks": [2]}},
               {"select": "meshes/.*", "cfg": {"chunks": [3], "resizable": false}}]},
             "dataset": {"chunks": [9]}, "resizable": true}""";

    @Test
    void ourKeysMirrorTheMethods() {
        Options options = Options.parse("""
                {"Backend": "ZARR", "encoding": "file", "overwrite": true, "buffer_bytes": 4096, "batch": 7,
                 "durability": "Sync", "flush_on_exit": false, "threads": 3, "zarr": {"consolidate": false},
                 "adios2.live_readers": true, "dataset": {"compression": "ZSTD:3", "chunks": [2, 3], "resizable": true}}""");
        assertThat(options.backend()).contains("zarr");
        assertThat(options.encoding()).contains(Encoding.FILE);
        assertThat(options.overwrite()).isTrue();
        assertThat(options.bufferBytes()).isEqualTo(4096);
        assertThat(options.batch()).isEqualTo(7);
        assertThat(options.durability()).isEqualTo(Durability.SYNC);
        assertThat(options.flushOnExit()).isFalse();
        assertThat(options.threads()).isEqualTo(3);
        assertThat(options.setting("zarr.consolidate")).contains("false");
        assertThat(options.setting("adios2.live_readers")).contains("true");
        assertThat(describe(options, "zarr", 0, "a")).isEqualTo("zstd:3 [2, 3] true");
        assertThat(options.ignoredKeys()).isEmpty();
    }

    @Test
    void referenceKeysWorkOrAreReported() {
        Options options = Options.parse(REFERENCE_TOML);
        assertThat(options.encoding()).contains(Encoding.VARIABLE);
        assertThat(options.setting("json.dataset.mode")).contains("template");
        assertThat(options.setting("json.attribute.mode")).contains("short");
        assertThat(describe(options, "adios2", 0, "a")).isEqualTo("lz4:5 [] false");
        assertThat(describe(options, "hdf5", 0, "a")).isEqualTo("none [4, 8] false");
        assertThat(options.ignoredKeys())
                .containsExactly(
                        "defer_iteration_parsing",
                        "adios2.engine.type (bp5 is written instead of bp4)",
                        "adios2.engine.parameters.buffergrowthfactor",
                        "adios2.dataset.operators[0] (lz4 is used instead of blosclz)",
                        "adios2.dataset.operators[0].parameters.doshuffle (byte shuffle is used instead of bit shuffle)",
                        "adios2.dataset.operators[0].parameters.nthreads");
    }

    @Test
    void theFirstMatchingEntryWinsAlone() {
        Options options = Options.parse(SELECTING_JSON);
        assertThat(describe(options, "hdf5", 1, "meshes/E/x")).isEqualTo("none [2] true");
        assertThat(describe(options, "hdf5", 1, "meshes/e/x")).isEqualTo("none [3] false");
        assertThat(describe(options, "hdf5", 1, "meshes/rho")).isEqualTo("none [2] true");
        assertThat(describe(options, "hdf5", 10, "meshes/rho")).isEqualTo("none [3] false");
        assertThat(describe(options, "hdf5", 1, "particles/e/id")).isEqualTo("deflate:2:noshuffle [9] true");
        assertThat(describe(options, "zarr", 1, "meshes/E/x")).isEqualTo("none [9] true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hdf5.dataset.permanent_filters = [{id = 2}, {type = "by_id", id = 1, cd_values = [4]}] | deflate:4 | 0
            hdf5.dataset.permanent_filters = {type = "zlib", aggression = 0} | none | 0
            hdf5.dataset.permanent_filters = [{id = 32015, flags = "optional"}, {id = 3}] | zstd:3:noshuffle | 0
            hdf5.dataset.permanent_filters = {id = 32026, cd_values = [0, 0, 0, 0, 4, 1, 5]} | zstd:4 | 1
            hdf5.dataset.permanent_filters = [{id = 32000}, {id = 307}] | lz4:1:noshuffle | 2
            hdf5.dataset.permanent_filters = [{id = 2}, {id = 307, cd_values = [4]}] | deflate:4 | 1
            adios2.dataset.operators = [] | none | 0
            adios2.dataset.operators = [{type = "BZip2", parameters.blockSize100k = 9}] | bzip2:9:noshuffle | 0
            adios2.dataset.operators = [{type = "blosc", parameters.compressor = "zstd"}] | zstd:1 | 0
            adios2.dataset.operators = [{type = "blosc", parameters.doshuffle = "BLOSC_NOSHUFFLE"}] | lz4:1:noshuffle | 1
            """)
    void filtersAndOperatorsBecomeACompression(String text, String compression, int reported) {
        Options options = Options.parse(text);
        String backend = text.substring(0, text.indexOf('.'));
        assertThat(options.datasetOptions(backend, 0, "a").compression()).hasToString(compression);
        assertThat(options.ignoredKeys()).hasSize(reported);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            treads = 2 | options: unknown key 'treads'; the nearest is 'threads'
            compression = "zstd" | the nearest is 'dataset.compression'
            adios.engine.type = "bp5" | unknown key 'adios'; the nearest is 'adios2'
            hdf5.dataset.chunk = [1] | unknown key 'hdf5.dataset.chunk'; the nearest is 'hdf5.dataset.chunks'
            json.attribute.mode = "brief" | 'json.attribute.mode' must be long or short, not "brief"
            backend = "adios1" | must be hdf5, adios2, zarr, json or toml
            threads = 0 | 'threads': the number of threads must be from 1 to 1024, not 0
            batch = 1.5 | 'batch' must be a whole number, not 1.5
            batch = 4294967297 | 'batch' must be from
            hdf5 = 1 | 'hdf5' must be an object, not 1
            dataset = [{select = "(", cfg = {}}] | 'dataset[0].select': '(' is no regular expression
            dataset = [{select = "a"}] | 'dataset[0]' needs the key 'cfg'
            dataset = [{cfg = {}}, {cfg = {}}] | only one can be the default
            {"batch": 1, "BATCH": 2} | 'batch' is given twice
            {"batch": 1} {} | malformed JSON
            """)
    void mistakesAreNamed(String text, String message) {
        assertThatThrownBy(() -> Options.parse(text))
                .isInstanceOf(MisuseException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            adios2.dataset.operators = [{type = "ZFP", parameters.rate = 8}] | lossy zfp
            hdf5.dataset.permanent_filters.id = 32017 | lossy sz
            adios2.engine.type = "ssc" | the engine "ssc"
            """)
    void whatWouldChangeTheResultIsRefused(String text, String message) {
        assertThatThrownBy(() -> Options.parse(text))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(message);
    }

    @Test
    void malformedTextGivesLineAndColumn() {
        assertThatThrownBy(() -> Options.parse("\n{\"batch\": 1,\n  oops}"))
                .hasMessageStartingWith("options, line 3, column 3: malformed JSON: ");
        assertThatThrownBy(() -> Options.parse("batch = 1\r\nthreads = ?"))
                .hasMessageStartingWith("options, line 2, column 11: malformed TOML: ");
    }

    @Test
    void filesMayHaveByteOrderMarksAndCrlf(@TempDir Path directory) throws IOException {
        for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
            for (String name : List.of("a b.json", "a.TOML", "json.cfg", "toml.cfg")) {
                String text = name.contains("json") ? "{\r\n\"batch\": 5\r\n}\r\n" : "# größer\r\nbatch = 5\r\n";
                Path file = Files.writeString(directory.resolve(name), "\uFEFF" + text, charset);
                assertThat(Options.parse(" @ " + file + "\n").batch()).isEqualTo(5);
            }
        }
        assertThatThrownBy(() -> Options.parse("@" + directory.resolve("absent.json")))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("absent.json");
    }

    @Test
    void settingsRefuseUnknownKeysAndValues() {
        assertThatThrownBy(() -> Options.defaults().withSetting("zarr.consolidated", "true"))
                .hasMessage("unknown setting 'zarr.consolidated'; the nearest is 'zarr.consolidate'");
        assertThatThrownBy(() -> Options.defaults().withSetting("Zarr.Consolidate", "yes"))
                .hasMessage("'zarr.consolidate' must be true or false, not 'yes'");
    }

    @Test
    void noOptionsNeedNoJackson() throws Exception {
        URL[] ourClasses = {Options.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(ourClasses, ClassLoader.getPlatformClassLoader())) {
            Class<?> options = loader.loadClass(Options.class.getName());
            for (String text : List.of("", " {} ")) {
                assertThat(options.getMethod("parse", String.class).invoke(null, text))
                        .isSameAs(options.getMethod("defaults").invoke(null));
            }
        }
    }

    @Test
    void mutatedTextParsesOrIsRefusedInOneLine() {
        Random random = new Random(2);
        String alphabet = "{}[]\"'=:,.\\\n 0-ea#";
        for (int round = 0; round < 1000; round++) {
            char[] text = (round % 2 == 0 ? REFERENCE_TOML : SELECTING_JSON).toCharArray();
            text[random.nextInt(text.length)] = alphabet.charAt(random.nextInt(alphabet.length()));
            try {
                Options.parse(new String(text));
            } catch (OpenPmdException e) {
                assertThat(e.getMessage()).hasLineCount(1).doesNotContain("jackson", "Source:");
            }
        }
    }

    private static String describe(Options options, String backend, long iteration, String path) {
        DatasetOptions dataset = options.datasetOptions(backend, iteration, path);
        return dataset.compression() + " " + Arrays.toString(dataset.chunks()) + " " + dataset.resizable();
    }
}
