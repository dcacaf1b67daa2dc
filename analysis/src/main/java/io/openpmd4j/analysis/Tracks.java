package io.openpmd4j.analysis;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Follows particles by their ids. It holds one array for each iteration, and makes a particle's history on demand. */
final class Tracks {
    private final Set<Long> ids;
    private final long[] sorted;
    private final List<String> quantities;

    /**
     * What one iteration has of the particles.
     *
     * @param values a row of all quantities for each of the sorted ids; NaN for a particle that is not there
     * @param repeated an id that occurs more than once
     */
    record Found(String place, List<String> units, double[] values, OptionalLong repeated) {}

    Tracks(long[] ids, String[] quantities) {
        this.ids = ImmutableSet.copyOf(Longs.asList(ids));
        this.quantities = List.of(quantities);
        sorted = Longs.toArray(this.ids);
        Arrays.sort(sorted);
    }

    Found find(Particles particles) {
        List<String> units = quantities.stream().map(particles::unit).toList();
        int width = quantities.size();
        double[] values =
                ResultArrays.doubles((long) sorted.length * width, particles.toString(), "track fewer particles");
        Arrays.fill(values, Double.NaN);
        BitSet seen = new BitSet();
        OptionalLong[] repeated = {OptionalLong.empty()};
        particles.withIds(sorted).forEachBatch(batch -> {
            long[] present = batch.ids();
            double[][] columns = quantities.stream().map(batch::values).toArray(double[][]::new);
            for (int i = 0; i < batch.size(); i++) {
                int row = Arrays.binarySearch(sorted, present[i]);
                if (seen.get(row)) {
                    repeated[0] = OptionalLong.of(present[i]);
                }
                seen.set(row);
                for (int column = 0; column < width; column++) {
                    values[row * width + column] = columns[column][i];
                }
            }
        });
        return new Found(particles.toString(), units, values, repeated[0]);
    }

    /** Takes the rows of the histories, of which at least one has a value. */
    Map<Long, History> histories(List<Reading<Found>> rows, List<Problem> problems) {
        List<Found> found = rows.stream().flatMap(row -> row.value().stream()).toList();
        for (Found each : found) {
            each.repeated().ifPresent(id -> {
                throw new DamagedDataException("the id " + Long.toUnsignedString(id) + " occurs more than once")
                        .at(each.place());
            });
        }
        History times = new History(rows, problems);
        List<String> units = found.get(0).units();
        return Collections.unmodifiableMap(Maps.asMap(ids, id -> {
            History track = new History(times);
            int start = Arrays.binarySearch(sorted, id) * quantities.size();
            for (int column = 0; column < quantities.size(); column++) {
                double[] values = track.declare(quantities.get(column), units.get(column));
                for (int row = 0; row < values.length; row++) {
                    Found here = rows.get(row).value().orElse(null);
                    values[row] = here == null ? Double.NaN : here.values()[start + column];
                }
            }
            return track;
        }));
    }
}
