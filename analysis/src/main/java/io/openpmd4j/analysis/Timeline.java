package io.openpmd4j.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Queries that run through all iterations of a series.
 *
 * <pre>{@code
 * Timeline timeline = Timeline.of(series);
 * Iteration late = timeline.nearest(2.5e-12);
 * History probe = timeline.probe("E", "z", Map.of("x", 0.0, "z", 40e-6));
 * }</pre>
 *
 * <p>An iteration that lacks the mesh or the species gives NaN. It is an error if all do.
 */
public final class Timeline {
    /** The most iterations that a thread takes at once. */
    private static final int TASK = 64;

    private final Series series;
    private final List<Iteration> iterations;

    private final boolean parallel;

    private Timeline(Series series, List<Iteration> iterations, boolean parallel) {
        this.series = series;
        this.iterations = iterations;
        this.parallel = parallel;
    }

    /** Returns the timeline of the iterations that a series has now. */
    public static Timeline of(Series series) {
        return new Timeline(series, series.iterations(), false);
    }

    /**
     * Returns a timeline that measures several iterations at once, on the series' threads. The results are the same, but
     * the functions given to {@link #ofMesh} and {@link #ofSpecies} must be thread-safe.
     */
    public Timeline inParallel() {
        return new Timeline(series, iterations, true);
    }

    /** Returns the time of an iteration in seconds. */
    public static double seconds(Iteration iteration) {
        return iteration.time() * iteration.timeUnitSI();
    }

    /** Returns the iteration whose time is nearest to this one; of two that are as near, the first. */
    public Iteration nearest(double seconds) {
        Iteration nearest = null;
        double least = Double.POSITIVE_INFINITY;
        for (Iteration iteration : iterations) {
            double distance = Math.abs(seconds(iteration) - seconds);
            if (distance < least) {
                least = distance;
                nearest = iteration;
            }
        }
        if (nearest == null) {
            throw new MisuseException(
                            "none of the " + iterations.size() + " iterations is near the time " + seconds + " s")
                    .at(series.toString());
        }
        return nearest;
    }

    /**
     * Returns a field at one point through time, as {@link Field#valueAt} gives it and under the field's name. The times
     * include the mesh's {@code timeOffset}.
     */
    public History probe(String mesh, String component, Map<String, Double> point) {
        return inParallel().ofMesh(mesh, stored -> {
            Field field = Field.of(stored, component);
            return List.of(new Figure(field.name(), field.valueAt(point), field.unit()));
        });
    }

    /** Returns figures of a mesh through time. The times include the mesh's {@code timeOffset}. */
    public History ofMesh(String name, Function<Mesh, List<Figure>> measure) {
        IntFunction<Row> rows = row -> {
            Iteration iteration = iterations.get(row);
            Optional<Mesh> mesh = iteration.findMesh(name);
            double time = (iteration.time() + mesh.map(Mesh::timeOffset).orElse(0.0)) * iteration.timeUnitSI();
            return new Row(row, time, mesh.map(found -> requireNonNullElse(measure.apply(found), List.of())));
        };
        return history(rows, () -> notFound("mesh", name, Iteration::meshes));
    }

    /** Returns figures of a species through time, such as those of {@code particles.statistics().figures()}. */
    public History ofSpecies(String name, Function<Particles, List<Figure>> measure) {
        IntFunction<Row> rows = row -> {
            Iteration iteration = iterations.get(row);
            return new Row(
                    row,
                    seconds(iteration),
                    iteration.findSpecies(name).map(Particles::of).map(measure));
        };
        return history(rows, () -> notFound("species", name, Iteration::species));
    }

    /**
     * Tracks particles by their ids, and returns the history of each in the order of {@code ids}. An id that occurs
     * twice in one iteration is an error.
     */
    public Map<Long, History> track(String species, long[] ids, String... quantities) {
        long[] indices = indices();
        double[] times = new double[indices.length];
        Map<Long, History> tracks = new LinkedHashMap<>();
        for (long id : ids) {
            tracks.put(id, new History(indices, times));
        }
        forEachSpecies(species, times, (particles, row) -> {
            for (String quantity : quantities) {
                String unit = particles.unit(quantity);
                tracks.values().forEach(track -> track.declare(quantity, unit));
            }
            Set<Long> seen = new HashSet<>();
            particles.withIds(ids).forEachBatch(batch -> {
                for (int i = 0; i < batch.size(); i++) {
                    long id = batch.ids()[i];
                    if (!seen.add(id)) {
                        throw new DamagedDataException("the id " + Long.toUnsignedString(id) + " occurs more than once")
                                .at(particles.toString());
                    }
                    History track = requireNonNull(tracks.get(id));
                    for (String quantity : quantities) {
                        track.put(row, new Figure(quantity, batch.values(quantity)[i], particles.unit(quantity)));
                    }
                }
            });
        });
        return Collections.unmodifiableMap(tracks);
    }

    /** The time of an iteration, and its figures if it has the mesh or the species. */
    private record Row(int index, double seconds, Optional<List<Figure>> figures) {}

    /** Measures all iterations. It is an error if none has figures. */
    private History history(IntFunction<Row> measure, Supplier<MisuseException> notFound) {
        double[] times = new double[iterations.size()];
        History history = new History(indices(), times);
        int threads = parallel ? series.root().threads() : 1;
        boolean[] found = {false};
        Consumer<Row> add = row -> {
            times[row.index()] = row.seconds();
            row.figures().orElse(List.of()).forEach(figure -> history.put(row.index(), figure));
            found[0] |= row.figures().isPresent();
        };
        // With fewer iterations than threads, these serve better inside each.
        if (threads == 1 || times.length < threads) {
            IntStream.range(0, times.length).mapToObj(measure).forEachOrdered(add);
        } else {
            int size = Math.max(1, Math.min(TASK, times.length / (8 * threads)));
            Function<Box, List<Row>> worker = rows -> IntStream.range((int) rows.offset(0), (int) rows.end(0))
                    .mapToObj(measure)
                    .toList();
            OrderedTasks.run(
                    threads, Box.whole(times.length).split(size).iterator(), () -> worker, rows -> rows.forEach(add));
        }
        if (!found[0]) {
            throw notFound.get();
        }
        return history;
    }

    /** Fills in the times, and visits the species with its row wherever it exists. */
    private void forEachSpecies(String name, double[] times, ObjIntConsumer<Particles> action) {
        boolean found = false;
        for (int row = 0; row < times.length; row++) {
            Iteration iteration = iterations.get(row);
            times[row] = seconds(iteration);
            Optional<Particles> particles = iteration.findSpecies(name).map(Particles::of);
            if (particles.isPresent()) {
                action.accept(particles.get(), row);
                found = true;
            }
        }
        if (!found) {
            throw notFound("species", name, Iteration::species);
        }
    }

    private long[] indices() {
        return iterations.stream().mapToLong(Iteration::index).toArray();
    }

    private MisuseException notFound(String kind, String name, Function<Iteration, List<? extends Node>> nodes) {
        String others = iterations.isEmpty()
                ? "there are no iterations"
                : "the last has "
                        + nodes.apply(iterations.get(iterations.size() - 1)).stream()
                                .map(Node::name)
                                .toList();
        return new MisuseException("no iteration has the " + kind + " '" + name + "'; " + others).at(series.toString());
    }

    /** Returns the series and its number of iterations. */
    @Override
    public String toString() {
        return "timeline of " + series + ", " + iterations.size()
                + (iterations.size() == 1 ? " iteration" : " iterations");
    }
}
