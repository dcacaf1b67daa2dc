package io.openpmd4j.analysis.vtk;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.analysis.Batch;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.DatasetOptions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Particles as VTK's points, each with a cell of its own, without which ParaView would show nothing. */
final class PolyData {
    private static final List<String> XYZ = List.of("x", "y", "z");
    private static final List<String> CELLS = List.of("Vertices", "Lines", "Polygons", "Strips");
    private static final String ID = "id";
    private static final int CHUNK = 1 << 16;

    private final Particles particles;
    private final List<String> axes;
    private final Map<String, String> units = new LinkedHashMap<>();
    private final DataType idType;
    final long count;

    PolyData(Particles particles, List<String> quantities) {
        this.particles = particles;
        axes = XYZ.stream().filter(particles.coordinates()::contains).toList();
        if (axes.isEmpty()) {
            throw new MisuseException("points need a position x, y or z").at(particles.toString());
        }
        Stream<String> names = !quantities.isEmpty()
                ? quantities.stream()
                : Stream.of(
                                particles.species().findRecord(ID).map(Node::name).stream(),
                                particles.coordinates().stream().filter(name -> !XYZ.contains(name)),
                                Stream.of("w"))
                        .flatMap(each -> each);
        names.forEach(name -> units.put(name, name.equals(ID) ? "" : particles.unit(name)));
        boolean unsigned = units.containsKey(ID)
                && particles.species().record(ID).scalar().type().isUnsigned();
        idType = unsigned ? DataType.UINT64 : DataType.INT64;
        count = particles.count();
    }

    void writeTo(Group root) {
        VtkHdf.putCount(root, "NumberOfPoints", count);
        for (String kind : CELLS) {
            Group cells = root.createGroup(kind);
            long size = kind.equals(CELLS.get(0)) ? count : 0;
            VtkHdf.putCount(cells, "NumberOfCells", size);
            VtkHdf.putCount(cells, "NumberOfConnectivityIds", size);
            countUp(create(cells, "Offsets", DataType.INT64, size + 1));
            countUp(create(cells, "Connectivity", DataType.INT64, size));
        }
        Dataset points =
                VtkHdf.withUnit(create(root, "Points", DataType.FLOAT64, count, 3), particles.unit(axes.get(0)));
        Map<String, Dataset> arrays = new LinkedHashMap<>();
        units.forEach((name, unit) -> {
            DataType type = name.equals(ID) ? idType : DataType.FLOAT64;
            arrays.put(
                    name,
                    VtkHdf.withUnit(create(root.group("PointData"), VtkHdf.freeName(root, name), type, count), unit));
        });
        long[] done = {0};
        particles.forEachBatch(batch -> {
            int size = batch.size();
            points.store(points.box().withRange(0, done[0], size), positions(batch));
            arrays.forEach((name, array) -> array.store(
                    Box.of(done[0], size),
                    name.equals(ID)
                            ? (Object) Arrays.copyOf(batch.ids(), size)
                            : Arrays.copyOf(batch.values(name), size)));
            done[0] += size;
        });
    }

    private double[] positions(Batch batch) {
        double[] triples = new double[3 * batch.size()];
        for (String axis : axes) {
            double[] values = batch.values(axis);
            for (int i = 0, at = XYZ.indexOf(axis); i < batch.size(); i++, at += 3) {
                triples[at] = values[i];
            }
        }
        return triples;
    }

    private static Dataset create(Group group, String name, DataType type, long... shape) {
        long[] chunk = shape.clone();
        chunk[0] = CHUNK;
        return shape[0] <= CHUNK
                ? group.createDataset(name, type, shape)
                : group.createDataset(
                        name, type, shape, DatasetOptions.defaults().withChunks(chunk));
    }

    private static void countUp(Dataset dataset) {
        for (long first = 0; first < dataset.box().count(); first += CHUNK) {
            long end = Math.min(dataset.box().count(), first + CHUNK);
            dataset.store(
                    Box.of(first, end - first), LongStream.range(first, end).toArray());
        }
    }
}
