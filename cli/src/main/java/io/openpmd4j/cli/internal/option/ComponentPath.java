package io.openpmd4j.cli.internal.option;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what a path on the command line names. It says {@code meshes/} and {@code particles/}, whatever the file calls them,
 * or leaves them out. */
public final class ComponentPath {
    private ComponentPath() {}

    /** Returns the component at a path such as {@code meshes/E/x}, or else the plain dataset there. */
    public static Dataset resolve(Iteration iteration, String path) {
        List<String> typed = namesOf(path);
        String stored = String.join("/", typed);
        Node found = iteration.group().find(stored).orElse(null);
        if (found instanceof Dataset plain && plain.type() == DataType.STRING) {
            return plain;
        }
        List<String> names =
                found instanceof Dataset ? typed : completed(iteration, typed).orElse(typed);
        if (names.size() >= 2 && names.size() <= 3 && names.get(0).equals("meshes")) {
            return component(iteration.mesh(names.get(1)), names.subList(2, names.size()));
        }
        if (names.size() >= 3
                && names.size() <= 4
                && names.get(0).equals("particles")
                && !names.get(2).equals("particlePatches")) {
            return component(iteration.species(names.get(1)).record(names.get(2)), names.subList(3, names.size()));
        }
        // The file's own path, such as fields/E/x, must reach constants too.
        if (iteration.group().find(stored).isPresent()) {
            Optional<Component> component = Stream.concat(
                            iteration.meshes().stream(),
                            iteration.species().stream().flatMap(species -> species.records().stream()))
                    .filter(record -> (stored + "/").startsWith(record.path() + "/"))
                    .flatMap(record -> record.components().stream())
                    .filter(candidate -> candidate.path().equals(stored))
                    .findFirst();
            if (component.isPresent()) {
                return component.get();
            }
        }
        return iteration.group().dataset(stored);
    }

    static List<String> namesOf(String path) {
        return Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList();
    }

    static boolean isComplete(List<String> names) {
        return names.isEmpty() || List.of("meshes", "particles").contains(names.get(0));
    }

    /** Puts {@code meshes} or {@code particles} before a path such as {@code E/x}; nothing if the iteration has no such name. */
    static Optional<List<String>> completed(Iteration iteration, List<String> names) {
        if (isComplete(names)) {
            return Optional.of(names);
        }
        boolean mesh = iteration.findMesh(names.get(0)).isPresent();
        boolean species = iteration.findSpecies(names.get(0)).isPresent();
        if (mesh && species) {
            throw new MisuseException(
                            "'" + names.get(0) + "' is a mesh and a species; put meshes/ or particles/ before it")
                    .at(iteration.toString());
        }
        return mesh || species
                ? Optional.of(Stream.concat(Stream.of(mesh ? "meshes" : "particles"), names.stream())
                        .toList())
                : Optional.empty();
    }

    private static Component component(BaseRecord record, List<String> rest) {
        return record.component(rest.isEmpty() ? BaseRecord.SCALAR : rest.get(0));
    }
}
