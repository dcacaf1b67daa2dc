package io.openpmd4j.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Lacking;
import io.openpmd4j.analysis.internal.Weights;
import io.openpmd4j.data.Box;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The positions, momenta and slopes of a species across a direction of propagation. */
final class BeamFrame {
    private static final int SAMPLED_RUNS = 64;
    private static final int RUN = 1024;

    private final Quantities quantities;

    /** Guarded by the quantities' monitor. */
    private @Nullable Direction sampled;

    BeamFrame(Quantities quantities) {
        this.quantities = quantities;
    }

    /** Returns the prefix of the quantities that point where a particle goes. Photons may have only a velocity. */
    String heading() {
        return Direction.AXES.stream().anyMatch(axis -> quantities.has("p" + axis)) ? "p" : "v";
    }

    /** Returns the direction that needs no search: the caller's, or that of a reference particle. */
    Optional<Direction> known() {
        return quantities
                .given
                .direction()
                .or(() -> quantities.isRelative() ? Optional.of(Direction.Z) : Optional.empty());
    }

    /** Returns the names of the slopes that are available without a look at the values. */
    List<String> slopes() {
        Direction direction = known().orElse(Direction.Z);
        return direction.planes().stream()
                .filter(plane -> find(heading(), direction.turned(plane)).isPresent()
                        && find(heading(), direction.vector()).isPresent())
                .map(plane -> plane + "p")
                .toList();
    }

    /** Returns a slope against the direction of the whole species, so that it does not depend on a selection. */
    Column slope(String plane) throws Lacking {
        Direction direction = known().orElseGet(this::sampled);
        Column slope = component(heading(), direction.turned(plane)).over(component(heading(), direction.vector()), "");
        return known().isPresent() || direction.equals(Direction.Z)
                ? slope
                : slope.assuming("the species goes along " + direction + ", and slopes are taken against that");
    }

    Optional<Column> find(String prefix, double[] vector) {
        try {
            return Optional.of(component(prefix, vector));
        } catch (Lacking e) {
            return Optional.empty();
        }
    }

    /** Returns the part along a unit vector of the quantities whose names are a prefix and an axis. */
    Column component(String prefix, double[] vector) throws Lacking {
        Column sum = null;
        for (int axis = 0; axis < vector.length; axis++) {
            if (vector[axis] != 0) {
                Column whole = quantities.column(prefix + Direction.AXES.get(axis));
                Column part = vector[axis] == 1 ? whole : whole.scaled(vector[axis], whole.unit());
                sum = sum == null ? part : sum.plus(part);
            }
        }
        return requireNonNull(sum);
    }

    /** Looks at runs that are spread evenly over the species, which for a small one are all of it. */
    private Direction sampled() {
        if (sampled == null) {
            Map<String, Moments> moments = new LinkedHashMap<>();
            String prefix = heading();
            long count = quantities.species.count();
            long step = Math.max(RUN, count / SAMPLED_RUNS);
            Batch batch = new Batch(quantities, RUN, RUN);
            for (long first = 0; first < count; first += step) {
                List<Box> run = List.of(Box.of(first, Math.min(RUN, count - first)));
                batch.moveTo(run, run);
                Weights weights = Weights.of(batch.values("w"), batch.size());
                for (String axis : Direction.AXES) {
                    if (quantities.has(prefix + axis)) {
                        moments.computeIfAbsent(axis, unused -> new Moments())
                                .merge(Moments.of(batch.values(prefix + axis), null, weights));
                    }
                }
            }
            sampled = Direction.find(Maps.transformValues(moments, Moments::summary))
                    .orElse(Direction.Z);
        }
        return sampled;
    }
}
