package io.openpmd4j.internal.extract;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Dataset;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rules;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/**
 * Cuts down the tree of a species to some of its particles. A first pass over the selection counts them, so that the
 * datasets can be declared, and a second copies all components side by side. Neither keeps the indices.
 */
final class SpeciesCut {
    private final Extract extract;
    private final ParticleSpecies species;
    private final ConversionReport report;
    private final SpeciesWeights weights;
    private final boolean thins;

    /** Whether the series is of the 2.0 draft, whose writers each have their own form of a constant's shape. */
    private final boolean draft;

    private final long mixedSeed;

    /** The datasets that have been declared, and wait for their values. */
    private final Map<MutableTree, Column> columns = new LinkedHashMap<>();

    private long count;

    /** By which the weights grow, so that the particles that are kept stand for all that are selected. */
    private double factor = 1;

    private record Column(Dataset from, DataType type, double scale, BiConsumer<Box, Values> to) {}

    SpeciesCut(Extract extract, ConversionReport report) {
        this.extract = extract;
        this.report = report;
        species = (ParticleSpecies) extract.node;
        weights = new SpeciesWeights(species);
        draft = Rules.declaredBy(extract.iteration.series().group().attributes())
                .draft();
        thins = extract.fraction < 1;
        mixedSeed = mix(extract.seed);
    }

    void apply(MutableTree tree) {
        PatchCut patches = new PatchCut(readPatches(tree));
        SpeciesWeights.Sum selected = new SpeciesWeights.Sum();
        SpeciesWeights.Sum kept = new SpeciesWeights.Sum();
        boolean weighs = thins || weights.statesTotals();
        RowBatch.forEach(species, extract.particles, index -> true, batch -> {
            if (weighs) {
                weights.add(batch, this::isKept, selected, kept);
            }
            for (int i = 0; i < batch.size(); i++) {
                if (isKept(batch.index(i))) {
                    patches.keep(batch.index(i));
                }
            }
        });
        count = patches.count();
        factor = !thins ? 1 : kept.all > 0 ? selected.all / kept.all : 1 / extract.fraction;
        if (count == 0 && species.count() > 0) {
            report.changed(species, "no particle is selected");
        }
        for (String name : List.copyOf(tree.children.keySet())) {
            MutableTree record = requireNonNull(tree.children.get(name));
            if (name.equals(RecordFinder.PATCHES)) {
                patches.adjust(record);
            } else if (!cutAll(name, record, record)) {
                tree.children.remove(name);
            }
        }
        restateCount(tree, "numParticles");
        if (weights.statesTotals()) {
            weights.adjustTotals(tree, kept, factor);
        }
        if (thins) {
            weights.supply(tree, factor, count);
        }
        tree.afterChildren = this::copyValues;
    }

    private List<Patch> readPatches(MutableTree tree) {
        try {
            return tree.children.containsKey(RecordFinder.PATCHES) ? species.patches() : List.of();
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            tree.children.remove(RecordFinder.PATCHES);
            report.leftOut(species, RecordFinder.PATCHES, e);
            return List.of();
        }
    }

    /** Cuts the components at and below a node, and returns whether the node stays. */
    private boolean cutAll(String recordName, MutableTree record, MutableTree node) {
        node.children.values().removeIf(child -> !cutAll(recordName, record, child));
        double scale = Math.pow(factor, weights.powerOf(recordName, record, node));
        if (node.type == null) {
            if (ConstantLayout.isConstant(node.attributes, node.children::keySet)) {
                if (draft && node.attributes.containsKey(ConstantLayout.SHAPE)) {
                    restateCount(node, ConstantLayout.SHAPE);
                } else {
                    node.attributes.put(ConstantLayout.SHAPE, ConstantLayout.shape(count));
                }
                if (scale != 1) {
                    SpeciesWeights.scale(node, ConstantLayout.VALUE, scale);
                }
            }
            return true;
        }
        Dataset from = (Dataset) node.origin;
        long[] shape = from.shape();
        if (shape.length == 0 || shape[0] != species.count()) {
            report.leftOut(
                    from,
                    "it has " + Arrays.toString(shape) + " " + from.type() + " elements, not one for each of the "
                            + species.count() + " particles");
            return false;
        }
        if (from.type() == DataType.STRING) {
            shape[0] = count;
            node.strings = Attribute.ofTextBytes(selectedStrings(from)).withShape(shape);
            return true;
        }
        DataType type = typeOfScaled(from, scale);
        shape[0] = count;
        SpeciesWeights.scale(node, RecordedError.ABSOLUTE, scale);
        node.type = type;
        node.derived =
                new MutableTree.Derived(shape, (to, allCells) -> columns.put(node, new Column(from, type, scale, to)));
        return true;
    }

