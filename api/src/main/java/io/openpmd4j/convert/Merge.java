package io.openpmd4j.convert;

import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.conversion.StagedOutput;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.merge.SeriesMerge;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/**
 * Joins series that the ranks of one run wrote separately, on any backends, in bounded memory.
 *
 * <pre>{@code
 * Merge.of(List.of(Path.of("rank0.h5"), Path.of("rank1.h5")), Path.of("run.h5")).run();
 * }</pre>
 *
 * <p>Meshes are placed by their {@code gridGlobalOffset}, so a rank may store a local array or a box of the global one.
 * Particles and their patches are concatenated in the order of the inputs. Whatever the inputs disagree on is a
 * {@link MisuseException}. The output is built beside its place and swapped in on success, so a failure harms nothing.
 */
public final class Merge {
    private final List<Path> inputs;
    private final Path output;
    private Options inputOptions = Options.defaults();
    private Options outputOptions = Options.defaults();
    private LongPredicate iterations = index -> true;
    private LongConsumer progress = index -> {};

    private Merge(List<Path> inputs, Path output) {
        this.inputs = inputs;
        this.output = output;
    }

    /** Prepares the merge of {@code inputs}, each of which is any path that {@link Series#open} takes. */
    public static Merge of(List<Path> inputs, Path output) {
        if (inputs.isEmpty()) {
            throw new MisuseException("a merge needs at least one input").at(output.toString());
        }
        return new Merge(List.copyOf(inputs), output);
    }

    /** Sets the options for reading. */
    public Merge inputOptions(Options options) {
        inputOptions = options;
        return this;
    }

    /** Sets the options for writing: encoding, compression, chunks, and whether to overwrite. */
    public Merge outputOptions(Options options) {
        outputOptions = options;
        return this;
    }

    /** Merges only the iterations whose index passes the test. Every input must have each of them. */
    public Merge iterations(LongPredicate wanted) {
        iterations = wanted;
        return this;
    }

    /** Sets what is called with the index of each iteration that has been merged. */
    public Merge progress(LongConsumer listener) {
        progress = listener;
        return this;
    }

    /** Runs the merge. */
    public Conversion.Result run() {
        Location target = Locator.toWrite(output, outputOptions);
        try (Sources sources = new Sources()) {
            Set<Path> containers = new HashSet<>();
            for (Path input : inputs) {
                sources.all.add(Series.open(input, inputOptions));
                Conversion.of(input, output).inputOptions(inputOptions).requireApart(target);
                for (Path container : Locator.toRead(input, inputOptions).containers()) {
                    if (!containers.add(Conversion.realPath(container))) {
                        throw new MisuseException(container + " is among the inputs twice");
                    }
                }
            }
            try (StagedOutput staged = new StagedOutput(target, outputOptions)) {
                Conversion.Result result = merge(sources.all, staged.path());
                staged.swapIn();
                return result;
            }
        }
    }

    private Conversion.Result merge(List<Series> sources, Path path) {
        ConversionReport findings = new ConversionReport();
        Series target = Series.create(path, outputOptions.withPlainTree(true).withFlushOnExit(false));
        SeriesMerge merge = new SeriesMerge(sources, target, findings);
        long count;
        try (target) {
            count = merge.run(iterations, progress);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        } catch (OpenPmdException e) {
            throw StagedOutput.unstaged(e, path, output);
        }
        sources.forEach(findings::addFrom);
        findings.addFrom(target);
        return new Conversion.Result(count, merge.bytes(), findings.list(path, output));
    }

    private static final class Sources implements AutoCloseable {
        final List<Series> all = new ArrayList<>();

        @Override
        public void close() {
            Cleanup cleanup = new Cleanup();
            all.forEach(series -> cleanup.run(series::close));
            cleanup.finish();
        }
    }
}
