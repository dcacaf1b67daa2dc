package io.openpmd4j.bench;

import java.util.ArrayList;
import java.util.List;

/** The arrays of the bulk workloads, for a rival. */
abstract class BulkRival implements Rival {
    final Size size = Size.bulk();
    final double[] values = size.signal();

    /** The nine arrays of an iteration. */
    final List<Dataset> datasets = new ArrayList<>();

    BulkRival() {
        for (String axis : Size.AXES) {
            datasets.add(new Dataset("meshes/E/" + axis, new int[] {size.edge(), size.edge(), size.edge()}));
        }
        for (String record : Size.RECORDS) {
            for (String axis : Size.AXES) {
                datasets.add(new Dataset("particles/electrons/" + record + "/" + axis, new int[] {size.particles()}));
            }
        }
    }

    record Dataset(String path, int[] shape) {
        int length() {
            int length = 1;
            for (int extent : shape) {
                length *= extent;
            }
            return length;
        }
    }
}
