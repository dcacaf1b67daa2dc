package io.openpmd4j.analysis;

import static java.util.Objects.requireNonNullElse;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Queries that run through all iterations of a series.
 *
 * <pre>{@code
 * Timeline timeline = Timeline.of(series);
 * Iteration late = timeline.nearest(2.5e-12);
 * History probe = timeline.probe("E", "z", Map.of("x", 0.0, "z", 40e-6));
 * }</pre>
 *
 * <p>An iteration that lacks the mesh or the species gives NaN. It is an error if all do. A broken one stops
 * nothing, and is among the {@link History#problems}. Iterations with names go by their time.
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

    /** Returns a timeline of only those iterations whose index passes a test. */
    public Timeline only(LongPredicate index) {
        return new Timeline(
                series,
                iterations.stream()
                        .filter(iteration -> index.test(iteration.index()))
                        .toList(),
                parallel);
    }

    /** Returns the iterations, in the order of their indices. */
    public List<Iteration> iterations() {
        return iterations;
    }

    /** Returns the time of an iteration in seconds. One that states none has the mean time of its particles, or else 0. */
    public static double seconds(Iteration iteration) {
        return IterationTime.of(iteration).seconds();
    }

    /** Returns the name of an iteration that has more than a number. */
    public static Optional<String> nameOf(Iteration iteration) {
        return IterationTime.nameOf(iteration);
    }

    /** Returns what {@link #seconds} rests on, unless the iteration states its time and the unit of that. */
    public static Optional<String> assumptionOfTime(Iteration iteration) {
        return Optional.of(IterationTime.of(iteration).assumption()).filter(text -> !text.isEmpty());
    }

    /**
     * Returns the iteration whose time is nearest to this one; of two that are as near, the first. One whose time cannot be
     * read is passed over.
     */
    public Iteration nearest(double seconds) {
        Iteration nearest = null;
        double least = Double.POSITIVE_INFINITY;
        for (Iteration iteration : iterations) {
            double distance = Math.abs(Reading.of(iteration, series.toString(), (unused, notes) -> Optional.empty())
                            .seconds()
                    - seconds);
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
        return ofMeshIn(name, (iteration, mesh) -> measure.apply(mesh));
    }

    /** As {@link #ofMesh}, for a mesh and its finer levels as {@link Field#levels} gives them. */
    public History ofLevels(String name, Function<List<Mesh>, List<Figure>> measure) {
        return ofMeshIn(name, (iteration, mesh) -> measure.apply(Field.levels(iteration, name)));
    }

    /** Returns figures of whole iterations through time, such as those of {@link FieldEnergy#of}. */
    public History ofIterations(Function<Iteration, List<Figure>> measure) {
        return history(read(
                parallel,
                (iteration, notes) -> Optional.of(measure.apply(iteration)),
                () -> new MisuseException("there are no iterations").at(series.toString())));
    }

    private History ofMeshIn(String name, BiFunction<Iteration, Mesh, List<Figure>> measure) {
        return history(read(
                parallel,
                (iteration, notes) -> iteration.findMesh(name).map(mesh -> {
                    notes.timeOffset = mesh.timeOffset();
                    return requireNonNullElse(measure.apply(iteration, mesh), List.of());
                }),
                () -> notFound("mesh", name, Iteration::meshes)));
    }

    /** Returns figures of a species through time, such as those of {@code particles.statistics().figures()}. */
    public History ofSpecies(String name, Function<Particles, List<Figure>> measure) {
        return history(readSpecies(name, parallel, measure));
    }

    /**
     * Tracks particles by their ids, and returns the history of each in the order of {@code ids}. An id that occurs
     * twice in one iteration is an error.
     */
    public Map<Long, History> track(String species, long[] ids, String... quantities) {
        return track(species, UnaryOperator.identity(), ids, quantities);
    }

    /** Tracks particles that a function has prepared in each iteration, such as by {@link Particles#withMass}. */
    public Map<Long, History> track(
            String species, UnaryOperator<Particles> prepare, long[] ids, String... quantities) {
        Tracks tracks = new Tracks(ids, quantities);
        List<Reading<Tracks.Found>> readings =
                readSpecies(species, false, stored -> tracks.find(prepare.apply(stored)));
        return tracks.histories(rowsOf(readings), problemsOf(readings));
    }

    /** Measures all iterations. It is an error if none gives a value. */
    private <T> List<Reading<T>> read(
            boolean together, Reading.Measure<T> measure, Supplier<MisuseException> notFound) {
        int count = iterations.size();
        int threads = together ? series.root().threads() : 1;
        String place = series.toString();
        List<Reading<T>> readings = new ArrayList<>(count);
        Function<Box, List<Reading<T>>> worker =
                rows -> iterations.subList((int) rows.offset(0), (int) rows.end(0)).stream()
                        .map(iteration -> Reading.of(iteration, place, measure))
                        .toList();
        // With fewer iterations than threads, these serve better inside each.
        if (threads == 1 || count < threads) {
            readings.addAll(worker.apply(Box.whole(count)));
        } else {
            int size = Math.max(1, Math.min(TASK, count / (8 * threads)));
            OrderedTasks.run(threads, Box.whole(count).split(size).iterator(), () -> worker, readings::addAll);
        }
        if (readings.stream().allMatch(reading -> reading.value().isEmpty())) {
            throw readings.stream()
                    .flatMap(reading -> reading.failure().stream())
                    .findFirst()
                    .orElseGet(notFound);
        }
        return readings;
    }

    /** Fills in the times, and visits the species with its row wherever it exists. */
    private <T> List<Reading<T>> readSpecies(String name, boolean together, Function<Particles, T> measure) {
        return read(
                together,
                (iteration, notes) -> iteration
                        .findSpecies(name)
                        .map(Particles::of)
                        .map(particles -> {
                            T value = measure.apply(particles);
                            particles
                                    .assumptions()
                                    .forEach(text -> notes.problems.add(Problem.warning("particles/" + name, text)));
                            return value;
                        }),
                () -> notFound("species", name, Iteration::species));
    }

    private static History history(List<Reading<List<Figure>>> readings) {
        List<Reading<List<Figure>>> rows = rowsOf(readings);
        History history = new History(rows, problemsOf(readings));
        for (int row = 0; row < rows.size(); row++) {
            for (Figure figure : rows.get(row).value().orElse(List.of())) {
                history.put(row, figure);
            }
        }
        return history;
    }

    /** The indices of named iterations follow the alphabet, and so mean nothing. */
    private static <T> List<Reading<T>> rowsOf(List<Reading<T>> readings) {
        Stream<Reading<T>> rows =
                readings.stream().filter(reading -> reading.failure().isEmpty() || !Double.isNaN(reading.seconds()));
        return (readings.stream().anyMatch(reading -> !reading.name().isEmpty())
                        ? rows.sorted(Comparator.comparingDouble(Reading::seconds))
                        : rows)
                .toList();
    }

    private static List<Problem> problemsOf(List<? extends Reading<?>> readings) {
        return readings.stream()
                .flatMap(reading -> reading.problems().stream())
                .distinct()
                .toList();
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
