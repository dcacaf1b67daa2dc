package io.openpmd4j.internal.copy;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.inspect.SmallLoads;
import io.openpmd4j.internal.inspect.Window;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.DatasetOptions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes trees that were read from another series, and copies their arrays. What cannot be read, or is refused by the target, is left out and noted; the rest goes on. */
public final class TreeCopy {
    /** Up to this size a dataset is loaded whole before its copy is created. */
    private static final int SMALL_BYTES = SmallLoads.SMALL_BYTES;

    private static final int PIECE_BYTES = 8 << 20;

    /** What is loaded at a time where the element type changes. */
    private static final int CONVERTED_BYTES = 2 << 20;

    private final ConversionReport report;

    /** By a dataset's path, the blocks that this writer copies; null if it is the only one. */
    private final @Nullable Map<String, List<Block>> share;

    /** Chooses the options of a copy. */
    private final Chooser chooser;

    /** Returns the options for the copy, at a path, of a dataset in a tree. */
    public interface Chooser {
        DatasetOptions optionsFor(MutableTree node, DataType type, String path);
    }

    /** A failure of the source, as opposed to one of the target. */
    public static final class Unreadable extends RuntimeException {
        /** Whether some of the failed dataset is in the target already. */
        private final boolean halfCopied;

        Unreadable(OpenPmdException reason, boolean halfCopied) {
            super(reason);
            this.halfCopied = halfCopied;
        }

        public OpenPmdException reason() {
            return (OpenPmdException) requireNonNull(getCause());
        }
    }

    public TreeCopy(ConversionReport report, @Nullable Map<String, List<Block>> share) {
        this(report, share, (node, type, path) -> DatasetOptions.defaults());
    }

    public TreeCopy(ConversionReport report, @Nullable Map<String, List<Block>> share, Chooser chooser) {
        this.chooser = chooser;
        this.report = report;
        this.share = share;
    }

    public static <T> T read(Supplier<T> reading) {
        return read(reading, false);
    }

    /** Returns the failure of a source from which nothing has been copied yet. */
    public static Unreadable unreadable(OpenPmdException reason) {
        return new Unreadable(reason, false);
    }

    /** As {@link #read}, for a dataset whose copy exists already. */
    public static <T> T readHalfWay(Supplier<T> reading) {
        return read(reading, true);
    }

    private static <T> T read(Supplier<T> reading, boolean halfCopied) {
        try {
            return reading.get();
        } catch (OpenPmdException e) {
            throw new Unreadable(e, halfCopied);
        }
    }

    /** Returns the group at a path below another, creating what is missing. */
    public static Group obtainGroup(Group top, String path) {
        if (path.isEmpty()) {
            return top;
        }
        Group parent = obtainGroup(top, NodePaths.parent(path));
        String name = NodePaths.name(path);
        // The name "." finds the parent, and must reach createGroup to be refused.
        return !name.equals(".") && parent.find(name).isPresent() ? parent.group(name) : parent.createGroup(name);
    }

    /** Copies {@code what} of a node, or else notes why that is left out. What is half copied cannot be, and is thrown. */
    public void attempt(Node node, String what, Runnable copying) {
        try {
            copying.run();
        } catch (Unreadable e) {
            if (e.halfCopied) {
                throw e;
            }
            report.leftOut(node, what, e.reason());
        } catch (UnsupportedFeatureException | MisuseException refusedByTarget) {
            report.leftOut(node, what + ": " + refusedByTarget.reason());
        }
    }

    /** Sets attributes that were read at {@code from}. */
    public void setAttributes(Node from, Map<String, Attribute> attributes, Node to) {
        attributes.forEach((name, value) -> attempt(from, "the attribute " + name, () -> to.setAttribute(name, value)));
    }

    /**
     * Adds the attributes and the children of a tree to a group.
     *
     * @param careful whether to read each dataset through first, so that none is left half copied
     * @throws Unreadable if a dataset fails half-way
     */
    public void write(MutableTree tree, Group to, boolean careful) {
        setAttributes(tree.origin, tree.attributes, to);
        tree.children.forEach((name, child) -> attempt(tree.origin, name, () -> {
            if (child.type == null) {
                write(child, obtainGroup(to, name), careful);
            } else if (child.type == DataType.STRING) {
                setAttributes(child.origin, child.attributes, copyStrings(child, to, name));
            } else {
                Dataset from = (Dataset) child.origin;
                boolean allCells = MeshGaps.isMeshComponent(tree, child)
                        && (child.derived == null || !child.derived.computed())
                        && MeshGaps.needsAllCells(from, to, share == null, report);
                copyArray(child, to, name, careful, allCells);
            }
        }));
        if (tree.afterChildren != null) {
            tree.afterChildren.run();
        }
    }

    /** Strings are copied whole or not at all, by every writer alike. */
    private Dataset copyStrings(MutableTree node, Group parent, String name) {
        Dataset from = (Dataset) node.origin;
        Attribute all = node.strings != null
                ? node.strings
                : Attribute.ofTextBytes(read(from::load).textBytes()).withShape(from.shape());
        List<byte[]> strings = all.textBytes();
        Dataset to = parent.createDataset(name, all);
        if (share == null || !share.getOrDefault(from.path(), List.of()).isEmpty()) {
            report.bytes += strings.stream().mapToLong(string -> string.length).sum();
        }
        return to;
    }

