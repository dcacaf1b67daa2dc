package io.openpmd4j.cli.internal.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A line for each of several series. Only the last iteration of each is read. */
public final class Overview {
    private static final List<String> HEADINGS =
            List.of("series", "backend", "encoding", "iterations", "range", "meshes", "species", "codecs", "size");

    private final List<Line> lines = new ArrayList<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    private record Line(
            String path,
            String backend,
            String encoding,
            int iterations,
            List<String> range,
            List<String> meshes,
            List<String> species,
            List<String> codecs,
            OptionalLong bytes) {}

    /**
     * Adds a series, or the reason why it does not open.
     *
     * @param named whether the user has named it; a file that a search has found is passed over if it is no openPMD
     */
    public void add(Path path, Options options, boolean named) {
        try (Series series = Series.open(path, options)) {
            if (named || series.group().findAttribute("openPMD").isPresent()) {
                lines.add(lineOf(series));
                series.problems().stream()
                        .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                        .forEach(problems::add);
            }
        } catch (OpenPmdException e) {
            problems.add(Problem.error(e.place().isEmpty() ? path.toString() : e.place(), e.reason()));
        }
    }

    private Line lineOf(Series series) {
        List<Iteration> all = series.iterations();
        List<Listing.Entry> last = series.lastIteration()
                .flatMap(iteration -> Listing.of(iteration, problems))
                .map(Listing::entries)
                .orElse(List.of());
        return new Line(
                series.toString(),
                series.backend(),
                series.encoding().toString(),
                all.size(),
                all.isEmpty()
                        ? List.of()
                        : Stream.of(all.get(0), all.get(all.size() - 1))
                                .map(iteration -> Long.toUnsignedString(iteration.index()))
                                .toList(),
                namesIn(last, "meshes/"),
                namesIn(last, "particles/"),
                last.stream()
                        .flatMap(entry -> entry.storage().codecs().stream())
                        .distinct()
                        .toList(),
                series.storedBytes());
    }

    private static List<String> namesIn(List<Listing.Entry> entries, String folder) {
        return entries.stream()
                .map(Listing.Entry::path)
                .filter(path -> path.startsWith(folder))
                .map(path -> path.split("/", -1)[1])
                .distinct()
                .toList();
    }

    /** Prints a table, and returns the exit status. */
    public int print(Console console) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        for (Line line : lines) {
            rows.add(List.of(
                    line.path(),
                    line.backend(),
                    line.encoding(),
                    String.valueOf(line.iterations()),
                    line.range().stream().distinct().collect(Collectors.joining(":")),
                    String.valueOf(line.meshes().size()),
                    String.valueOf(line.species().size()),
                    line.codecs().isEmpty() ? "none" : String.join("+", line.codecs()),
                    line.bytes().isPresent() ? HumanFormat.bytes(line.bytes().getAsLong()) : ""));
        }
        console.printTable("", rows);
        return console.report(List.copyOf(problems));
    }

    /** Prints one JSON object, and returns the exit status. */
    public int printJson(Console console) {
        console.printJson(out -> {
            out.writeStartObject();
            out.writeArrayFieldStart("series");
            for (Line line : lines) {
                write(out, line);
            }
            out.writeEndArray();
            Console.writeProblems(out, List.copyOf(problems));
            out.writeEndObject();
        });
        return ExitStatus.after(List.copyOf(problems));
    }

    private static void write(JsonGenerator out, Line line) throws IOException {
        out.writeStartObject();
        out.writeStringField("path", line.path());
        out.writeStringField("backend", line.backend());
        out.writeStringField("encoding", line.encoding());
        out.writeNumberField("iterationCount", line.iterations());
        for (int end = 0; end < line.range().size(); end++) {
            out.writeFieldName(end == 0 ? "firstIteration" : "lastIteration");
            out.writeNumber(line.range().get(end));
        }
        writeNames(out, "meshes", line.meshes());
        writeNames(out, "species", line.species());
        writeNames(out, "codecs", line.codecs());
        if (line.bytes().isPresent()) {
            out.writeNumberField("storedBytes", line.bytes().getAsLong());
        }
        out.writeEndObject();
    }

    private static void writeNames(JsonGenerator out, String field, List<String> names) throws IOException {
        out.writeFieldName(field);
        out.writeArray(names.toArray(new String[0]), 0, names.size());
    }
}
