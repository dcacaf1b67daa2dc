package io.openpmd4j.cli.fuzz;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Mounts;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads all of a series through the public API, as a plain tree and as openPMD, and goes on after each of our own
 * errors. Any other throwable passes through.
 */
final class Walk {
    private static final Options OPTIONS = Options.defaults().withThreads(1);

    /** A few bytes can declare a valid dataset of any size, so of a larger one only samples are loaded. */
    private static final int MAX_LOADED_ELEMENTS = 1 << 16;

    private static final int MAX_SAMPLED_BLOCKS = 8;

    private int refusals;
    private long elements;
    private boolean loadedAll = true;

    private Walk() {}

    static Walk through(Bundle bundle) {
        Walk walk = new Walk();
        if (bundle.files().isEmpty()) {
            return walk;
        }
        BundleStorage storage = new BundleStorage(bundle);
        try (Mounts.Mount mount = Mounts.mount(BundleStorage.ROOT, storage);
                Series series = Series.open(BundleStorage.ROOT.resolve(bundle.seriesName()), OPTIONS)) {
            walk.visit(series);
        } catch (OpenPmdException e) {
            walk.refusals++;
        }
        if (storage.openFiles() != 0) {
            throw new AssertionError(storage.openFiles() + " files were left open");
        }
        return walk;
    }

    /** Returns the number of errors that were thrown or listed as problems. */
    int refusals() {
        return refusals;
    }

    long elements() {
        return elements;
    }

    /** Returns false if a dataset was so large that it was only sampled. */
    boolean loadedAll() {
        return loadedAll;
    }

    private void visit(Series series) {
        attempt(() -> visitPlain(series.root()));
        attempt(() -> series.group().attributes());
        each(series::iterations, this::visit);
        for (Problem problem : series.problems()) {
            refusals += problem.severity() == Problem.Severity.ERROR ? 1 : 0;
        }
    }

    private void visit(Iteration iteration) {
        attempt(iteration::time);
        attempt(iteration::dt);
        attempt(iteration::timeUnitSI);
        attempt(iteration::name);
        each(iteration::meshes, this::visit);
        each(iteration::species, this::visit);
    }

    private void visit(Mesh mesh) {
        attempt(mesh::grid);
        each(mesh::components, Component::position);
        visitRecord(mesh);
    }

    private void visit(ParticleSpecies species) {
        attempt(species::count);
        attempt(species::patches);
        each(species::records, this::visitRecord);
    }

    private void visitRecord(BaseRecord record) {
        attempt(record::unitDimension);
        attempt(record::timeOffset);
        each(record::components, this::visit);
    }

    private void visit(Component component) {
        attempt(component::unitSI);
        // The plain tree has the datasets, but not the constants.
        if (component.constant().isPresent()) {
            load(component);
        }
    }

    private void visitPlain(Node node) {
        attempt(() -> node.attributes().values().forEach(Attribute::toString));
        if (node instanceof Group group) {
            each(group::childNames, name -> visitPlain(group.child(name)));
        } else {
            load((Dataset) node);
        }
    }

    private void load(Dataset dataset) {
        Box whole = dataset.box();
        loadedAll &= whole.count() <= MAX_LOADED_ELEMENTS;
        attempt(() -> sample(dataset, whole));
        List<Block> blocks = dataset.blocks();
        for (Block block : blocks) {
            if (!whole.contains(block.box())) {
                throw new AssertionError(dataset + " has the block " + block.box() + " outside " + whole);
            }
        }
        if (whole.count() > MAX_LOADED_ELEMENTS) {
            each(
                    () -> blocks.subList(0, Math.min(blocks.size(), MAX_SAMPLED_BLOCKS)),
                    block -> sample(dataset, block.box()));
        }
    }

    /** Loads the start of a box, which is all of a small one, and then its last element. */
    private void sample(Dataset dataset, Box box) {
        if (box.count() == 0) {
            dataset.load(box);
            return;
        }
        Box start = box.split(MAX_LOADED_ELEMENTS).iterator().next();
        attempt(() -> elements += dataset.load(start).count());
        long[] last = new long[box.rank()];
        long[] ones = new long[box.rank()];
        Arrays.setAll(last, axis -> box.end(axis) - 1);
        Arrays.fill(ones, 1);
        dataset.load(Box.of(last, ones));
    }

    private <T> void each(Supplier<? extends List<? extends T>> items, Consumer<T> visit) {
        attempt(() -> items.get().forEach(item -> attempt(() -> visit.accept(item))));
    }

    private void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (OpenPmdException e) {
            refusals++;
        }
    }
}