    /** Copies a dataset of numbers. Elements may be widened to float32, uint8 or uint64 on the way. */
    private void copyArray(MutableTree node, Group parent, String name, boolean careful, boolean allCells) {
        Dataset from = (Dataset) node.origin;
        DataType type = read(from::type);
        Box whole = from.box();
        List<Block> own = share == null ? null : share.get(from.path());
        List<Box> regions = allCells
                ? List.of(whole)
                : StoredRegions.merge(own != null ? own : read(from::blocks), PIECE_BYTES / type.size());
        MutableTree.Derived derived = node.derived;
        // Other writers declare the dataset too, so a failure to load a share can never just leave it out.
        boolean small = derived == null && share == null && whole.count() <= SMALL_BYTES / type.size();
        boolean narrows =
                node.narrowed && (!(small || careful || derived != null) || fitsFloat32(from, regions, derived));
        Deque<Values> loaded = new ArrayDeque<>();
        if (small) {
            SmallLoads.forEach(
                    from,
                    regions,
                    (box, values) -> loaded.add(read(values)),
                    box -> loaded.add(read(() -> from.load(box))));
        } else if (careful && !node.narrowed) {
            readThrough(from, regions, values -> {});
        }
        DataType wanted = narrows ? Narrowing.typeFor(requireNonNull(node.type)) : requireNonNull(node.type);
        DatasetOptions options = chooser.optionsFor(node, wanted, NodePaths.join(parent.path(), name));
        Dataset to = parent.createDataset(name, wanted, derived != null ? derived.shape() : whole.extent(), options);
        Narrowing narrowing = narrows ? new Narrowing() : null;
        BiConsumer<Box, Values> store = (box, values) -> {
            to.store(box, narrowing != null ? narrowing.round(values) : widened(values, wanted));
            meter(box, type);
        };
        if (derived != null) {
            report.bytes += to.box().count() * wanted.size();
            derived.filler().fill(store, allCells);
        } else {
            if (small) {
                regions.forEach(box -> store.accept(box, loaded.remove()));
            } else {
                SmallLoads.forEach(
                        from,
                        regions,
                        (box, values) -> store.accept(box, read(values, true)),
                        box -> copyLarge(from, to, box, store));
            }
            if (narrowing != null && !narrowing.fits()) {
                refuseNarrowed(from, narrowing);
            }
            regions.forEach(box -> report.bytes += box.count() * (narrows ? wanted : type).size());
        }
        setAttributes(
                node.origin, narrows ? Narrowing.withItsError(node.attributes, to, options) : node.attributes, to);
    }

    private boolean fitsFloat32(Dataset dataset, List<Box> regions, MutableTree.@Nullable Derived derived) {
        Narrowing trial = new Narrowing();
        if (derived != null && derived.computed()) {
            derived.filler().fill((box, values) -> trial.round(values), true);
        } else {
            readThrough(dataset, regions, trial::round);
        }
        if (!trial.fits()) {
            report.changed(dataset, trial.describeRange() + ", so it stays " + dataset.type());
        }
        return trial.fits();
    }

    /** One writer starts again, and carefully. Several cannot, and one's share may be small where another's is not. */
    private void refuseNarrowed(Dataset dataset, Narrowing narrowing) {
        if (share == null || narrowing.overflows()) {
            throw new Unreadable(
                    new UnsupportedFeatureException(
                                    narrowing.describeRange() + "; one process alone would keep its type")
                            .at(dataset.toString()),
                    true);
        }
        report.changed(dataset, "all values of a writer's share are too small for float32, and have lost digits");
    }

    private void meter(Box copied, DataType type) {
        if (report.meter != null) {
            report.meter.addBytes(copied.count() * type.size());
        }
    }

    private void copyLarge(Dataset from, Dataset to, Box region, BiConsumer<Box, Values> store) {
        if (to.type() == from.type()) {
            to.storeInPlace(region, (piece, buffer) -> {
                load(from, piece, buffer, true);
                meter(piece, from.type());
            });
            return;
        }
        for (Box piece : region.split(CONVERTED_BYTES / from.type().size())) {
            store.accept(piece, read(() -> from.load(piece), true));
        }
    }

    private static void load(Dataset from, Box piece, Object into, boolean halfCopied) {
        try {
            from.loadInto(piece, into);
        } catch (OpenPmdException e) {
            throw new Unreadable(e, halfCopied);
        }
    }

    private static Object widened(Values values, DataType wanted) {
        if (values.type() == wanted) {
            return values;
        }
        return switch (wanted) {
            case FLOAT32 -> values.toFloats();
            case UINT8 -> values.toBytes();
            default ->
                values.type().isFloat()
                        ? Arrays.stream(values.toDoubles())
                                .mapToLong(Math::round)
                                .toArray()
                        : values.toLongs();
        };
    }

    private static void readThrough(Dataset dataset, List<Box> regions, Consumer<Values> action) {
        Window window = new Window();
        SmallLoads.forEach(
                dataset,
                regions,
                (box, values) -> action.accept(read(values)),
                box -> box.split(Window.capacity(dataset.type()))
                        .forEach(piece ->
                                action.accept(Values.of(dataset.type(), read(() -> window.load(dataset, piece))))));
    }
}
