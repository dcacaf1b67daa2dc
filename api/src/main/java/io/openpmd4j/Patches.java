package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.DatasetOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Stores and loads the records under a species' {@code particlePatches}. */
final class Patches {

    /** Constants and unwritten chunks let a few bytes declare any number of patches. */
    private static final long MAX_NUMBERS = MemoryBudget.heapShare(256);

    private Patches() {}

    static void store(ParticleSpecies species, List<Patch> patches) {
        ScopeHandle tree = species.tree;
        if (patches.isEmpty()) {
            return;
        }
        Set<String> axes = patches.get(0).offset().keySet();
        for (Patch patch : patches) {
            if (!patch.offset().keySet().equals(axes) || axes.isEmpty()) {
                throw tree.misuse(
                        species.path,
                        "all patches must name the position's axes, but they name " + axes + " and "
                                + patch.offset().keySet());
            }
        }
        synchronized (tree.series.handler) {
            tree.unchecked = true;
            String folder = tree.changes().createGroup(species.path, RecordFinder.PATCHES);
            storeCounts(newRecord(species, folder, PatchLayout.COUNT, UnitDimension.NONE), patches, Patch::count);
            storeCounts(newRecord(species, folder, PatchLayout.START, UnitDimension.NONE), patches, Patch::first);
            storeCorner(newRecord(species, folder, PatchLayout.OFFSET, UnitDimension.LENGTH), patches, Patch::offset);
            storeCorner(newRecord(species, folder, PatchLayout.EXTENT, UnitDimension.LENGTH), patches, Patch::extent);
            species.patchesEnd = patches.stream()
                    .mapToLong(patch -> patch.first() + patch.count())
                    .max()
                    .orElseThrow();
        }
    }

    static List<Patch> load(ParticleSpecies species) {
        String folder = NodePaths.join(species.path, RecordFinder.PATCHES);
        List<String> names = species.tree.query(
                folder, view -> view.kind(folder) == Tree.Kind.GROUP ? view.childNames(folder) : List.<String>of());
        if (names.isEmpty()) {
            return List.of();
        }
        if (!names.containsAll(PatchLayout.RANGE)) {
            throw damaged(species, "they have only " + names);
        }
        Component count = record(species, folder, PatchLayout.COUNT).scalar();
        Component first = record(species, folder, PatchLayout.START).scalar();
        boolean bounded = names.containsAll(PatchLayout.BOUNDS);
        int numbersEach = 2;
        for (String corner : bounded ? PatchLayout.BOUNDS : List.<String>of()) {
            numbersEach += record(species, folder, corner).componentNames().size();
        }
        long declared = Math.max(count.box().count(), first.box().count());
        if (declared > MAX_NUMBERS / numbersEach) {
            throw new UnsupportedFeatureException(
                            "it has " + declared + " patches; this heap allows " + MAX_NUMBERS / numbersEach)
                    .at(species.toString());
        }
        // Counts stay far below 2^53, and some writers store them as floats.
        double[] counts = count.load().toDoubles();
        double[] firsts = first.load().toDoubles();
        Map<String, double[]> offsets =
                bounded ? loadCorner(record(species, folder, PatchLayout.OFFSET), counts.length) : Map.of();
        Map<String, double[]> extents =
                bounded ? loadCorner(record(species, folder, PatchLayout.EXTENT), counts.length) : Map.of();
        if (firsts.length != counts.length || !offsets.keySet().equals(extents.keySet())) {
            throw damaged(species, "their records differ in length or in their axes");
        }
        List<Patch> patches = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            if (!(firsts[i] >= 0 && counts[i] >= 0)) {
                throw damaged(species, "patch " + i + " has the start " + firsts[i] + " and the count " + counts[i]);
            }
            patches.add(new Patch((long) firsts[i], (long) counts[i], entry(offsets, i), entry(extents, i)));
        }
        return patches;
    }

    private static ParticleRecord newRecord(
            ParticleSpecies species, String folder, String name, UnitDimension dimension) {
        return new ParticleRecord(species, species.tree.changes().createGroup(folder, name))
                .setUnitDimension(dimension);
    }

    /** In a part the column is declared with no rows, so that the join puts its rows after those of the earlier parts. */
    private static Component newColumn(ParticleRecord record, String name, DataType type, int rows) {
        long[] shape = {record.tree.isPart() ? 0 : rows};
        Component column = record.newArray(name, type, shape, DatasetOptions.defaults());
        column.resize(rows);
        return column;
    }

    private static ParticleRecord record(ParticleSpecies species, String folder, String name) {
        return new ParticleRecord(species, NodePaths.join(folder, name));
    }

    private static void storeCounts(ParticleRecord record, List<Patch> patches, ToLongFunction<Patch> count) {
        newColumn(record, BaseRecord.SCALAR, DataType.UINT64, patches.size())
                .store(patches.stream().mapToLong(count).toArray());
    }

    private static void storeCorner(
            ParticleRecord record, List<Patch> patches, Function<Patch, Map<String, Double>> corner) {
        for (String axis : corner.apply(patches.get(0)).keySet()) {
            double[] values = patches.stream()
                    .mapToDouble(patch -> requireNonNull(corner.apply(patch).get(axis)))
                    .toArray();
            newColumn(record, axis, DataType.FLOAT64, values.length).store(values);
        }
    }

    private static Map<String, double[]> loadCorner(ParticleRecord record, int count) {
        Map<String, double[]> byAxis = new TreeMap<>();
        for (Component component : record.components()) {
            double unit = component.unitSI();
            double[] values = new double[count];
            if (record.tree.query(component.path, view -> ConstantLayout.isConstant(view, component.path))) {
                // Its stated shape is often wrong, and is not needed.
                Arrays.fill(
                        values,
                        ConstantLayout.value(component.attributes(), component.toString())
                                .asDouble());
            } else if (component.box().count() == count) {
                values = component.load().toDoubles();
            } else {
                throw new DamagedDataException(
                                "it has " + component.box().count() + " entries for " + count + " patches")
                        .at(component.toString());
            }
            byAxis.put(
                    component.name(),
                    Arrays.stream(values).map(value -> value * unit).toArray());
        }
        return byAxis;
    }

    private static Map<String, Double> entry(Map<String, double[]> byAxis, int patch) {
        Map<String, Double> entry = new HashMap<>();
        byAxis.forEach((axis, values) -> entry.put(axis, values[patch]));
        return entry;
    }

    private static DamagedDataException damaged(ParticleSpecies species, String what) {
        return new DamagedDataException("the patches are invalid: " + what).at(species.toString());
    }
}