    private List<byte[]> selectedStrings(Dataset from) {
        List<byte[]> selected = new ArrayList<>();
        int perRow = Math.toIntExact(from.box().withRange(0, 0, 1).count());
        RowBatch.forEach(species, extract.particles, this::isKept, batch -> {
            long first = batch.index(0);
            List<byte[]> span = from.load(from.box().withRange(0, first, batch.index(batch.size() - 1) + 1 - first))
                    .textBytes();
            for (int i = 0; i < batch.size(); i++) {
                int start = (int) (batch.index(i) - first) * perRow;
                selected.addAll(span.subList(start, start + perRow));
            }
        });
        return selected;
    }

    private DataType typeOfScaled(Dataset from, double scale) {
        DataType stored = from.type();
        if (scale == 1 || stored.partType() == DataType.FLOAT32 || stored.partType() == DataType.FLOAT64) {
            return stored;
        }
        DataType wide = stored.isComplex() ? DataType.COMPLEX128 : DataType.FLOAT64;
        report.changed(from, "its elements are " + stored + "; with the new weights they are written as " + wide);
        return wide;
    }

    /** Keeps the attribute's form where that holds the count, since the programs that read a file expect their own. */
    private void restateCount(MutableTree node, String name) {
        node.attributes.computeIfPresent(name, (same, old) -> {
            boolean holds = old.type().isInteger()
                    && (old.type().size() == Long.BYTES
                            || count < 1L << (Byte.SIZE * old.type().size() - 1));
            Attribute restated = Attribute.of(holds ? old.type() : DataType.UINT64, new long[] {count});
            return old.rank() == 0 ? restated.withShape() : restated;
        });
    }

    private void copyValues() {
        long[] copied = {0};
        if (count > 0 && !columns.isEmpty()) {
            RowBatch.forEach(species, extract.particles, this::isKept, batch -> {
                requireUnchanged(copied[0] + batch.size() <= count);
                columns.values().forEach(column -> copyColumn(batch, column, copied[0]));
                copied[0] += batch.size();
            });
            requireUnchanged(copied[0] == count);
        }
    }

    private static void copyColumn(RowBatch batch, Column column, long start) {
        long[] next = {start};
        batch.gather(column.from(), (bytes, rows) -> {
            Values values = column.scale() == 1 ? Values.of(column.type(), bytes) : scaled(column, bytes);
            column.to().accept(column.from().box().withRange(0, next[0], rows), values);
            next[0] += rows;
        });
    }

    private static Values scaled(Column column, ByteBuffer bytes) {
        double[] numbers = Reals.toDoubles(column.from().type(), bytes);
        Arrays.setAll(numbers, i -> numbers[i] * column.scale());
        return Reals.of(column.type(), numbers);
    }

    private void requireUnchanged(boolean unchanged) {
        if (!unchanged) {
            throw new IllegalStateException(
                    species + ": the selection gave " + count + " particles at first, and others later");
        }
    }

    /** Depends on the index and the seed alone, so both passes agree, and a smaller fraction keeps a subset. */
    private boolean isKept(long index) {
        return !thins || (double) (mix(mixedSeed + index) >>> 11) * 0x1p-53 < extract.fraction;
    }

    private static long mix(long number) {
        return new SplittableRandom(number).nextLong();
    }
}
