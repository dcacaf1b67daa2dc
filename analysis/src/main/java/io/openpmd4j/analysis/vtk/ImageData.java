package io.openpmd4j.analysis.vtk;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.DatasetOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A field as VTK's image: arrays of the shape (z, y, x), with one more axis for a vector. They are transposed in
 * tiles that are near to cubes, each of which is one chunk.
 */
final class ImageData {
    private static final List<String> XYZ = List.of("x", "y", "z");
    private static final long TILE = 1 << 18;

    private final Field field;

    /** The axes, also sliced ones, by the place that they take: 0 for x to 2 for z. */
    private final Map<Integer, Axis> places = new HashMap<>();

    private final long[] lengths = {1, 1, 1};
    private final long[] tile;

    /** The places in the order of VTK's indices. Its reader needs the flat ones last, and has no axis for them in an array. */
    private final int[] order;

    ImageData(Field whole) {
        Field shown = whole;
        for (Axis axis : whole.axes()) {
            shown = axis.length() == 1 && shown.axes().size() > XYZ.size() ? shown.slice(axis.label(), 0) : shown;
        }
        field = shown.withNanGaps();
        if (field.axes().size() > XYZ.size() || field.axes().stream().anyMatch(axis -> axis.length() == 0)) {
            throw new MisuseException(whole + " is no image, which has samples along at most three axes");
        }
        List<Axis> others = new ArrayList<>();
        for (Axis axis : field.axes()) {
            requireEven(axis);
            if (XYZ.contains(axis.label())) {
                places.put(XYZ.indexOf(axis.label()), axis);
            } else {
                others.add(0, axis);
            }
        }
        // r takes the first free place, and of the rest the fastest does.
        others.sort((one, other) ->
                Boolean.compare(other.label().equals("r"), one.label().equals("r")));
        for (int place = 0; !others.isEmpty(); place++) {
            if (!places.containsKey(place)) {
                places.put(place, others.remove(0));
            }
        }
        field.slicedAxes().stream()
                .filter(axis -> XYZ.contains(axis.label()))
                .forEach(axis -> places.putIfAbsent(XYZ.indexOf(axis.label()), axis));
        places.forEach((place, axis) -> lengths[place] = axis.length());
        order = Stream.of(0, 1, 2)
                .sorted(Comparator.comparing(place -> lengths[place] == 1))
                .mapToInt(place -> place)
                .toArray();
        tile = lengths.clone();
        while ((double) tile[0] * tile[1] * tile[2] > TILE) {
            int longest = tile[2] >= Math.max(tile[0], tile[1]) ? 2 : tile[1] >= tile[0] ? 1 : 0;
            tile[longest] = (tile[longest] + 1) / 2;
        }
    }

    private void requireEven(Axis axis) {
        double cells = (axis.coordinate(axis.length() - 1) - axis.coordinate(0)) / axis.spacing();
        if (axis.length() > 1 && !(Math.abs(cells - (double) (axis.length() - 1)) < 0.01)) {
            throw new MisuseException(
                    field + " is no image, since its samples along " + axis.label() + " are not evenly spaced");
        }
    }

    void writeTo(Group root) {
        double[] origin = new double[3];
        double[] spacing = new double[3];
        double[] direction = new double[9];
        long[] extent = new long[6];
        for (int index = 0; index < order.length; index++) {
            int place = order[index];
            Axis axis = places.get(place);
            double step = axis == null || axis.spacing() == 0 ? 1 : axis.spacing();
            origin[place] = axis == null ? 0 : axis.coordinate(0);
            spacing[index] = Math.abs(step);
            direction[3 * place + index] = Math.signum(step);
            extent[2 * index + 1] = lengths[place] - 1;
        }
        root.setAttribute("WholeExtent", Attribute.of(extent));
        root.setAttribute("Origin", Attribute.of(origin));
        root.setAttribute("Spacing", Attribute.of(spacing));
        root.setAttribute("Direction", Attribute.of(direction));

        Map<String, Field> components = new LinkedHashMap<>();
        field.components().forEach(each -> components.put(each.name().replaceFirst(".*/", ""), each));
        boolean cylindrical = components.containsKey("r")
                && List.of("r", "t", "z").containsAll(components.keySet())
                && hasAxis(0)
                && hasAxis(1);
        if (!field.components().contains(field) && (cylindrical || XYZ.containsAll(components.keySet()))) {
            writeVector(root, components, cylindrical);
        } else {
            for (Field each : field.components()) {
                Dataset dataset = create(root, each.name(), 1);
                forEachTile(box -> dataset.store(inFile(box, 1), load(each, box)));
            }
        }
    }

