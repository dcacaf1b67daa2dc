package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path directory;

    @Test
    void aProcessLeavesOneRecordWithTheSumOfItsSeries() throws IOException {
        Path records = directory.resolve("records");
        long written = 0;
        for (String name : List.of("a.h5", "b.bp5")) {
            Series series =
                    Series.create(directory.resolve(name), Options.defaults().withStatisticsDirectory(records));
            try (series) {
                Sample.write(series, 1, 2);
            }
            written += series.statistics().bytesWritten();
        }
        try (Stream<Path> files = Files.list(records)) {
            List<Path> all = files.toList();
            assertThat(all).hasSize(1);
            JsonNode record = new ObjectMapper().readTree(all.get(0).toFile());
            assertThat(record.get("bytes_written").asLong()).isPositive().isEqualTo(written);
            assertThat(record.get("flushes").asLong()).isEqualTo(6);
            assertThat(record.get("peak_heap_bytes").asLong()).isPositive();
        }
        assertThat(Cli.run("report", records).succeeded()).contains(HumanFormat.bytes(written));
    }

    @Test
    void itShowsTheHighestAndTheImbalanceAndNamesMissingRanks() throws IOException {
        record(0, 1 << 20);
        record(10, 3 << 20);
        Child report = Cli.run("report", directory);
        assertThat(report.out().replaceAll("[ -]+", " ").lines().skip(1).map(String::strip))
                .containsExactly("rank 0 1.0 MiB", "rank 10 3.0 MiB", "highest 3.0 MiB", "imbalance 1.50");
        assertThat(report.err()).contains("ranks 1 to 9 of 12", "rank 11 of 12");
        assertThat(report.status()).isEqualTo(1);
    }

    @Test
    void aDamagedRecordIsNamedAndAnEmptyDirectoryFails() throws IOException {
        assertThat(Cli.run("report", directory).status()).isEqualTo(3);
        record(0, 1);
        Files.writeString(directory.resolve("rank-1.json"), "{\"rank");
        assertThat(Cli.run("report", directory).err()).contains("rank-1.json", "no JSON");
    }

    private void record(int rank, long resident) throws IOException {
        Files.writeString(
                directory.resolve("rank-" + rank + ".json"),
                "{\"openpmd4j_statistics\":1,\"rank\":%d,\"ranks\":12,\"peak_resident_bytes\":%d}"
                        .formatted(rank, resident));
    }
}
