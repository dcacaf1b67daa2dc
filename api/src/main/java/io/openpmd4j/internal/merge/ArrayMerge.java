package io.openpmd4j.internal.merge;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.StoredRegions;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.DatasetOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds one array from inputs whose places are known. Where inputs overlap, their values must agree.
 *
 * <p>If every input declares the whole array, a zero gives way to another value: HDF5 and Zarr do not record which
 * elements of a block were written.
 */
final class ArrayMerge {
    private static final int PIECE_BYTES = 8 << 20;

    private final List<Input> inputs;
    private final DataType type;
    private final Box shape;
    private final boolean zeroGivesWay;

    /** What is stored, at its place in the merged array, and beside each region its input. */
    private final List<Block> regions = new ArrayList<>();

    private final List<Input> owners = new ArrayList<>();

    /** One input's dataset or constant, and the box of the merged array that all of it takes. */
    record Input(Node node, DataType type, @Nullable Attribute constant, Box place) {
        static Input of(Node node, Box place) {
            if (node instanceof Dataset dataset) {
                Attribute constant = node instanceof Component component
                        ? component.constant().orElse(null)
                        : null;
                return new Input(node, dataset.type(), constant, place);
            }
            Attribute value = ConstantLayout.value(node.attributes(), node.toString());
            return new Input(node, value.type(), value, place);
        }

        void load(Box region, ByteBuffer into) {
            if (constant != null) {
                Slab.ofBytes(type, region, into).fill(region, constant.bytes());
            } else {
                ((Dataset) node).loadInto(shifted(region, -1), into);
            }
        }

        Box shifted(Box box, int direction) {
            long[] offset = box.offset();
            Arrays.setAll(offset, axis -> offset[axis] + direction * place.offset(axis));
            return Box.of(offset, box.extent());
        }
    }

    ArrayMerge(List<Input> inputs) {
        this.inputs = inputs;
        Input first = inputs.get(0);
        type = first.type();
        long[] extent = new long[first.place().rank()];
        for (Input input : inputs) {
            if (input.type() != type || input.place().rank() != extent.length) {
                throw new MisuseException("it is " + input.type() + " of rank "
                                + input.place().rank() + ", but " + type + " of rank " + extent.length + " in "
                                + first.node())
                        .at(input.node().toString());
            }
            Arrays.setAll(extent, axis -> Math.max(extent[axis], input.place().end(axis)));
            List<Block> blocks = input.constant() != null
                    ? List.of(new Block(Box.whole(input.place().extent())))
                    : ((Dataset) input.node()).blocks();
            for (Box region : StoredRegions.merge(blocks, Long.MAX_VALUE)) {
                regions.add(new Block(input.shifted(region, 1)));
                owners.add(input);
            }
        }
        shape = Box.whole(extent);
        zeroGivesWay = inputs.stream()
                .allMatch(input -> input.constant() == null && input.place().equals(shape));
    }

    /** Stores a constant if the inputs are one and the same and leave no hole, and otherwise a dataset. */
    Node store(Group parent, String name, ErrorBounds.Choice bounds, ConversionReport report) {
        if (type == DataType.STRING) {
            StringBox all = joinStrings();
            report.bytes += all.byteCount();
            return parent.createDataset(
                    name, Attribute.ofTextBytes(all.strings()).withShape(shape.extent()));
        }
        List<Block> covered = BoxIndex.withoutOverlaps(regions);
        long count = covered.stream().mapToLong(block -> block.box().count()).sum();
        Attribute constant = inputs.get(0).constant();
        if (constant != null
                && count == shape.count()
                && inputs.stream().allMatch(input -> constant.equals(input.constant()))) {
            Group group = parent.createGroup(name);
            group.setAttribute(ConstantLayout.VALUE, constant);
            group.setAttribute(ConstantLayout.SHAPE, ConstantLayout.shape(shape.extent()));
            return group;
        }
        List<Dataset> sources = inputs.stream()
                .map(Input::node)
                .filter(Dataset.class::isInstance)
                .map(Dataset.class::cast)
                .toList();
        DatasetOptions options = bounds.optionsFor(
                sources, inputs.get(0).node().attributes(), type, NodePaths.join(parent.path(), name));
        Dataset merged = parent.createDataset(name, type, shape.extent(), options);
        BoxIndex index = new BoxIndex(regions.stream().map(Block::box).toList());
        for (Box region : StoredRegions.merge(covered, PIECE_BYTES / type.size())) {
            merged.storeInPlace(region, (piece, buffer) -> fill(piece, buffer.slice(), index.meeting(piece)));
        }
        report.bytes += count * type.size();
        return merged;
    }