    private boolean hasAxis(int place) {
        Axis axis = places.get(place);
        return axis != null && axis.label().equals(XYZ.get(place));
    }

    private void writeVector(Group root, Map<String, Field> components, boolean cylindrical) {
        Dataset dataset = create(root, field.name().replace("|", ""), 3);
        List<String> names = cylindrical ? List.of("r", "t", "z") : XYZ;
        forEachTile(box -> {
            double[] vectors = new double[3 * (int) box.count()];
            components.forEach((name, component) -> {
                double[] values = load(component, box);
                for (int i = 0, at = names.indexOf(name); i < values.length; i++, at += 3) {
                    vectors[at] = values[i];
                }
            });
            if (cylindrical) {
                turnToCartesian(vectors, box);
            }
            dataset.store(inFile(box, 3), vectors);
        });
    }

    private void turnToCartesian(double[] vectors, Box box) {
        Axis[] across = Stream.of(0, 1).map(places::get).toArray(Axis[]::new);
        for (int i = 0; i < box.count(); i++) {
            double x = across[0].coordinate(box.offset(0) + i % box.extent(0));
            double y = across[1].coordinate(box.offset(1) + i / box.extent(0) % box.extent(1));
            double radius = Math.hypot(x, y);
            double radial = vectors[3 * i];
            vectors[3 * i] = (radial * x - vectors[3 * i + 1] * y) / radius;
            vectors[3 * i + 1] = (radial * y + vectors[3 * i + 1] * x) / radius;
        }
    }

    private Dataset create(Group root, String name, int components) {
        DatasetOptions chunked = DatasetOptions.defaults()
                .withChunks(inFile(Box.whole(tile), components).extent());
        long[] shape = inFile(Box.whole(lengths), components).extent();
        return VtkHdf.withUnit(
                root.group("PointData").createDataset(VtkHdf.freeName(root, name), DataType.FLOAT64, shape, chunked),
                field.unit());
    }

    /** The boxes have the order x, y, z. */
    private void forEachTile(Consumer<Box> action) {
        for (long z = 0; z < lengths[2]; z += tile[2]) {
            for (long y = 0; y < lengths[1]; y += tile[1]) {
                for (long x = 0; x < lengths[0]; x += tile[0]) {
                    action.accept(Box.of(new long[] {x, y, z}, tile).intersection(Box.whole(lengths)));
                }
            }
        }
    }

    private Box inFile(Box box, int components) {
        int rank = (int)
                Math.max(1, Arrays.stream(lengths).filter(length -> length > 1).count());
        long[] offset = new long[components == 1 ? rank : rank + 1];
        long[] extent = new long[offset.length];
        Arrays.setAll(offset, axis -> axis < rank ? box.offset(order[rank - 1 - axis]) : 0);
        Arrays.setAll(extent, axis -> axis < rank ? box.extent(order[rank - 1 - axis]) : components);
        return Box.of(offset, extent);
    }

    /** Loads a tile, with x as its fastest axis. */
    private double[] load(Field component, Box box) {
        Field part = component;
        int[] pitches = new int[3];
        int pitch = (int) box.count();
        for (Axis axis : component.axes()) {
            for (Map.Entry<Integer, Axis> place : places.entrySet()) {
                if (place.getValue().label().equals(axis.label())) {
                    int at = place.getKey();
                    part = part.range(axis.label(), box.offset(at), box.extent(at));
                    pitch /= (int) box.extent(at);
                    pitches[at] = pitch;
                }
            }
        }
        double[] stored = part.load();
        double[] values = new double[stored.length];
        int next = 0;
        for (int z = 0; z < box.extent(2); z++) {
            for (int y = 0; y < box.extent(1); y++) {
                for (int x = 0; x < box.extent(0); x++) {
                    values[next++] = stored[x * pitches[0] + y * pitches[1] + z * pitches[2]];
                }
            }
        }
        return values;
    }
}
