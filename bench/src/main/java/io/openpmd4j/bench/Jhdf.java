package io.openpmd4j.bench;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import io.openpmd4j.Dataset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** jhdf with its defaults. It takes a field as nested arrays, which are made before the timer starts. */
final class Jhdf extends BulkRival {
    private final double[][][] field = new double[size.edge()][size.edge()][];
    private final double[] particles = Arrays.copyOf(values, size.particles());

    Jhdf() {
        int edge = size.edge();
        for (int row = 0; row < edge * edge; row++) {
            field[row / edge][row % edge] = Arrays.copyOfRange(values, row * edge, (row + 1) * edge);
        }
    }

    @Override
    public void write(Path path) {
        try (WritableHdfFile file = HdfFile.write(path)) {
            Map<String, WritableGroup> groups = new HashMap<>(Map.of("", file));
            for (long index = 0; index < size.iterations(); index++) {
                for (Dataset dataset : datasets) {
                    String name = "/data/" + index + "/" + dataset.path();
                    parentOf(name, groups).putDataset(lastPart(name), dataset.shape().length == 1 ? particles : field);
                }
            }
        }
    }

    @Override
    public double read(Path path) {
        double checksum = 0;
        try (HdfFile file = new HdfFile(path)) {
            for (long index = 0; index < size.iterations(); index++) {
                for (Dataset dataset : datasets) {
                    // A flat array saves it the nested ones of getData.
                    double[] loaded = (double[]) file.getDatasetByPath("/data/" + index + "/" + dataset.path())
                            .getDataFlat();
                    checksum += Checksum.of(loaded, loaded.length, 1);
                }
            }
        }
        return checksum;
    }

    private static WritableGroup parentOf(String name, Map<String, WritableGroup> groups) {
        String parent = name.substring(0, name.lastIndexOf('/'));
        WritableGroup group = groups.get(parent);
        if (group == null) {
            group = parentOf(parent, groups).putGroup(lastPart(parent));
            groups.put(parent, group);
        }
        return group;
    }

    private static String lastPart(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }
}
