package io.openpmd4j.internal.copy;

import io.openpmd4j.Coverage;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import java.util.stream.Stream;

/** Keeps the meaning of a mesh's cells that are not stored: some backends take them for missing, and others for zeros. */
final class MeshGaps {
    /** Zeros are spelled out up to this size, or up to {@link #MAX_GROWTH} times what is stored. */
    private static final long MAX_FILLED_BYTES = 64 << 20;

    private static final int MAX_GROWTH = 16;

    private MeshGaps() {}

    /** Returns whether a dataset, whose parent is given too, is a component of a mesh. */
    static boolean isMeshComponent(MutableTree parent, MutableTree dataset) {
        return Stream.of("gridSpacing", "axisLabels", "geometry", "position", "gridDataOrder")
                .anyMatch(name -> dataset.attributes.containsKey(name) || parent.attributes.containsKey(name));
    }

    /**
     * Returns whether all cells must be copied, stored or not, and notes a meaning that is lost.
     *
     * @param alone whether this is the only writer; several divide only the stored blocks between them
     */
    static boolean needsAllCells(Dataset from, Group target, boolean alone, ConversionReport report) {
        Box whole = from.box();
        Coverage data = TreeCopy.read(() -> Coverage.of(from));
        if (!Coverage.isKeptIn(target)) {
            if (!data.isComplete()) {
                report.changed(
                        from,
                        share(whole, data.count())
                                + " were never written, which only BP can record; in the output they are zeros");
            }
            return false;
        }
        if (!data.isComplete() || Coverage.isKeptIn(from)) {
            return false;
        }
        long stored = Coverage.of(
                        whole,
                        TreeCopy.read(from::blocks).stream().map(Block::box).toList())
                .count();
        if (stored == whole.count()) {
            return false;
        }
        if (alone && (whole.count() <= MAX_FILLED_BYTES / from.type().size() || whole.count() / MAX_GROWTH <= stored)) {
            return true;
        }
        report.changed(
                from,
                share(whole, stored)
                        + " are zeros that take no space, which BP cannot record; in the output they count as never written");
        return false;
    }

    private static String share(Box whole, long others) {
        return (whole.count() - others) + " of its " + whole.count() + " cells";
    }
}
