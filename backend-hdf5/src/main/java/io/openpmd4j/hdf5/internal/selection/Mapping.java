package io.openpmd4j.hdf5.internal.selection;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says that some elements of a virtual dataset are those of a source. The n-th selected element of the one is the n-th of the
 * other, whatever the shapes.
 *
 * <p>An unlimited mapping has no end on one axis. Either its source may grow along with it, or it has a source for each block,
 * whose number stands for {@code %b} in the names.
 */
public final class Mapping {
    public static final String SAME_FILE = ".";

    private static final Pattern SPECIFIER = Pattern.compile("%[%b]");

    private final String file;
    private final String dataset;
    private final @Nullable List<Hyperslab> from;
    private final List<Hyperslab> to;

    /** @param from null for all of the source */
    Mapping(String file, String dataset, @Nullable List<Hyperslab> from, List<Hyperslab> to) {
        this.file = file;
        this.dataset = dataset;
        this.from = from;
        this.to = to;
        if (unlimitedAxis(from) >= 0 && unlimitedAxis(to) < 0) {
            throw new DamagedDataException("damaged HDF5 virtual dataset: an unlimited source has a limited place");
        }
    }

    /** The name as it is stored; {@link #block} fills it in. */
    public String file() {
        return file;
    }

    public String dataset() {
        return dataset;
    }

    /** Returns the axis of the virtual dataset on which this mapping has no end, or -1. */
    public int unlimitedAxis() {
        return unlimitedAxis(to);
    }

    public boolean hasSourceForEachBlock() {
        return unlimitedAxis(to) >= 0 && unlimitedAxis(from) < 0;
    }

    /** Returns the mapping of one block's source, or of the only one, with the names that it really has. */
    public Mapping block(long number) {
        List<Hyperslab> place = to;
        if (hasSourceForEachBlock()) {
            if (fill(file, 0).equals(fill(file, 1)) && fill(dataset, 0).equals(fill(dataset, 1))) {
                throw new DamagedDataException("damaged HDF5 virtual dataset: a limited source has an unlimited place");
            }
            Axis endless = to.get(0).axis(unlimitedAxis());
            long start = endless.withSize((number + 1) * endless.block()).at(number * endless.block());
            place = Selection.of(to.get(0).with(unlimitedAxis(), Axis.solid(start, endless.block())))
                    .parts();
        }
        return new Mapping(fill(file, number), fill(dataset, number), from, place);
    }

    /** Ends a mapping whose source grows where that source ends now. */
    public Mapping clippedTo(Box source) {
        Hyperslab growing = requireNonNull(from).get(0);
        if (growing.rank() != source.rank()) {
            throw misfit(source);
        }
        int axis = growing.unlimitedAxis();
        long size = growing.axis(axis).before(source.extent(axis));
        return new Mapping(file, dataset, clipped(growing, size), clipped(to.get(0), size));
    }

    /** Returns how many indices of its unlimited axis this mapping would fill in a virtual dataset of some shape. */
    public long reachIn(Box shape) {
        return to.get(0).axis(unlimitedAxis()).before(shape.extent(unlimitedAxis()));
    }

    /** Returns how many indices of an axis a limited mapping fills. */
    public long sizeOn(int axis) {
        return to.isEmpty() ? 0 : to.get(0).axis(axis).size();
    }

    /** Returns the place of a limited mapping in the virtual dataset. */
    public Selection place() {
        return new Selection(to);
    }

    /** Returns what a limited mapping takes from a source, after checking that the source has it. */
    public Selection selectionIn(Box source, Selection place) {
        Selection selection = from == null ? Selection.of(Hyperslab.of(source)) : new Selection(from);
        if (!selection.liesIn(source)) {
            throw misfit(source);
        }
        if (selection.count() != place.count()) {
            throw new DamagedDataException("it has the shape " + Arrays.toString(source.extent()) + " and gives "
                    + selection.count() + " elements, but " + place.count() + " are needed");
        }
        return selection;
    }

    /** Returns the number of parts in both selections. */
    public int parts() {
        return to.size() + (from == null ? 0 : from.size());
    }

    /** Names the source in a message. */
    @Override
    public String toString() {
        return dataset + (file.equals(SAME_FILE) ? "" : " in " + file);
    }

    private static DamagedDataException misfit(Box source) {
        return new DamagedDataException(
                "it has the shape " + Arrays.toString(source.extent()) + ", and lacks elements that are taken from it");
    }

    private static List<Hyperslab> clipped(Hyperslab endless, long size) {
        int axis = endless.unlimitedAxis();
        return Selection.of(endless.with(axis, endless.axis(axis).withSize(size)))
                .parts();
    }

    private static int unlimitedAxis(@Nullable List<Hyperslab> parts) {
        return parts == null || parts.isEmpty() ? -1 : parts.get(0).unlimitedAxis();
    }

    private static String fill(String name, long number) {
        return name.indexOf('%') < 0
                ? name
                : SPECIFIER.matcher(name).replaceAll(found -> found.group().equals("%%") ? "%" : Long.toString(number));
    }
}
