package io.openpmd4j.cli.internal.output;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What {@code ls} shows of one iteration.
 *
 * @param name the group's name, which is the index unless the file names its iterations
 * @param seconds the time; NaN if it cannot be read
 */
public record Listing(long index, String name, double seconds, List<Entry> entries) {
    private static final String BOUND = "max error ";

    /**
     * One component.
     *
     * @param path as {@code dump} takes it
     * @param geometry the grid of a mesh; empty for particles
     */
    public record Entry(
            String path,
            DataType type,
            long[] shape,
            UnitDimension unit,
            double unitSI,
            String geometry,
            List<String> axes,
            Optional<Attribute> constant,
            double maxAbsoluteError,
            double maxRelativeError,
            Storage storage) {

        List<String> columns(boolean withSize) {
            String scale = unitSI == 1 ? "" : HumanFormat.number(unitSI) + " ";
            String grid = geometry.isEmpty() ? "" : geometry + " (" + String.join(", ", axes) + ") ";
            return List.of(
                    path,
                    type.toString(),
                    HumanFormat.shape(shape),
                    scale + unit,
                    withSize ? storage.bytes().map(HumanFormat::bytes).orElse("") : "",
                    storage.describe(),
                    grid + constant.map(value -> "constant " + value).orElse(bound()));
        }

        /** The absolute part is in SI, as it is given. */
        private String bound() {
            List<String> parts = new ArrayList<>();
            if (maxAbsoluteError > 0) {
                parts.add(HumanFormat.number(maxAbsoluteError * Math.abs(unitSI)));
            }
            if (maxRelativeError > 0) {
                parts.add(HumanFormat.number(100 * maxRelativeError) + "% of each value");
            }
            return parts.isEmpty() ? "" : BOUND + String.join(" + ", parts);
        }
    }

    /** Reads an iteration's metadata. What fails is noted in {@code problems}, and the rest is still listed. */
    public static Optional<Listing> of(Iteration iteration, Set<Problem> problems) {
        List<Entry> entries = new ArrayList<>();
        double[] seconds = {Double.NaN};
        boolean readable = attempt(iteration, problems, iteration::attributes);
        if (!readable) {
            return Optional.empty();
        }
        attempt(iteration, problems, () -> seconds[0] = Timeline.seconds(iteration));
        attempt(iteration, problems, () -> {
            for (Mesh mesh : iteration.meshes()) {
                addRecord("meshes/", mesh, entries, problems);
            }
        });
        attempt(iteration, problems, () -> {
            for (ParticleSpecies species : iteration.species()) {
                attempt(
                        species,
                        problems,
                        () -> species.records()
                                .forEach(record ->
                                        addRecord("particles/" + species.name() + "/", record, entries, problems)));
            }
        });
        return Optional.of(new Listing(iteration.index(), iteration.name(), seconds[0], entries));
    }

    /** Returns the index, with the name if that says more. */
    public String label() {
        return Long.toUnsignedString(index) + (name.matches("[0-9]*") ? "" : " (" + name + ")");
    }

    /** Returns the rows without the amounts of their bounds, which follow the range of each array. */
    public List<List<String>> outline() {
        return rows().stream()
                .map(row -> row.stream()
                        .map(cell ->
                                cell.contains(BOUND) ? cell.substring(0, cell.indexOf(BOUND) + BOUND.length()) : cell)
                        .toList())
                .toList();
    }

    /** Returns the rows without the stored sizes, which differ between iterations that are otherwise alike. */
    public List<List<String>> rows() {
        return rows(false);
    }

    public List<List<String>> rows(boolean withSizes) {
        return entries.stream().map(entry -> entry.columns(withSizes)).toList();
    }

    private static void addRecord(String parent, BaseRecord record, List<Entry> entries, Set<Problem> problems) {
        attempt(record, problems, () -> {
            UnitDimension unit = record.unitDimension();
            List<Grid> grid = new ArrayList<>();
            if (record instanceof Mesh mesh) {
                attempt(mesh, problems, () -> grid.add(mesh.grid()));
            }
            for (Component component : record.components()) {
                attempt(
                        component,
                        problems,
                        () -> entries.add(new Entry(
                                parent + record.name() + (component.name().isEmpty() ? "" : "/" + component.name()),
                                component.type(),
                                component.shape(),
                                unit,
                                component.unitSI(),
                                grid.isEmpty() ? "" : grid.get(0).geometry(),
                                grid.isEmpty() ? List.of() : grid.get(0).axisLabels(),
                                component.constant(),
                                component.maxAbsoluteError(),
                                component.maxRelativeError(),
                                new Storage(component))));
            }
        });
    }

    /** Runs a step, and returns whether it succeeded. */
    static boolean attempt(Node node, Set<Problem> problems, Runnable step) {
        try {
            step.run();
            return true;
        } catch (OpenPmdException e) {
            problems.add(Problem.error(e.place().isEmpty() ? node.toString() : e.place(), e.reason()));
            return false;
        }
    }
}
