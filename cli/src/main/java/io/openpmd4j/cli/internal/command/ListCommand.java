package io.openpmd4j.cli.internal.command;

import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.option.FollowOptions;
import io.openpmd4j.cli.internal.option.IndexRanges;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.option.WarningsOption;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.cli.internal.output.Listing;
import io.openpmd4j.cli.internal.output.Overview;
import io.openpmd4j.cli.internal.output.PlainTree;
import io.openpmd4j.cli.internal.output.RemoteListings;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Lists the iterations of a series, and their records with shapes, types, units and storage. Several series, or a folder of them, get a line each.",
        footer = "%nExample:%n  openpmd ls openpmd-demo/two_stream_%%T.h5")
public final class ListCommand implements Subcommand {
    private static final List<String> SHOWN = List.of("openPMD", "software", "softwareVersion", "author", "date");
    private static final int FEW_WARNINGS = 2;

    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Parameters(index = "1..*", paramLabel = "MORE", description = "Further series or folders.")
    private List<Path> more = new ArrayList<>();

    @Option(names = "--iterations", paramLabel = "LIST", description = "Read only these, such as 0,100:500:50,900:")
    private String iterations = ":";

    @Option(names = "--tree", description = "Show the plain tree, with all attributes.")
    private boolean tree;

    @Option(names = "--json", description = "Print one JSON object; with --follow, one for each iteration first.")
    private boolean json;

    @Mixin
    private final FollowOptions follow = new FollowOptions();

    @Mixin
    private final WarningsOption warnings = new WarningsOption();

    private final Set<Problem> failures = new LinkedHashSet<>();

    /** The iterations of a stream, which itself lists only the latest. */
    private final List<Long> received = new ArrayList<>();

    private OptionalLong storedBytes = OptionalLong.empty();

    /** Whether to ask each array for its size; in a remote place that can take a request for each chunk. */
    private boolean withSizes;

    @Override
    public int run(Console console) {
        withSizes = input.path.getFileSystem().equals(FileSystems.getDefault());
        Optional<Duration> timeout = follow.timeout(input.path, input.options());
        boolean live = timeout.isPresent() || Follower.isStream(input.path, input.options());
        if (tree && (json || live)) {
            throw new MisuseException("--tree goes with neither --json nor --follow, and shows no stream");
        }
        if (!live) {
            List<Path> found = findOrKeep(input.path);
            Optional<Path> one = theOneIn(found);
            if (one.isEmpty()) {
                return listMany(found, console);
            }
            try (Series series = Series.open(one.get(), input.options())) {
                storedBytes = iterations.equals(":") ? series.storedBytes() : OptionalLong.empty();
                withSizes |= storedBytes.isPresent();
                return list(series, series.iterations(), false, console);
            }
        } else if (!more.isEmpty()) {
            throw new MisuseException("only one series can be followed");
        }
        try (Follower follower = timeout.isPresent()
                ? Follower.open(input.path, input.options(), timeout.get())
                : Follower.open(input.path, input.options())) {
            int status = list(follower.series(), follower, true, console);
            if (follower.timedOut()) {
                console.note("no further iteration came within the timeout");
            }
            return status;
        }
    }

    /** Returns the series that is shown in full, if the arguments mean only one. */
    private Optional<Path> theOneIn(List<Path> found) {
        List<Path> direct = found.stream()
                .filter(path ->
                        path.equals(input.path) || path.equals(input.path.resolve(String.valueOf(path.getFileName()))))
                .toList();
        // A folder stands for its own series in every other command, so it does for the flags that need one.
        boolean needsOne = tree || json || !iterations.equals(":");
        return more.isEmpty() && direct.size() == 1 && (found.size() == 1 || needsOne)
                ? Optional.of(direct.get(0))
                : Optional.empty();
    }

    private int listMany(List<Path> foundInFirst, Console console) {
        if (tree || !iterations.equals(":")) {
            throw new MisuseException(
                    "--tree and --iterations take one series; without them, ls lists those that there are");
        }
        Overview overview = new Overview();
        Options options = input.options();
        foundInFirst.forEach(path -> overview.add(path, options, path.equals(input.path)));
        for (Path argument : more) {
            findOrKeep(argument).forEach(path -> overview.add(path, options, path.equals(argument)));
        }
        return json ? overview.printJson(console) : overview.print(console);
    }

    /** Opening says best why a path gives no series. */
    private static List<Path> findOrKeep(Path path) {
        try {
            List<Path> found = Series.find(path);
            return found.isEmpty() ? List.of(path) : found;
        } catch (StorageException | UnsupportedFeatureException e) {
            return List.of(path);
        }
    }

    private int list(Series series, Iterable<Iteration> available, boolean live, Console console) {
        LongPredicate wanted = IndexRanges.parse(iterations);
        Iterable<Listing> listings = () -> StreamSupport.stream(available.spliterator(), false)
                .filter(iteration -> wanted.test(iteration.index()))
                .map(iteration -> Listing.of(iteration, failures))
                .filter(Optional::isPresent)
                .map(Optional::get)
                .iterator();
        if (!live && !input.path.getFileSystem().equals(FileSystems.getDefault())) {
            listings = RemoteListings.of(
                    series.iterations().stream()
                            .filter(iteration -> wanted.test(iteration.index()))
                            .toList(),
                    failures);
        }
        return print(series, listings, wanted, live, console);
    }

