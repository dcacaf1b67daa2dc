package io.openpmd4j.json.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spellings and faults that openPMD-api does not produce itself. */
class HandWrittenFilesTest {
    private final List<Problem> problems = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void tomlMayBeSpelledInAnyOfItsWays() throws IOException {
        StoredGroup root = open("""
                # a comment
                attributes.literal = 'C:\\dir'   # and another
                attributes . "quoted key" = "\\u03bb\\U0001F600\\t"
                attributes.folded = \"""
                one \\
                   two\"""\"
                attributes.raw = '''
                a
                'b'''
                attributes.list = [ "a", # first
                   'b', ]
                attributes.bases = [0xff, 0o17, 0b11, 1_000, +1]
                attributes.when = 1979-05-27 07:32:00Z
                g = { attributes = { dt = { datatype = "FLOAT", value = -inf } } }
                [ d ]
                datatype = "DOUBLE"
                data = [ # rows ] [
                  [1, -0.0,],
                  [+1_0.5e-1, nan] ,
                ]
                """);
        assertThat(root.attributes())
                .isEqualTo(Map.of(
                        "literal", Attribute.of("C:\\dir"),
                        "quoted key", Attribute.of("λ\uD83D\uDE00\t"),
                        "folded", Attribute.of("one two\""),
                        "raw", Attribute.of("a\n'b"),
                        "list", Attribute.of(List.of("a", "b")),
                        "bases", Attribute.of(DataType.UINT64, new long[] {255, 15, 3, 1000, 1})));
        assertThat(problems).singleElement().asString().startsWith("error").contains("attribute 'when' is left out");
        assertThat(root.child("g").attributes()).containsEntry("dt", Attribute.of(Float.NEGATIVE_INFINITY));
        assertThat(load(root).toDoubles()).isEqualTo(new double[] {1, -0.0, 1.05, Double.NaN});
    }

    @Test
    void nullInAnAttributeIsNanOrAnEmptyList() throws IOException {
        StoredGroup root = open("""
                {"attributes": {"a": {"datatype": "DOUBLE", "value": null}, "b": {"datatype": "VEC_INT", "value": null},
                                "c": {"datatype": "INT", "value": null}, "d": [1, -Infinity], "e": ["x", 1]},
                 "empty": null, "stray": 5}""");
        assertThat(root.attributes())
                .isEqualTo(Map.of(
                        "a", Attribute.of(Double.NaN),
                        "b", Attribute.of(DataType.INT32, new long[0]),
                        "d", Attribute.of(new double[] {1, Double.NEGATIVE_INFINITY})));
        assertThat(root.childNames()).containsExactly("empty");
        assertThat(problems)
                .extracting(
                        problem -> problem.severity() + " " + problem.message().split("'")[1])
                .containsExactly("WARNING a", "ERROR c", "ERROR e", "ERROR stray");
    }

    @Test
    void theFileStatesTheWidthOfLong() throws IOException {
        String dataset = "\"d\": {\"datatype\": \"LONG\", \"data\": [1, 2.0, 3e2]}";
        assertThat(load(open("{" + dataset + "}")).type()).isEqualTo(DataType.INT64);
        Values narrow = load(open("{" + dataset + ", \"platform_byte_widths\": {\"LONG\": 4}}"));
        assertThat(narrow.type()).isEqualTo(DataType.INT32);
        assertThat(narrow.toInts()).containsExactly(1, 2, 300);
    }

    @Test
    void aValueStoredByAnotherProgramOutranksOurNote() throws IOException {
        StoredGroup root =
                open("{\"d\": {\"datatype\": \"DOUBLE\", \"data\": [null, 4.0], \"exact_values\": {\"inf\": [0, 2]}}}");
        assertThat(load(root).toDoubles()).containsExactly(Double.POSITIVE_INFINITY, 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"d": {"datatype": "INT", "data": [[1, 2], [3]]}} | different lengths, 2 and 1
            {"d": {"datatype": "INT", "data": [[1], 2]}} | different depths
            {"d": {"datatype": "INT", "data": [1, []]}} | different depths
            {"d": {"datatype": "INT", "data": [1.5]}} | '1.5' is no value of the type int32
            {"d": {"datatype": "INT", "data": [2147483648]}} | '2147483648' is no value of the type int32
            {"d": {"datatype": "UCHAR", "data": [-1]}} | '-1' is no value of the type uint8
            {"d": {"datatype": "ULONG", "data": [-1]}} | '-1' is no value of the type uint64
            {"d": {"datatype": "ULONG", "data": [18446744073709551616]}} | no value of the type uint64
            {"d": {"datatype": "LONG", "data": [9223372036854775808]}} | no value of the type int64
            {"d": {"datatype": "LONG", "data": [1e999999999]}} | no value of the type int64
            {"d": {"datatype": "DOUBLE", "data": [true]}} | 'true' is no value of the type float64
            {"d": {"datatype": "DOUBLE", "data": [1, "2"]}} | where numbers are expected
            {"d": {"datatype": "CFLOAT", "data": [1, 2, 3]}} | must be a pair
            {"d": {"datatype": "STRING", "data": [["a"], ["b"]]}} | nor a flat list of strings
            {"d": {"datatype": "STRING", "data": ["a"], "extent": [2, 1]}} | has 1 strings, but the 'extent' [2, 1]
            {"d": {"data": [1]}} | no 'datatype'
            {"d": {"datatype": "INT"}} | no array of numbers
            {"d": {"datatype": "INT", "extent": [-1]}} | is no shape
            {"d": {"datatype": "FLOAT", "data": [null], "exact_values": {"nan": [0, 2]}}} | not runs
            {"d": {}, "d": {}} | line 1, column 11: the key 'd' is there twice
            {"d": {"data": [1, | malformed JSON at line 1
            {} {} | more follows
            d = {datatype = "DOUBLE", data = [1.0d]} | '1.0d' is no value
            d = {datatype = "DOUBLE", data = [1 2]} | line 1, column 37: expected ], found '2'
            d = {a = 1, a.b = 2} | the key 'a' is there twice
            d = "\\ud800" | names no character
            """)
    void faultsAreNamedAndNeverRead(String text, String message) {
        assertThatThrownBy(() -> load(open(text)))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(message);
    }

    @Test
    void deepNestingIsRefused() {
        int depth = 100_000;
        for (String text : List.of(
                "{\"a\":".repeat(depth),
                "{\"a\":" + "[".repeat(depth),
                "a = " + "[".repeat(depth),
                "a = {".repeat(depth),
                "[" + "a.".repeat(depth) + "a]")) {
            assertThatThrownBy(() -> open(text))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("128");
        }
    }

    private StoredGroup open(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("file"), text);
        Format format = text.startsWith("{") ? new JsonFormat() : new TomlFormat();
        try (ContainerReader reader =
                format.open(new FormatContext(Storages.LOCAL, Options.defaults(), problems::add), file)) {
            return reader.root();
        }
    }

    private static Values load(StoredGroup root) {
        StoredDataset dataset = (StoredDataset) root.child("d");
        Values values = Values.allocate(dataset.type(), dataset.shape().count());
        dataset.read(Slab.of(dataset.shape(), values));
        return values;
    }
}
