package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Operation;
import io.openpmd4j.analysis.internal.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which moments make up {@link BeamStatistics} across one direction, and the pass over the particles that takes them. */
final class BeamPass {
    private static final List<String> SUMMARISED =
            List.of("x", "y", "z", "t", "px", "py", "pz", "ux", "uy", "uz", "gamma", "kineticEnergy");

    /** The sums of more bins outgrow the processor's cache, and are visited in their order. That changes no bit. */
    private static final int CACHED_BINS = 2048;

    final Quantities quantities;
    final Direction direction;

    /** These give the place in {@link Sums#moments}, by the name of a quantity or a plane. */
    final Map<String, Integer> summaries = new LinkedHashMap<>();

    final Map<String, Integer> phaseSpaces = new LinkedHashMap<>();
    final Map<String, Integer> traceSpaces = new LinkedHashMap<>();
    final Map<String, Integer> angles = new LinkedHashMap<>();

    private final List<Pair> pairs = new ArrayList<>();
    private final Column weight;
    private final @Nullable Column charge;

    /** All that must be finite for a particle to count. */
    private final List<Column> required;

    /** A quantity, or two. */
    private record Pair(Column a, @Nullable Column b) {
        Moments momentsOf(Batch batch, Weights weights) {
            return Moments.of(batch.values(a), b == null ? null : batch.values(b), weights);
        }
    }

    /** The sums over some particles. */
    static final class Sums {
        final Moments[] moments;
        long count;
        long notFinite;
        double weight;
        double charge;

        private Sums(int pairs) {
            moments = new Moments[pairs];
            Arrays.setAll(moments, pair -> new Moments());
        }

        private void merge(Sums other) {
            count += other.count;
            notFinite += other.notFinite;
            weight += other.weight;
            charge += other.charge;
            for (int i = 0; i < moments.length; i++) {
                moments[i].merge(other.moments[i]);
            }
        }
    }

    BeamPass(Quantities quantities, Direction direction) {
        this.quantities = quantities;
        this.direction = direction;
        BeamFrame frame = quantities.frame();
        List<String> coordinates = quantities.coordinates();
        List<String> headings =
                Direction.AXES.stream().map(axis -> frame.heading() + axis).toList();
        Stream.of(SUMMARISED, headings, coordinates)
                .flatMap(List::stream)
                .filter(name -> !name.startsWith("velocity/") && quantities.has(name))
                .forEach(name -> summaries.computeIfAbsent(name, unused -> newPair(quantities.get(name), null)));
        Direction.AXES.forEach(this::addPlane);
        weight = quantities.get("w");
        required = Stream.concat(Stream.of(weight), coordinates.stream().map(quantities::get))
                .toList();
        charge = quantities.has("charge") ? quantities.get("charge") : null;
    }

    private void addPlane(String plane) {
        BeamFrame frame = quantities.frame();
        boolean across = direction.planes().contains(plane);
        double[] axis = direction.turned(plane);
        Column position = frame.find("", axis).orElse(null);
        Column normalised =
                quantities.isMassless() ? null : frame.find("u", axis).orElse(null);
        if (position != null && normalised != null && (across || !plane.equals("z"))) {
            // The moments of a phase space include those of its position.
            Integer shared = direction.isOblique() ? null : summaries.get(plane);
            if (shared != null) {
                pairs.set(shared, new Pair(position, normalised));
            }
            phaseSpaces.put(plane, shared != null ? shared : newPair(position, normalised));
        }
        Column forward = frame.find(frame.heading(), direction.vector()).orElse(null);
        Column sideways = frame.find(frame.heading(), axis).orElse(null);
        if (across && position != null && sideways != null && forward != null) {
            traceSpaces.put(plane, newPair(position, sideways.over(forward, "")));
            angles.put(plane, newPair(sideways.with(forward, "rad", Operation.ANGLE), null));
        }
    }

    private Integer newPair(Column a, @Nullable Column b) {
        pairs.add(new Pair(a, b));
        return pairs.size() - 1;
    }

    Sums over(Selection selection) {
        Sums total = new Sums(pairs.size());
        selection.reduce(() -> new Sums(pairs.size()), this::add, total::merge);
        return total;
    }

