package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp4.Bp4Steps;
import io.openpmd4j.bp.internal.bp5.Bp5Step;
import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.bp.internal.read.BpReader;
import io.openpmd4j.bp.internal.read.Catalog;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** An existing BP5 container, read through once by whoever is about to change it. */
public final class ExistingContainer implements AutoCloseable {
    private final FormatContext context;
    private final Path directory;
    private final Bp5Steps steps;
    private final Catalog catalog;
    private boolean closed;

    /**
     * Where new data may go.
     *
     * @param end the first byte of the subfile to which no step points
     */
    record FreeSpace(int subfile, long end) {}

    /** Takes over the steps. */
    ExistingContainer(FormatContext context, Path directory, Bp5Steps steps) {
        this.context = context;
        this.directory = directory;
        this.steps = steps;
        catalog = BpReader.catalogOf(context, directory, steps);
    }

    public static ExistingContainer of(FormatContext context, Path directory) {
        Steps steps = BpReader.stepsOf(context, directory);
        if (steps instanceof Bp5Steps bp5) {
            return new ExistingContainer(context, directory, bp5);
        }
        steps.close();
        throw new UnsupportedFeatureException((steps instanceof Bp4Steps ? "BP4" : "BP3")
                + " is only read; convert the series to .bp5 to continue or edit it");
    }

    public Bp5Steps steps() {
        return steps;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Whether cutting the files after the last readable step would lose nothing that is whole. */
    boolean isSound() {
        return catalog.firstDamagedStep() < 0 && steps.tail() != Bp5Steps.Tail.INVALID;
    }

    void requireContinuable(Encoding encoding) {
        if (!isSound()) {
            int step = catalog.firstDamagedStep() < 0 ? steps.count() : catalog.firstDamagedStep();
            throw new DamagedDataException(
                    "step " + step + " is damaged; convert what is whole to a new series and continue that");
        }
        if (steps.tail() == Bp5Steps.Tail.LOST) {
            throw new DamagedDataException(
                    "it is truncated, and step " + steps.count() + " is lost; repair it to continue before that step");
        }
        if (context.storage().kind(BpFiles.data(directory, 0)) != Kind.FILE || steps.indexLength() < IndexHeader.SIZE) {
            throw new DamagedDataException("its writer died before the first step; overwrite it");
        }
        if (steps.header().columnMajor() || steps.header().flattensSteps()) {
            throw new UnsupportedFeatureException(
                    "a BP file with column-major data or flattened steps cannot be continued; convert it first");
        }
        if (!catalog.iterations().isEmpty() && catalog.stepwise() != (encoding == Encoding.VARIABLE)) {
            throw new UnsupportedFeatureException("the file does not have " + encoding + " encoding");
        }
        requireOwnFiles();
    }

    /** A link could lead a write out of the series. */
    void requireOwnFiles() {
        for (String name : List.of(IndexHeader.FILE, BpFiles.METADATA, FfsFormatReader.FILE, "data.0")) {
            if (context.storage().isLink(directory.resolve(name))) {
                throw new UnsupportedFeatureException(
                        name + " is a symbolic link, which is not written through; copy the series first");
            }
        }
    }

    /** Whether the only step, if there is one, stands in for a series without iterations. */
    boolean isEmpty() {
        return steps.count() == 0 || (steps.count() == 1 && catalog.iterations().isEmpty());
    }

    /** Returns what the next step must carry: pending changes to the root, or all of it if that step is the first. */
    StepContent carriedRoot() {
        StepContent root = new StepContent();
        if (isEmpty() && steps.count() == 1) {
            root.takeLater(StepContent.of(steps.step(0), name -> true));
        }
        steps.pendingStep().ifPresent(pending -> root.takeLater(StepContent.of(pending, name -> true)));
        return root;
    }

    /** Tells the limits the kind of each name that a new step could define again, and returns what such steps must keep to. */
    AppendConstraints applyConstraintsTo(BpLimits limits) {
        Map<String, DataType> types = new HashMap<>();
        Map<String, Boolean> statistics = new HashMap<>();
        Set<String> seen = new HashSet<>();
        Predicate<String> shared =
                name -> catalog.stepwise() || FlatNames.iterationOf(name).isEmpty();
        forEachStep(step -> {
            for (String name : step.variableNames()) {
                if (shared.test(name) && !statistics.containsKey(name)) {
                    Variable variable = step.variable(name);
                    statistics.put(name, variable.statistics());
                    limits.assumeVariable(name, variable);
                }
            }
            step.attributes(name -> !FlatNames.isGroupMarker(name) && shared.test(name) && seen.add(name))
                    .forEach((name, value) -> {
                        if (value.isEmpty()) {
                            seen.remove(name);
                        } else if (name.equals(FlatNames.SNAPSHOT)
                                && value.get().type() != DataType.UINT64) {
                            throw new UnsupportedFeatureException(name + " is "
                                    + value.get().type() + ", not uint64; convert the series to continue it");
                        } else {
                            limits.assumeAttribute(name, value.get().type());
                            types.put(name, value.get().type());
                        }
                    });
        });
        Set<String> root = catalog.rootAttributes().keySet();
        boolean groupTable = steps.count() == 0
                || root.contains(FlatNames.GROUP + "/")
                || root.contains(FlatNames.GROUP + FlatNames.DATA);
        return new AppendConstraints(groupTable, statistics, types);
    }

    /** Finds the end of the published data in {@code data.0}, or a fresh subfile if that one is truncated. */
    FreeSpace freeSpace() {
        long[] end = {0};

        forEachStep(step -> {
            for (StoredBlock block : Catalog.blocksOf(step)) {
                end[0] = block.subfile() == 0 ? Math.max(end[0], block.end()) : end[0];
            }
        });
        long size;
        try (ReadableFile data = BpFiles.openData(context.storage(), BpFiles.data(directory, 0))) {
            size = data.size();
        }
        if (size >= end[0]) {
            // Another writer's file may hold more than the arrays that are understood here.
            return new FreeSpace(0, hasOnlyOwnSteps() ? end[0] : size);
        }
        // Writing behind the missing bytes would turn them into zeros.
        int fresh = steps.highestSubfile() + 1;
        while (context.storage().kind(BpFiles.data(directory, fresh)) != Kind.ABSENT) {
            fresh++;
        }
        return new FreeSpace(fresh, 0);
    }

    private boolean hasOnlyOwnSteps() {
        for (int number = 0; number < steps.count() && !isEmpty(); number++) {
            if (steps.step(number).attributes(FlatNames.CHECKSUM::equals).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private void forEachStep(Consumer<Bp5Step> action) {
        for (int number = 0; number < steps.count(); number++) {
            action.accept(steps.step(number));
        }
        steps.pendingStep().ifPresent(action);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            catalog.close();
        }
    }
}
