package io.openpmd4j.cli;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A plain tree that a test bends into shape, and then writes with none of the standard's checks or defaults. */
final class Sketch {
    static final String ITERATION = "data/7";
    static final String MESH = ITERATION + "/meshes/E";
    static final String SPECIES = ITERATION + "/particles/e";
    static final Attribute LENGTH = Attribute.of(UnitDimension.LENGTH.powers());

    private final TreeMap<String, Map<String, Attribute>> nodes = new TreeMap<>();
    private final Map<String, Attribute> arrays = new HashMap<>();

    /** Returns a valid series: the mesh E of 2 by 3 cells with a stored x and a constant y, and three particles. */
    static Sketch valid() {
        Sketch sketch = new Sketch()
                .set("", "openPMD", "1.1.0")
                .set("", "openPMDextension", Attribute.of(DataType.UINT32, 0))
                .set("", "basePath", "/data/%T/")
                .set("", "iterationEncoding", "groupBased")
                .set("", "iterationFormat", "/data/%T/")
                .set("", "meshesPath", "meshes/")
                .set("", "particlesPath", "particles/")
                .set(ITERATION, "time", 3.5)
                .set(ITERATION, "dt", 0.5)
                .set(ITERATION, "timeUnitSI", 1e-15)
                .record(MESH, Attribute.of(UnitDimension.ELECTRIC_FIELD.powers()))
                .set(MESH, "geometry", "cartesian")
                .set(MESH, "dataOrder", "C")
                .set(MESH, "axisLabels", Attribute.of(List.of("y", "x")))
                .set(MESH, "gridSpacing", list(0.5, 0.25))
                .set(MESH, "gridGlobalOffset", list(-1, -2))
                .set(MESH, "gridUnitSI", 1e-6)
                .component(MESH + "/x", list(1, 2, 3, 4, 5, 6).withShape(2, 3))
                .constant(MESH + "/y", 9, 2, 3)
                .set(MESH + "/x", "position", list(0, 0.5))
                .set(MESH + "/y", "position", list(0.5, 0));
        return sketch.record(SPECIES + "/position", LENGTH)
                .component(SPECIES + "/position/x", list(10, 20, 30))
                .record(SPECIES + "/positionOffset", LENGTH)
                .constant(SPECIES + "/positionOffset/x", 100, 3);
    }

    static Attribute list(double... values) {
        return Attribute.of(values);
    }

    Sketch group(String path) {
        if (!path.isEmpty()) {
            group(parent(path));
        }
        nodes.putIfAbsent(path, new LinkedHashMap<>());
        return this;
    }

    Sketch set(String path, String name, Attribute value) {
        requireNonNull(group(path).nodes.get(path)).put(name, value);
        return this;
    }

    Sketch set(String path, String name, String value) {
        return set(path, name, Attribute.of(value));
    }

    Sketch set(String path, String name, double value) {
        return set(path, name, Attribute.of(value));
    }

    Sketch unset(String path, String... names) {
        requireNonNull(nodes.get(path)).keySet().removeAll(List.of(names));
        return this;
    }

    /** Makes a node a dataset with the type, the shape and the elements of {@code values}. */
    Sketch array(String path, Attribute values) {
        arrays.put(path, values);
        return group(path);
    }

    Sketch record(String path, Attribute dimension) {
        return set(path, "unitDimension", dimension).set(path, "timeOffset", 0);
    }

    Sketch component(String path, Attribute values) {
        return array(path, values).set(path, "unitSI", 2);
    }

    Sketch constant(String path, double value, long... shape) {
        arrays.remove(path);
        return set(path, "value", value)
                .set(path, "shape", Attribute.of(DataType.UINT64, shape))
                .set(path, "unitSI", 2);
    }

    Sketch remove(String path) {
        nodes.keySet().removeIf(other -> isWithin(other, path));
        arrays.keySet().removeIf(other -> isWithin(other, path));
        return this;
    }

    /** Moves a node with all below it; it merges with a node that is at the target. */
    Sketch move(String from, String to) {
        Map<String, Map<String, Attribute>> oldNodes = new TreeMap<>(nodes);
        Map<String, Attribute> oldArrays = new HashMap<>(arrays);
        remove(from);
        oldNodes.forEach((path, attributes) -> {
            if (isWithin(path, from)) {
                String target = (to + "/" + path.substring(from.length()))
                        .replaceAll("/+", "/")
                        .replaceAll("^/|/$", "");
                requireNonNull(group(target).nodes.get(target)).putAll(attributes);
                if (oldArrays.containsKey(path)) {
                    arrays.put(target, oldArrays.get(path));
                }
            }
        });
        return this;
    }

    Path write(Path file) {
        try (Series series = Series.create(file, Options.defaults().withPlainTree(true))) {
            Map<String, Node> written = new HashMap<>(Map.of("", series.root()));
            List<Iteration> iterations = new ArrayList<>();
            for (String path : nodes.keySet()) {
                if (path.matches("data/[0-9]+")) {
                    Iteration iteration = series.createIteration(Long.parseLong(path.substring("data/".length())));
                    iterations.add(iteration);
                    written.put(path, iteration.group());
                }
            }
            nodes.forEach((path, attributes) -> {
                Node node = written.containsKey(path)
                        ? written.get(path)
                        : create((Group) requireNonNull(written.get(parent(path))), path);
                written.put(path, node);
                attributes.forEach(node::setAttribute);
            });
            iterations.forEach(Iteration::commit);
        }
        return file;
    }

    private Node create(Group parent, String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        Attribute values = arrays.get(path);
        if (values == null) {
            return parent.find(name).orElseGet(() -> parent.createGroup(name));
        }
        Dataset dataset = parent.createDataset(name, values.type(), values.shape());
        dataset.store(values.bytes());
        return dataset;
    }

    private static boolean isWithin(String path, String top) {
        return top.isEmpty() || path.equals(top) || path.startsWith(top + "/");
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
