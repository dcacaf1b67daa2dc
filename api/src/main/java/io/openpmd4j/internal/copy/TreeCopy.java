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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes trees that were read from another series, and copies their arrays. What cannot be read, or is refused by the target, is left out and noted; the rest goes on. */
public final class TreeCopy {
    /** Up to this size a dataset is loaded whole before its copy is created. */
    private static final int SMALL_BYTES = SmallLoads.SMALL_BYTES;

    private static final int PIECE_BYTES = 8 << 20;

    private final ConversionReport report;

    /** By a dataset's path, the blocks that this writer copies; null if it is the only one. */
    private final @Nullable Map<String, List<Block>> share;

    private final ErrorBounds.Choice bounds;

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
        this(report, share, ErrorBounds.Choice.EXACT);
    }

    public TreeCopy(ConversionReport report, @Nullable Map<String, List<Block>> share, ErrorBounds.Choice bounds) {
        this.bounds = bounds;
        this.report = report;
        this.share = share;
    }

    public static <T> T read(Supplier<T> reading) {
        return read(reading, false);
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
            } else {
                Dataset from = (Dataset) child.origin;
                boolean allCells = MeshGaps.isMeshComponent(tree, child)
                        && MeshGaps.needsAllCells(from, to, share == null, report);
                Dataset copy = copyValues(from, to, name, child.type, careful, allCells);
                setAttributes(child.origin, child.attributes, copy);
            }
        }));
    }

    /** Copies a dataset without its attributes. Elements may be widened to float32, uint8 or uint64 on the way. */
    private Dataset copyValues(
            Dataset from, Group parent, String name, DataType wanted, boolean careful, boolean allCells) {
        DataType type = read(from::type);
        Box whole = from.box();
        List<Block> own = share == null ? null : share.get(from.path());
        List<Box> regions = allCells
                ? List.of(whole)
                : StoredRegions.merge(own != null ? own : read(from::blocks), PIECE_BYTES / type.size());
        // Other writers declare the dataset too, so a failure to load a share can never just leave it out.
        boolean small = share == null && whole.count() <= SMALL_BYTES / type.size();
        Deque<Values> loaded = new ArrayDeque<>();
        if (small) {
            SmallLoads.forEach(
                    from,
                    regions,
                    (box, values) -> loaded.add(read(values)),
                    box -> loaded.add(read(() -> from.load(box))));
        } else if (careful) {
            readThrough(from, regions);
        }
        DatasetOptions options =
                read(() -> bounds.optionsFor(List.of(from), wanted, NodePaths.join(parent.path(), name)));
        Dataset to = parent.createDataset(name, wanted, whole.extent(), options);
        if (small) {
            regions.forEach(box -> to.store(box, widened(loaded.remove(), wanted)));
        } else {
            SmallLoads.forEach(
                    from,
                    regions,
                    (box, values) -> to.store(box, widened(read(values, true), wanted)),
                    box -> copyLarge(from, to, box));
        }
        regions.forEach(box -> report.bytes += box.count() * type.size());
        return to;
    }

    private static void copyLarge(Dataset from, Dataset to, Box region) {
        if (to.type() == from.type()) {
            to.storeInPlace(region, (piece, buffer) -> load(from, piece, buffer, true));
            return;
        }
        for (Box piece : region.split(SMALL_BYTES)) {
            to.store(piece, widened(read(() -> from.load(piece), true), to.type()));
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

    private static void readThrough(Dataset dataset, List<Box> regions) {
        Window window = new Window();
        SmallLoads.forEach(
                dataset,
                regions,
                (box, values) -> read(values),
                box -> box.split(Window.capacity(dataset.type()))
                        .forEach(piece -> read(() -> window.load(dataset, piece))));
    }
}
