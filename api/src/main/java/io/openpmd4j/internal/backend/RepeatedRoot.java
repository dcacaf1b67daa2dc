package io.openpmd4j.internal.backend;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The root's datasets in a file-based series or a stream. Every file or step repeats them, so their values stay in memory, up to a limit. */
final class RepeatedRoot implements Limits {
    static final long MAX_BYTES = 16 << 20;

    private final Format format;
    private final Map<String, Long> declaredBytes = new HashMap<>();
    private final Map<DraftNode, Slab> values = new LinkedHashMap<>();
    private @Nullable Limits formatLimits;
    private boolean streamed;

    RepeatedRoot(Format format) {
        this.format = format;
    }

    /** For a stream that has these limits. */
    RepeatedRoot(Format format, Limits limits) {
        this(format);
        formatLimits = limits;
        streamed = true;
    }

    void keep(List<Piece> pieces) {
        for (Piece piece : pieces) {
            DatasetSpec spec = piece.dataset().spec();
            Slab whole = values.get(piece.dataset());
            if (whole == null || !whole.box().equals(spec.shape())) {
                Slab grown = Slab.of(
                        spec.shape(), Values.allocate(spec.type(), spec.shape().count()));
                if (whole != null) {
                    whole.copyTo(grown);
                }
                whole = grown;
                values.put(piece.dataset(), whole);
            }
            piece.data().copyTo(whole);
        }
    }

    void forget(Predicate<String> removed) {
        values.keySet().removeIf(dataset -> removed.test(dataset.path()));
        declaredBytes.keySet().removeIf(removed);
    }

    List<Piece> pieces() {
        List<Piece> pieces = new ArrayList<>(values.size());
        for (Map.Entry<DraftNode, Slab> dataset : values.entrySet()) {
            pieces.add(new Piece(dataset.getKey(), dataset.getValue()));
        }
        return pieces;
    }

    static UnsupportedFeatureException tooLarge() {
        return new UnsupportedFeatureException(
                "with one file per iteration, the datasets outside the iterations are limited to " + (MAX_BYTES >> 20)
                        + " MiB, since every file repeats them; use the group encoding");
    }

    @Override
    public void checkGroup(boolean inIteration, String path) {
        formatLimits().checkGroup(inIteration, path);
    }

    @Override
    public boolean compresses() {
        return formatLimits().compresses();
    }

    @Override
    public void checkSharedName(String name) {
        formatLimits().checkSharedName(name);
    }

    @Override
    public void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        formatLimits().checkDataset(inIteration, path, spec);
        if (!inIteration) {
            long bytes = spec.holdsStrings()
                    ? spec.byteCount()
                    : Math.min(spec.shape().count(), MAX_BYTES + 1)
                            * spec.type().size();
            long others =
                    declaredBytes.values().stream().mapToLong(Long::longValue).sum()
                            - declaredBytes.getOrDefault(path, 0L);
            if (others + bytes > MAX_BYTES) {
                throw streamed
                        ? new UnsupportedFeatureException(
                                "in a stream, the datasets outside the iterations are limited to " + (MAX_BYTES >> 20)
                                        + " MiB, since every step repeats them")
                        : tooLarge();
            }
            declaredBytes.put(path, bytes);
        }
    }

    @Override
    public void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        formatLimits().checkAttribute(inIteration, path, name, value);
    }

    /** Asked for late, so that a reader never loads the format's writing side. */
    private Limits formatLimits() {
        if (formatLimits == null) {
            formatLimits = format.limits(Encoding.FILE);
        }
        return formatLimits;
    }
}