    /** Returns the sums of each bin, and last those of the particles in no bin, which have only a count. */
    List<Sums> inBins(Selection selection, Bins bins) {
        List<Sums> totals = Stream.generate(() -> new Sums(pairs.size()))
                .limit(bins.count() + 1L)
                .toList();
        selection.reduce(() -> new Sums[totals.size()], (parts, batch) -> addToBins(parts, batch, bins), parts -> {
            for (int bin = 0; bin < parts.length; bin++) {
                Sums part = parts[bin];
                if (part != null) {
                    totals.get(bin).merge(part);
                }
            }
        });
        return totals;
    }

    private void add(Sums sums, Batch batch) {
        Weights weights = Weights.of(batch.values(weight), batch.size());
        Moments[] moments = new Moments[pairs.size()];
        // The moments show any value that is not finite, which saves testing each in the usual block.
        boolean finite = Double.isFinite(weights.absolute());
        for (int i = 0; finite && i < moments.length; i++) {
            moments[i] = pairs.get(i).momentsOf(batch, weights);
            finite = moments[i].areAllFinite();
        }
        if (!finite) {
            sums.notFinite += batch.size();
            required.forEach(column -> batch.retain(column, -Double.MAX_VALUE, Double.MAX_VALUE));
            sums.notFinite -= batch.size();
            weights = Weights.of(batch.values(weight), batch.size());
            for (int i = 0; i < moments.length; i++) {
                moments[i] = pairs.get(i).momentsOf(batch, weights);
            }
        }
        sums.count += batch.size();
        sums.weight += weights.total();
        sums.charge += charge == null ? 0 : weights.sumOf(batch.values(charge));
        for (int i = 0; i < moments.length; i++) {
            sums.moments[i].merge(moments[i]);
        }
    }

    /** Adds particle by particle, since a bin may get only one of a batch. A bin has no sums until it needs them. */
    private void addToBins(Sums[] parts, Batch batch, Bins bins) {
        int[] binOf = new int[batch.size()];
        bins.locate(batch.values(bins.quantity()), batch.size(), binOf, 0);
        double[][] checked = required.stream().map(batch::values).toArray(double[][]::new);
        double[] weights = batch.values(weight);
        double[] zeros = new double[batch.size()];
        double[] charges = charge == null ? zeros : batch.values(charge);
        double[][] first = new double[pairs.size()][];
        double[][] second = new double[pairs.size()][];
        for (int i = 0; i < first.length; i++) {
            Column b = pairs.get(i).b();
            first[i] = batch.values(pairs.get(i).a());
            second[i] = b == null ? zeros : batch.values(b);
        }
        int[] rows = binnedRows(binOf, bins.count());
        sumsIn(parts, bins.count()).count += batch.size() - rows.length;
        for (int row : rows) {
            Sums sums = sumsIn(parts, binOf[row]);
            if (!areFinite(checked, row)) {
                sums.notFinite++;
                continue;
            }
            sums.count++;
            sums.weight += weights[row];
            sums.charge += weights[row] * charges[row];
            for (int i = 0; i < first.length; i++) {
                sums.moments[i].add(first[i][row], second[i][row], weights[row]);
            }
        }
    }

    private Sums sumsIn(Sums[] parts, int bin) {
        if (parts[bin] == null) {
            parts[bin] = new Sums(pairs.size());
        }
        return parts[bin];
    }

    /** Returns the rows that lie in a bin. */
    private static int[] binnedRows(int[] binOf, int bins) {
        if (bins <= CACHED_BINS) {
            return IntStream.range(0, binOf.length)
                    .filter(row -> binOf[row] >= 0)
                    .toArray();
        }
        int[] starts = new int[bins + 1];
        for (int bin : binOf) {
            starts[bin + 1] += bin < 0 ? 0 : 1;
        }
        for (int bin = 0; bin < bins; bin++) {
            starts[bin + 1] += starts[bin];
        }
        int[] rows = new int[starts[bins]];
        for (int row = 0; row < binOf.length; row++) {
            if (binOf[row] >= 0) {
                rows[starts[binOf[row]]++] = row;
            }
        }
        return rows;
    }

    private static boolean areFinite(double[][] columns, int row) {
        for (double[] column : columns) {
            if (!Double.isFinite(column[row])) {
                return false;
            }
        }
        return true;
    }
}
