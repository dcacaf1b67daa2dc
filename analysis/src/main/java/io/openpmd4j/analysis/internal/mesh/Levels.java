package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Finds the refinement levels of a mesh by their names, and the samples that they hold together. */
public final class Levels {
    private Levels() {}

    /** Returns a mesh and its finer levels. */
    public static List<Mesh> of(Iteration iteration, String mesh) {
        List<Mesh> levels = new ArrayList<>(List.of(iteration.mesh(mesh)));
        while (true) {
            String name = mesh.endsWith("_lev00")
                    ? mesh.substring(0, mesh.length() - 2) + String.format(Locale.ROOT, "%02d", levels.size())
                    : mesh + "_lvl" + levels.size();
            Optional<Mesh> finer = iteration.findMesh(name);
            if (finer.isEmpty()) {
                return List.copyOf(levels);
            }
            levels.add(finer.get());
        }
    }

    /** Returns a component of one or more levels; without a name, the magnitude of a vector. */
    public static Samples samplesOf(List<Mesh> levels, String component) {
        Mesh mesh = levels.get(0);
        Function<String, Samples> named = name -> levels.size() == 1
                ? MeshSamples.of(mesh, name)
                : new Overlay(levels.stream()
                        .map(level -> MeshSamples.of(level, name))
                        .toList());
        List<String> names = mesh.componentNames();
        return component.isEmpty() && !names.isEmpty() && !names.contains(component)
                ? new Magnitude(mesh, names.stream().map(named).toList())
                : named.apply(component);
    }
}
