package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamCommandsTest {
    @TempDir
    Path directory;

    private static CompletableFuture<Child> aside(Object... arguments) {
        return CompletableFuture.supplyAsync(() -> Cli.run(arguments), Workers.daemons());
    }

    private Path sample() {
        Path file = directory.resolve("in.h5");
        try (Series series = Series.create(file)) {
            series.root().createDataset("table", DataType.INT64, 2).store(new long[] {4, 5});
            series.root().createDataset("input", Attribute.of("steps = 3"));
            Sample.write(series, 1, 2, 3);
        }
        return file;
    }

    @Test
    void aSeriesIsConvertedAndListedThroughAStream() {
        Path input = sample();
        Path stream = directory.resolve("s.sst");
        Path output = directory.resolve("out.h5");
        var converted = aside("convert", stream, output);
        var listed = aside("ls", stream, "--timeout", 100);
        var json = aside("ls", stream, "--json");
        assertThat(Cli.run("convert", input, stream, "--outconfig", "adios2.sst.readers = 3")
                        .succeeded())
                .contains("3 iterations");
        assertThat(converted.join().succeeded()).contains("3 iterations");
        assertThat(listed.join().succeeded()).contains("adios2, variable encoding", "iteration 3", "meshes/E/x");
        assertThat(json.join().succeeded()).contains("\"iterations\":[1,2,3]");
        Cli.run("diff", input, output).succeeded();
    }

    @Test
    void aRefusedCommandTakesNothingFromTheStream() {
        Path existing = sample();
        Path stream = directory.resolve("s.sst");
        assertThat(Cli.run("convert", stream, existing).err()).contains("it exists already");
        assertThat(Cli.run("stats", stream).err()).contains("it is a stream");
        assertThat(Cli.run("ls", stream, "--timeout", 0).err()).contains("no writer has started the stream");
    }

    @Test
    void aSeriesWithoutIterationsIsNotTakenForSent() {
        Series.create(directory.resolve("bare.h5")).close();
        Child result = Cli.run("convert", directory.resolve("bare.h5"), directory.resolve("s.sst"));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("it has no iteration");
    }

    @Test
    void theManualsTwoTerminalsStreamTheDemoIntoAnAnalysis() throws IOException {
        Matcher program = Pattern.compile("(?s)```java Watch.java\n(.*?)```")
                .matcher(Files.readString(Peers.inProject("docs/streaming.md")));
        assertThat(program.find()).isTrue();
        Cli.run("demo", directory).succeeded();
        var first = aside("convert", directory.resolve("two_stream_%T.h5"), directory.resolve("live.sst"));
        List<Object> second = Child.java(List.of("-XX:TieredStopAtLevel=1"), Main.class);
        second.set(second.size() - 1, Files.writeString(directory.resolve("Watch.java"), program.group(1)));
        assertThat(Child.runIn(directory, second).succeeded().lines())
                .hasSize(15)
                .allMatch(line -> line.matches("iteration \\d+: .* V/m"));
        first.join().succeeded();
    }
}
