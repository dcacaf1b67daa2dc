package io.openpmd4j.cli.internal.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.DiscreteDomain;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Shows the I/O and memory records that processes wrote with the option statistics_directory.",
        footer = {
            "%nExample:",
            "  openpmd ls openpmd-demo/two_stream.zarr --options '{\"statistics_directory\": \"records\"}'",
            "  openpmd report records"
        })
public final class ReportCommand implements Subcommand {
    private static final int MAX_RECORD_BYTES = 1 << 16;
    private static final List<Column> COLUMNS = List.of(
            Column.bytes("written", "bytes_written"),
            Column.bytes("read", "bytes_read"),
            new Column("flushes", "flushes", HumanFormat::number),
            new Column("syncs", "syncs", HumanFormat::number),
            new Column("in I/O", "io_seconds", seconds -> String.format(Locale.ROOT, "%.2f s", seconds)),
            Column.bytes("peak buffer", "peak_buffer_bytes"),
            Column.bytes("peak heap", "peak_heap_bytes"),
            Column.bytes("peak direct", "peak_direct_bytes"),
            Column.bytes("peak resident", "peak_resident_bytes"));

    @Parameters(paramLabel = "DIR", description = "The directory that holds the records.")
    private Path directory = Path.of("");

    private final List<Problem> problems = new ArrayList<>();

    private record Column(String title, String field, DoubleFunction<String> format) {
        static Column bytes(String title, String field) {
            return new Column(title, field, bytes -> HumanFormat.bytes((long) bytes));
        }

        DoubleSummaryStatistics over(List<Entry> entries) {
            return entries.stream()
                    .map(entry -> entry.fields().path(field))
                    .filter(JsonNode::isNumber)
                    .collect(Collectors.summarizingDouble(JsonNode::asDouble));
        }
    }

    private record Entry(String file, JsonNode fields) {
        /** Negative for a process that is no rank. */
        int rank() {
            return fields.path("rank").asInt(-1);
        }

        String label() {
            return rank() < 0 ? file.substring(0, file.lastIndexOf('.')) : "rank " + rank();
        }
    }

    @Override
    public int run(Console console) {
        List<Entry> entries = read();
        if (entries.isEmpty()) {
            console.report(problems);
            throw new StorageException(directory + " holds no statistics record");
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of(""), COLUMNS.stream().map(Column::title))
                .toList());
        for (Entry entry : entries) {
            rows.add(row(entry.label(), List.of(entry), ReportCommand::highest));
        }
        rows.add(row("highest", entries, ReportCommand::highest));
        rows.add(row("imbalance", entries, (column, values) -> imbalance(values)));
        console.printTable("", rows);
        boolean complete = checkRanks(entries);
        int status = console.report(problems);
        return complete ? status : ExitStatus.PROBLEMS;
    }

    private static String highest(Column column, DoubleSummaryStatistics values) {
        return column.format().apply(values.getMax());
    }

    private static String imbalance(DoubleSummaryStatistics values) {
        return values.getSum() == 0 ? "-" : String.format(Locale.ROOT, "%.2f", values.getMax() / values.getAverage());
    }

    private static List<String> row(
            String label, List<Entry> entries, BiFunction<Column, DoubleSummaryStatistics, String> cell) {
        List<String> row = new ArrayList<>(List.of(label));
        for (Column column : COLUMNS) {
            DoubleSummaryStatistics values = column.over(entries);
            row.add(values.getCount() == 0 ? "-" : cell.apply(column, values));
        }
        return row;
    }

    /** Returns whether every rank has a record. */
    private boolean checkRanks(List<Entry> entries) {
        TreeSet<Integer> counts = new TreeSet<>();
        RangeSet<Integer> present = TreeRangeSet.create();
        for (Entry entry : entries) {
            if (entry.rank() >= 0) {
                counts.add(Math.max(1, entry.fields().path("ranks").asInt()));
                present.add(Range.singleton(entry.rank()).canonical(DiscreteDomain.integers()));
            }
        }
        if (counts.size() > 1) {
            problems.add(Problem.warning(directory.toString(), "the records are of runs with " + counts + " ranks"));
        }
        Set<Range<Integer>> gaps = present.complement()
                .subRangeSet(Range.closedOpen(0, counts.isEmpty() ? 0 : counts.last()))
                .asRanges();
        for (Range<Integer> gap : gaps) {
            int first = gap.lowerEndpoint();
            int last = gap.upperEndpoint() - 1;
            String ranks = first == last ? "rank " + first : "ranks " + first + " to " + last;
            problems.add(Problem.warning(directory.toString(), "no record of " + ranks + " of " + counts.last()));
        }
        return gaps.isEmpty();
    }

    private List<Entry> read() {
        if (!Files.isDirectory(directory)) {
            throw new StorageException(directory + " is no directory");
        }
        ObjectMapper json = new ObjectMapper();
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "{rank,process}-*.json")) {
            for (Path file : files) {
                try (InputStream in = Files.newInputStream(file)) {
                    JsonNode fields = json.readTree(in.readNBytes(MAX_RECORD_BYTES));
                    if (fields.path("openpmd4j_statistics").asInt() == 1) {
                        entries.add(new Entry(String.valueOf(file.getFileName()), fields));
                    } else {
                        problems.add(Problem.error(file.toString(), "it is no statistics record of version 1"));
                    }
                } catch (JsonProcessingException e) {
                    problems.add(Problem.error(file.toString(), "it is no JSON: " + e.getOriginalMessage()));
                }
            }
        } catch (IOException e) {
            throw new StorageException("cannot read the records in " + directory + ": " + e, e);
        }
        entries.sort(Comparator.comparingInt(Entry::rank).thenComparing(Entry::file));
        return entries;
    }
}