    private StringBox joinStrings() {
        StringBox all = new StringBox(shape);
        for (Input input : inputs) {
            int differing = all.join(
                    new StringBox(input.place(), ((Dataset) input.node()).load().textBytes()));
            if (differing >= 0) {
                throw new MisuseException("its string " + differing + " differs from that of an earlier input")
                        .at(input.node().toString());
            }
        }
        return all;
    }

    private void fill(Box piece, ByteBuffer into, List<Integer> meeting) {
        if (meeting.size() == 1) {
            owners.get(meeting.get(0)).load(piece, into.order(ByteOrder.LITTLE_ENDIAN));
            return;
        }
        int size = type.size();
        BitSet taken = new BitSet();
        for (int position : meeting) {
            Box common = regions.get(position).box().intersection(piece);
            ByteBuffer loaded = ByteBuffer.allocate((int) common.count() * size).order(ByteOrder.LITTLE_ENDIAN);
            owners.get(position).load(common, loaded);
            Runs runs = new Runs(common, common, piece);
            while (runs.next()) {
                int from = (int) runs.first();
                int to = (int) runs.second();
                int length = (int) runs.length();
                if (taken.get(to, to + length).isEmpty()) {
                    into.put(to * size, loaded, from * size, length * size);
                } else {
                    int conflict = combine(
                            loaded.slice(from * size, length * size),
                            into.slice(to * size, length * size),
                            taken.get(to, to + length));
                    if (conflict >= 0) {
                        throw conflict(piece, to + conflict, into, position, meeting);
                    }
                }
                taken.set(to, to + length);
            }
        }
    }

    /** Lays a run over one that is partly taken, and returns the first element on which they disagree, or -1. */
    private int combine(ByteBuffer run, ByteBuffer into, BitSet taken) {
        int size = type.size();
        int length = run.capacity() / size;
        if (run.equals(into)) {
            return -1;
        }
        for (int i = 0; i < length; i++) {
            boolean same = true;
            boolean newIsZero = true;
            boolean oldIsZero = true;
            for (int at = i * size; at < (i + 1) * size; at++) {
                same &= run.get(at) == into.get(at);
                newIsZero &= run.get(at) == 0;
                oldIsZero &= into.get(at) == 0;
            }
            if (same || (zeroGivesWay && newIsZero)) {
                continue;
            } else if (taken.get(i) && !(zeroGivesWay && oldIsZero)) {
                return i;
            }
            into.put(i * size, run, i * size, size);
        }
        return -1;
    }

    private MisuseException conflict(Box piece, int flatIndex, ByteBuffer merged, int position, List<Integer> meeting) {
        long[] cell = PlainTrees.positionOf(flatIndex, piece);
        long[] ones = new long[cell.length];
        Arrays.fill(ones, 1);
        Box element = Box.of(cell, ones);
        String earlier = format(merged.slice(flatIndex * type.size(), type.size()));
        Input rival = meeting.stream()
                .filter(other -> regions.get(other).box().contains(element))
                .map(owners::get)
                .filter(other -> valueOf(other, element).equals(earlier))
                .findFirst()
                .orElseThrow();
        Input input = owners.get(position);
        return new MisuseException("the merged element " + Arrays.toString(cell) + " is " + valueOf(input, element)
                        + ", but " + earlier + " in " + rival.node())
                .at(input.node().toString());
    }

    private String valueOf(Input input, Box element) {
        ByteBuffer value = ByteBuffer.allocate(type.size()).order(ByteOrder.LITTLE_ENDIAN);
        input.load(element, value);
        return format(value);
    }

    private String format(ByteBuffer element) {
        return Values.of(type, element.order(ByteOrder.LITTLE_ENDIAN)).format(0);
    }
}
