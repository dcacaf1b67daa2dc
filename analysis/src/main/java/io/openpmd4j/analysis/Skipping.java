package io.openpmd4j.analysis;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Column.Bounds;
import io.openpmd4j.analysis.internal.RangeFilter;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Patch;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * Finds the runs of particles that cannot pass a filter, from the extremes of stored blocks and from patches.
 *
 * <p>Only extremes that this library took are certain. Patches never are: PIConGPU's can lag behind a moving window, or
 * be in cells with a unit of one metre. Even a caller who trusts them has them used only if they cover every particle
 * once, are proper boxes, and hold the particles that are drawn as samples.
 */
final class Skipping {
    private static final int SAMPLED_PATCHES = 8;
    /** Covers patches and positions that were rounded to float32. */
    private static final double ROUNDING = 1e-6;

    /** The bounds that may rule particles out. */
    enum Trust {
        NONE,
        CERTAIN,
        STATED
    }

    private Skipping() {}

    /** Returns the runs of particles in a window that may pass all filters. */
    static List<Box> candidates(Quantities quantities, Box window, List<RangeFilter> filters, Trust trust) {
        if (filters.isEmpty() || trust == Trust.NONE) {
            return window.count() == 0 ? List.of() : List.of(window);
        }
        RangeSet<Long> candidates = TreeRangeSet.create();
        candidates.add(Range.closedOpen(window.offset(0), window.end(0)));
        for (RangeFilter filter : filters) {
            Column column = quantities.get(filter.quantity());
            NavigableMap<Long, Bounds> runs = column.bounds(trust == Trust.STATED);
            for (Map.Entry<Long, Bounds> run : runs.entrySet()) {
                if (filter.excludes(run.getValue())) {
                    Long end = runs.higherKey(run.getKey());
                    candidates.remove(Range.closedOpen(run.getKey(), end == null ? Long.MAX_VALUE : end));
                }
            }
            for (Patch patch : trust == Trust.STATED ? excludedPatches(quantities, filter) : List.<Patch>of()) {
                candidates.remove(Range.closedOpen(patch.first(), patch.first() + patch.count()));
            }
        }
        return candidates.asRanges().stream()
                .map(run -> Box.of(run.lowerEndpoint(), run.upperEndpoint() - run.lowerEndpoint()))
                .toList();
    }

    private static List<Patch> excludedPatches(Quantities quantities, RangeFilter filter) {
        String axis = filter.quantity().substring(filter.quantity().indexOf('/') + 1);
        Column column = quantities.get(filter.quantity());
        if (!quantities.has("position/" + axis)
                || !quantities.get("position/" + axis).equals(column)) {
            return List.of();
        }
        List<Patch> patches = coveringPatches(quantities.species);
        if (!patches.stream().allMatch(patch -> isProper(patch, axis))) {
            return List.of();
        }
        List<Patch> excluded = patches.stream()
                .filter(patch -> filter.excludes(bounds(patch, axis)))
                .toList();
        Batch sample = new Batch(quantities, 1, 1);
        int samples = Math.min(SAMPLED_PATCHES, excluded.size());
        for (int i = 0; i < samples; i++) {
            Patch patch = excluded.get((int) ((long) i * (excluded.size() - 1) / Math.max(1, samples - 1)));
            Bounds stated = bounds(patch, axis);
            for (long index : new long[] {patch.first(), patch.first() + patch.count() - 1}) {
                List<Box> one = List.of(Box.of(index, 1));
                sample.moveTo(one, one);
                double position = sample.values(column)[0];
                if (position < stated.minimum() || position > stated.maximum()) {
                    return List.of();
                }
            }
        }
        return excluded;
    }

    /** Returns the patches that hold particles, if each particle is in exactly one; otherwise none. */
    private static List<Patch> coveringPatches(ParticleSpecies species) {
        List<Patch> patches;
        try {
            patches = species.patches().stream()
                    .filter(patch -> patch.count() > 0)
                    .sorted(Comparator.comparingLong(Patch::first))
                    .toList();
        } catch (DamagedDataException | MisuseException e) {
            // The particles themselves still give the answer.
            return List.of();
        }
        long count = species.count();
        long end = 0;
        for (Patch patch : patches) {
            if (patch.first() != end || patch.count() > count - end) {
                return List.of();
            }
            end += patch.count();
        }
        return end == count ? patches : List.of();
    }

    private static boolean isProper(Patch patch, String axis) {
        double extent = patch.extent().getOrDefault(axis, Double.NaN);
        return extent > 0 && Double.isFinite(patch.offset().getOrDefault(axis, Double.NaN) + extent);
    }

    private static Bounds bounds(Patch patch, String axis) {
        double low = patch.offset().getOrDefault(axis, Double.NaN);
        double high = low + patch.extent().getOrDefault(axis, Double.NaN);
        double margin = ROUNDING * Math.max(Math.abs(low), Math.abs(high));
        return new Bounds(low - margin, high + margin);
    }
}
