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
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Copies plain trees. What cannot be read, or is refused by the target, is left out and noted; the rest goes on. */
public final class TreeCopy {
    /** Up to this size a dataset is loaded whole before its copy is created. */
    private static final int SMALL_BYTES = 64 << 10;

    private static final int PIECE_BYTES = 8 << 20;

    private final ConversionReport findings;

    /** By a dataset's path, the blocks that this writer copies; null if it is the only one. */
    private final @Nullable Map<String, List<Block>> share;

    private long bytes;

    /** A failure of the source, as opposed to one of the target. */
    public static final class Unreadable extends RuntimeException {
        /** Whether a part of the failed dataset is in the target already. */
        private final boolean halfCopied;

        Unreadable(OpenPmdException reason, boolean halfCopied) {
            super(reason);
            this.halfCopied = halfCopied;
        }

        boolean isHalfCopied() {
            return halfCopied;
        }

        public OpenPmdException reason() {
            return (OpenPmdException) requireNonNull(getCause());
        }
    }

    public TreeCopy(ConversionReport findings) {
        this(findings, null);
    }

    public TreeCopy(ConversionReport findings, @Nullable Map<String, List<Block>> share) {
        this.findings = findings;
        this.share = share;
    }

    public static <T> T read(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (OpenPmdException e) {
            throw new Unreadable(e, false);
        }
    }

    public long bytes() {
        return bytes;
    }

    public void resetBytes(long value) {
        bytes = value;
    }

    public void copyAttributes(Node from, Node to, Predicate<String> wanted) {
        for (Map.Entry<String, Attribute> attribute : read(from::attributes).entrySet()) {
            if (wanted.test(attribute.getKey())) {
                setAttribute(from, to, attribute.getKey(), attribute.getValue());
            }
        }
    }

    public void setAttribute(Node from, Node to, String name, Attribute value) {
        try {
            to.setAttribute(name, value);
        } catch (UnsupportedFeatureException | MisuseException e) {
            findings.leftOut(
                    from.toString(),
                    "the attribute " + name + ": " + e.getMessage().replace(to + ": ", ""));
        }
    }

    /**
     * Copies the wanted nodes below a group.
     *
     * @param careful whether to read each dataset through first, so that none is left half copied
     * @throws Unreadable if the group cannot be listed, or a dataset fails half-way
     */
    public void copyChildren(Group from, Group to, Predicate<String> wanted, boolean careful) {
        for (String name : read(from::childNames)) {
            try {
                if (read(() -> wanted.test(NodePaths.join(from.path(), name)))) {
                    copyChild(read(() -> from.child(name)), to, wanted, careful);
                }
            } catch (Unreadable e) {
                if (e.halfCopied) {
                    throw e;
                }
                findings.leftOut(from, name, e.reason());
            } catch (UnsupportedFeatureException | MisuseException e) {
                findings.leftOut(from, name, e);
            }
        }
    }

    private void copyChild(Node child, Group parent, Predicate<String> wanted, boolean careful) {
        read(child::attributes);
        if (child instanceof Group group) {
            Group copy = parent.createGroup(group.name());
            copyAttributes(group, copy, name -> true);
            copyChildren(group, copy, wanted, careful);
        } else {
            copyDataset((Dataset) child, parent, careful);
        }
    }

    public void copyDataset(Dataset from, Group parent, boolean careful) {
        copyAttributes(from, copyValues(from, parent, from.name(), read(from::type), careful), name -> true);
    }

    /** Copies a dataset without its attributes. Elements may be widened to float32, uint8 or uint64 on the way. */
    Dataset copyValues(Dataset from, Group parent, String name, DataType wanted, boolean careful) {
        DataType type = read(from::type);
        Box whole = from.box();
        List<Block> own = share == null ? null : share.get(from.path());
        List<Box> regions = StoredRegions.merge(own != null ? own : read(from::blocks), PIECE_BYTES / type.size());
        // Other writers declare the dataset too, so a failure to load a share can never just leave it out.
        boolean small = share == null && whole.count() <= SMALL_BYTES / type.size();
        List<Values> loaded =
                small ? read(() -> regions.stream().map(from::load).toList()) : List.of();
        if (careful && !small) {
            readThrough(from, regions);
        }
        Dataset to = parent.createDataset(name, wanted, whole.extent());
        for (int i = 0; i < regions.size(); i++) {
            if (small) {
                to.store(regions.get(i), widened(loaded.get(i), wanted));
            } else if (wanted != type) {
                for (Box piece : regions.get(i).split(SMALL_BYTES)) {
                    to.store(piece, widened(loadHalfWay(from, piece), wanted));
                }
            } else {
                to.storeInPlace(regions.get(i), (piece, buffer) -> {
                    try {
                        from.loadInto(piece, buffer);
                    } catch (OpenPmdException e) {
                        throw new Unreadable(e, true);
                    }
                });
            }
            bytes += regions.get(i).count() * type.size();
        }
        return to;
    }

    private static Values loadHalfWay(Dataset from, Box piece) {
        try {
            return from.load(piece);
        } catch (OpenPmdException e) {
            throw new Unreadable(e, true);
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
        int pieceCount = (int)
                Math.min(dataset.box().count(), PIECE_BYTES / dataset.type().size());
        Values scratch = Values.allocate(dataset.type(), pieceCount);
        for (Box region : regions) {
            for (Box piece : region.split(pieceCount)) {
                read(() -> {
                    dataset.loadInto(piece, scratch);
                    return piece;
                });
            }
        }
    }
}
