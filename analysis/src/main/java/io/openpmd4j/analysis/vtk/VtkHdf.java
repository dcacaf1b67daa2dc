package io.openpmd4j.analysis.vtk;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes a field or particles as a VTKHDF file, in SI units and in bounded memory. The time is the field data {@code
 * TimeValue}. It needs the HDF5 backend.
 *
 * <pre>{@code
 * VtkHdf.write(Field.of(iteration.mesh("B")), Timeline.seconds(iteration), Path.of("b.vtkhdf"));
 * }</pre>
 */
public final class VtkHdf {
    private VtkHdf() {}

    /**
     * Writes or replaces an image. The axes x, y and z go to their places, and others take those that are free. The
     * magnitude of a vector is written as the vector.
     */
    public static void write(Field field, double seconds, Path file) {
        ImageData image = new ImageData(field);
        write("ImageData", seconds, file, image::writeTo);
    }

    /**
     * Writes or replaces points at the particles' x, y and z, of which a missing one is zero.
     *
     * @param quantities may include {@code id}; none stands for the id, the other coordinates and the weight
     * @return the number of points
     */
    public static long write(Particles particles, List<String> quantities, double seconds, Path file) {
        PolyData points = new PolyData(particles, quantities);
        write("PolyData", seconds, file, points::writeTo);
        return points.count;
    }

    private static void write(String type, double seconds, Path file, Consumer<Group> body) {
        Options plain =
                Options.defaults().withBackend("hdf5").withPlainTree(true).withOverwrite(true);
        try (Series series = Series.create(file, plain)) {
            Group root = series.root().createGroup("VTKHDF");
            root.setAttribute("Version", Attribute.of(new long[] {2, 0}));
            root.setAttribute("Type", type);
            root.createGroup("PointData");
            // VTK takes a file of one step for one without time, so the time is plain data.
            root.createGroup("FieldData")
                    .createDataset("TimeValue", DataType.FLOAT64, 1)
                    .store(new double[] {seconds});
            body.accept(root);
        }
    }

    /** Returns a name that VTK takes and that no other array has. */
    static String freeName(Group root, String wanted) {
        String name = wanted.replaceAll("[/.\\p{Cc}]", "_");
        while (root.group("PointData").find(name).isPresent()) {
            name += "_";
        }
        return name;
    }

    static void putCount(Group group, String name, long count) {
        group.createDataset(name, DataType.INT64, 1).store(new long[] {count});
    }

    /** VTK has no place for a unit, but people look with other tools too. */
    static Dataset withUnit(Dataset dataset, String unit) {
        if (!unit.isEmpty()) {
            dataset.setAttribute("unit", unit);
        }
        return dataset;
    }
}
