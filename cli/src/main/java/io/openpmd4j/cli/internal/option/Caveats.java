package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.Problem;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Gathers what must be said beside the answers of a command: what they rest on, and which iterations are broken. */
public final class Caveats {
    private final Map<String, Particles> species = new LinkedHashMap<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    /** A history's threads add to these, so they are sorted. */
    private final Set<Problem> ofValues = new ConcurrentSkipListSet<>(Comparator.comparing(Problem::toString));

    private final Set<Problem> ofGrids = new ConcurrentSkipListSet<>(Comparator.comparing(Problem::toString));

    public Field watch(String path, Field field) {
        field.assumptions().forEach(text -> note(path, text));
        field.gridAssumptions().forEach(text -> ofGrids.add(Problem.warning(path, text)));
        if (field.unwrittenCount() > 0) {
            note(path, "some cells were never written, and count as missing");
        }
        return field;
    }

    /** Adds a warning, from any thread. */
    void note(String path, String text) {
        ofValues.add(Problem.warning(path, text));
    }

    /** For an answer that has no coordinates. */
    public void ignoreGrids() {
        ofGrids.clear();
    }

    /** Only the latest species of a name is kept, since a movie has one in each frame. */
    public Particles watch(ParticleSpecies stored) {
        String path = "particles/" + stored.name();
        Particles latest = species.get(path);
        if (latest != null && latest.species().equals(stored)) {
            return latest;
        }
        if (latest != null) {
            latest.assumptions().forEach(text -> problems.add(Problem.warning(path, text)));
        }
        Particles all = Particles.of(stored);
        species.put(path, all);
        return all;
    }

    public void add(Problem problem) {
        problems.add(problem);
    }

    History watch(History history) {
        problems.addAll(history.problems());
        return history;
    }

    /** For an answer that shows the time, or was chosen by it. */
    public void watchTime(Iteration iteration) {
        Timeline.assumptionOfTime(iteration)
                .ifPresent(text -> problems.add(Problem.warning(iteration.toString(), text)));
    }

    /** Returns some problems, and then those that were gathered and say something else. */
    public List<Problem> after(List<Problem> others) {
        Set<Problem> all = new LinkedHashSet<>(others);
        problems.stream()
                .filter(problem -> others.stream()
                        .noneMatch(other -> other.message().equals(problem.message())
                                && problem.path().startsWith(other.path())))
                .forEach(all::add);
        all.addAll(ofValues);
        all.addAll(ofGrids);
        species.forEach(
                (path, particles) -> particles.assumptions().forEach(text -> all.add(Problem.warning(path, text))));
        return List.copyOf(all);
    }
}