    private int print(Series series, Iterable<Listing> listings, LongPredicate wanted, boolean live, Console console) {
        if (json) {
            for (Listing listing : live ? listings : List.<Listing>of()) {
                console.printJson(out -> writeListing(out, listing));
                received.add(listing.index());
                console.flush();
            }
            console.printJson(out -> writeSeries(out, series, live ? List.of() : listings));
            return ExitStatus.after(problems(series));
        }
        printHeader(series, live, console);
        if (tree || (!live && series.lastIteration().isEmpty())) {
            new PlainTree(console, failures).print(series, wanted);
        } else {
            printIterations(listings, live, console);
        }
        // A few warnings are as short as the line that would sum them up.
        List<Problem> all = problems(series);
        List<Problem> errors = all.stream()
                .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                .toList();
        return warnings.report(series, all.size() - errors.size() <= FEW_WARNINGS ? all : errors, console);
    }

    private void printHeader(Series series, boolean live, Console console) {
        Map<String, Attribute> attributes = series.group().attributes();
        console.println(series + ": " + series.backend() + ", " + series.encoding() + " encoding"
                + (live ? "" : ", " + HumanFormat.count(series.iterations().size(), "iteration"))
                + (storedBytes.isPresent() ? ", " + HumanFormat.bytes(storedBytes.getAsLong()) : ""));
        console.printTable(
                "  ",
                SHOWN.stream()
                        .filter(attributes::containsKey)
                        .map(name -> List.of(name, plain(attributes.get(name))))
                        .toList());
    }

    /** Consecutive iterations with the same records are shown once. */
    private void printIterations(Iterable<Listing> listings, boolean live, Console console) {
        Listing shown = null;
        boolean otherBounds = false;
        List<String> alike = new ArrayList<>();
        long alikeCount = 0;
        for (Listing listing : listings) {
            List<List<String>> rows = listing.rows();
            String title = "iteration " + listing.label() + " at " + HumanFormat.number(listing.seconds()) + " s";
            boolean same = shown != null && rows.equals(shown.rows());
            if (!same && (shown == null || live || !listing.outline().equals(shown.outline()))) {
                printAlike(alike, alikeCount, otherBounds, console);
                alikeCount = 0;
                console.println("");
                console.println(title);
                console.printTable("  ", listing.rows(withSizes));
                shown = listing;
            } else if (live) {
                console.println(title + ": the same records");
            } else if (++alikeCount <= 30) {
                alike.add(listing.label());
            } else {
                alike.set(28, "...");
                alike.set(29, listing.label());
            }
            otherBounds = alikeCount > 0 && (otherBounds || !same);
            if (live) {
                console.flush();
            }
        }
        printAlike(alike, alikeCount, otherBounds, console);
    }

    private static void printAlike(List<String> labels, long count, boolean otherBounds, Console console) {
        if (count > 0) {
            console.println("the same records" + (otherBounds ? ", with other bounds on the error," : "") + " in "
                    + HumanFormat.count(count, "more iteration") + ": " + String.join(", ", labels));
            labels.clear();
        }
    }

    private void writeSeries(JsonGenerator out, Series series, Iterable<Listing> listings) throws IOException {
        out.writeStartObject();
        out.writeStringField("path", series.toString());
        out.writeStringField("backend", series.backend());
        out.writeStringField("encoding", series.encoding().toString());
        Map<String, Attribute> attributes = series.group().attributes();
        for (String name : SHOWN) {
            if (attributes.containsKey(name)) {
                out.writeStringField(name, plain(attributes.get(name)));
            }
        }
        if (storedBytes.isPresent()) {
            out.writeNumberField("storedBytes", storedBytes.getAsLong());
        }
        out.writeArrayFieldStart("iterations");
        for (long index : series.isStream()
                ? received
                : series.iterations().stream().map(Iteration::index).toList()) {
            out.writeNumber(Long.toUnsignedString(index));
        }
        out.writeEndArray();
        out.writeArrayFieldStart("contents");
        for (Listing listing : listings) {
            writeListing(out, listing);
        }
        out.writeEndArray();
        Console.writeProblems(out, problems(series));
        out.writeEndObject();
    }

    private void writeListing(JsonGenerator out, Listing listing) throws IOException {
        out.writeStartObject();
        out.writeFieldName("iteration");
        out.writeNumber(Long.toUnsignedString(listing.index()));
        out.writeStringField("name", listing.name());
        out.writeNumberField("time", listing.seconds());
        out.writeArrayFieldStart("components");
        for (Listing.Entry entry : listing.entries()) {
            out.writeStartObject();
            out.writeStringField("path", entry.path());
            out.writeStringField("type", entry.type().toString());
            out.writeFieldName("shape");
            out.writeArray(entry.shape(), 0, entry.shape().length);
            out.writeStringField("unit", entry.unit().toString());
            out.writeNumberField("unitSI", entry.unitSI());
            out.writeBooleanField("constant", entry.constant().isPresent());
            if (entry.maxAbsoluteError() > 0 || entry.maxRelativeError() > 0) {
                out.writeNumberField("maxAbsoluteError", entry.maxAbsoluteError());
                out.writeNumberField("maxRelativeError", entry.maxRelativeError());
            }
            entry.storage().write(out, withSizes);
            if (!entry.geometry().isEmpty()) {
                out.writeStringField("geometry", entry.geometry());
                out.writeFieldName("axes");
                out.writeArray(
                        entry.axes().toArray(new String[0]), 0, entry.axes().size());
            }
            out.writeEndObject();
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    /** The series has noted most failures itself. */
    private List<Problem> problems(Series series) {
        return Stream.concat(series.problems().stream(), failures.stream())
                .distinct()
                .toList();
    }

    private static String plain(@Nullable Attribute value) {
        return value != null && value.type() == DataType.STRING && value.count() == 1
                ? value.asString()
                : String.valueOf(value);
    }
}
