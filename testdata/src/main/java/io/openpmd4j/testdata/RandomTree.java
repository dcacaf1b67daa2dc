package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.DatasetOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes random changes to one iteration and the same changes to a model of it, which uses none of the library's array code. */
final class RandomTree {
    private final Subject subject;
    private final Random random;
    private final List<ModelNode> nodes = new ArrayList<>();

    private static final class ModelNode {
        final Node node;
        final Map<String, Attribute> attributes = new HashMap<>();
        final Set<String> children = new HashSet<>();
        /** Each written element by its coordinates. */
        final Map<List<Long>, byte[]> elements = new HashMap<>();

        DataType type = DataType.STRING;
        long[] shape = {};
        boolean growable;

        ModelNode(Node node) {
            this.node = node;
        }
    }

    RandomTree(Subject subject, Random random, Iteration iteration) {
        this.subject = subject;
        this.random = random;
        ModelNode top = new ModelNode(iteration.group());
        top.attributes.putAll(iteration.attributes());
        top.children.addAll(iteration.group().childNames());
        nodes.add(top);
    }

    private RandomTree(RandomTree stored, Iteration edit) {
        subject = stored.subject;
        random = stored.random;
        Map<ModelNode, ModelNode> copies = new HashMap<>();
        for (ModelNode model : stored.nodes) {
            nodes.add(copies.computeIfAbsent(model, original -> {
                ModelNode copy = new ModelNode(edit.group().child(original.node.path()));
                copy.attributes.putAll(original.attributes);
                copy.children.addAll(original.children);
                copy.elements.putAll(original.elements);
                copy.type = original.type;
                copy.shape = original.shape;
                return copy;
            }));
        }
    }

    /** Returns the model of an edit of this iteration. This one stays as it is. */
    RandomTree editedBy(Iteration edit) {
        return new RandomTree(this, edit);
    }

    /** As {@link #change}, but now and then it removes something. */
    void changeOrRemove() {
        ModelNode target = pick(nodes);
        String path = target.node.path();
        int action = random.nextInt(12);
        if (action == 0 && !path.isEmpty()) {
            ((Group) nodes.get(0).node).remove(path);
            nodes.removeIf(model -> NodePaths.isAtOrBelow(model.node.path(), path));
            nodes.stream()
                    .filter(model -> model.node.path().equals(NodePaths.parent(path)))
                    .forEach(parent -> parent.children.remove(NodePaths.name(path)));
        } else if (action < 3 && !target.attributes.isEmpty()) {
            String name = pick(target.attributes.keySet().stream().sorted().toList());
            try {
                target.node.removeAttribute(name);
                target.attributes.remove(name);
            } catch (UnsupportedFeatureException inheritedFromAnEarlierStep) {
                assertThat(subject.gaps()).contains(Subject.Gap.CHANGE_OF_TYPE);
            }
        } else {
            change();
        }
    }

    void change() {
        ModelNode target = pick(nodes);
        if (random.nextInt(4) == 0) {
            Attribute value = attribute();
            String name = "a" + random.nextInt(3) + (has(Subject.Gap.CHANGE_OF_TYPE) ? "_" + value.type() : "");
            target.node.setAttribute(name, value);
            target.attributes.put(name, value);
        } else if (target.node instanceof Group group) {
            addChild(target, group);
        } else if (target.growable && random.nextInt(3) == 0) {
            target.shape = Arrays.stream(target.shape)
                    .map(extent -> extent + random.nextInt(4))
                    .toArray();
            ((Dataset) target.node).resize(target.shape);
        } else {
            store(target, (Dataset) target.node);
        }
    }

    void assertMatches(Iteration iteration) {
        for (ModelNode model : nodes) {
            Node node = iteration.group().child(model.node.path());
            Map<String, Attribute> expected = new HashMap<>();
            model.attributes.forEach((name, value) -> expected.put(name, readBack(value)));
            assertThat(node.attributes()).as("attributes of %s", node).isEqualTo(expected);
            if (model.node instanceof Group) {
                assertThat(((Group) node).childNames())
                        .as("children of %s", node)
                        .containsExactlyInAnyOrderElementsOf(model.children);
                continue;
            }
            Dataset dataset = (Dataset) node;
            assertThat(dataset.type()).as("type of %s", node).isEqualTo(subject.readBackAs(model.type));
            assertThat(dataset.shape()).as("shape of %s", node).isEqualTo(model.shape);
            for (Box box : List.of(dataset.box(), box(model.shape), box(model.shape))) {
                assertValues(model, dataset, box);
            }
            List<Block> blocks = dataset.blocks();
            model.elements.forEach(
                    (point, bytes) -> assertThat(Arrays.equals(bytes, new byte[bytes.length]) || covered(blocks, point))
                            .as("%s of %s lies in a block", point, node)
                            .isTrue());
        }
    }

    private static boolean covered(List<Block> blocks, List<Long> point) {
        long[] ones = new long[point.size()];
        Arrays.fill(ones, 1);
        return blocks.stream().anyMatch(block -> block.box().contains(Box.of(Longs.toArray(point), ones)));
    }

    private void assertValues(ModelNode model, Dataset dataset, Box box) {
        ByteBuffer expected = ByteBuffer.allocate((int) box.count() * model.type.size());
        points(box).forEach(point -> expected.put(model.elements.getOrDefault(point, new byte[model.type.size()])));
        byte[] actual = new byte[expected.capacity()];
        // Whatever the target held must be overwritten.
        Arrays.fill(actual, (byte) 0x55);
        dataset.loadInto(box, ByteBuffer.wrap(actual).order(ByteOrder.LITTLE_ENDIAN));
        assertThat(actual).as("%s of %s %s", box, model.type, dataset).isEqualTo(expected.array());
    }

    private void addChild(ModelNode parent, Group group) {
        DataType type = type(subject.refusedDatasetTypes());
        int compression = random.nextInt(2 * subject.compressions().size() + 1);
        boolean isGroup = random.nextInt(3) == 0;
        long[] shape = random.longs(
                        has(Subject.Gap.DATASETS_OF_RANK_ZERO) || random.nextInt(10) > 0 ? 1 + random.nextInt(3) : 0,
                        0,
                        10)
                .toArray();
        String name = has(Subject.Gap.CHANGE_OF_TYPE) && !isGroup
                ? "d_" + type + "_" + compression + "_" + shape.length
                : pick(List.of("n0", "n1", "n 2", "n\u00fc3", "10"));
        if (!parent.children.add(name)) {
            return;
        }
        if (isGroup) {
            nodes.add(new ModelNode(group.createGroup(name)));
            return;
        }
        DatasetOptions options = DatasetOptions.defaults().withResizable(shape.length > 0 && random.nextInt(4) == 0);
        if (compression < subject.compressions().size()) {
            options = options.withCompression(subject.compressions().get(compression));
        }
        if (random.nextBoolean()) {
            options = options.withChunks(random.longs(shape.length, 2, 7).toArray());
        }
        ModelNode model = new ModelNode(group.createDataset(name, type, shape, options));
        model.type = type;
        model.shape = shape;
        model.growable = options.resizable() || Longs.contains(shape, 0);
        // Twice, so that datasets are picked more often than groups; checking twice does no harm.
        nodes.addAll(List.of(model, model));
    }

    private void store(ModelNode model, Dataset dataset) {
        Box box = random.nextInt(4) == 0 ? Box.whole(model.shape) : box(model.shape);
        BiConsumer<Box, ByteBuffer> filler = (piece, into) -> points(piece).forEach(point -> {
            byte[] element = element(model.type);
            model.elements.put(point, element);
            into.put(element);
        });
        int kind = random.nextInt(3);
        if (kind == 0) {
            dataset.storeInPlace(box, filler);
            return;
        }
        byte[] bytes = new byte[(int) box.count() * model.type.size()];
        filler.accept(box, ByteBuffer.wrap(bytes));
        ByteBuffer source = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (kind == 1) {
            dataset.storeDeferred(box, source);
        } else {
            dataset.store(box, source);
            Arrays.fill(bytes, (byte) 0x77);
        }
    }

    private Attribute attribute() {
        boolean text = random.nextInt(4) == 0;
        int count = random.nextInt(5);
        if (count == 0 && has(text ? Subject.Gap.EMPTY_STRING_LISTS : Subject.Gap.EMPTY_NUMBER_LISTS)) {
            count = 1;
        }
        Attribute list;
        if (text) {
            list = Attribute.of(Stream.generate(() -> pick(List.of("", "x", "two words ", "\u03bb\n\"", "NaN")))
                    .limit(count)
                    .toList());
        } else {
            DataType type = type(subject.refusedAttributeTypes());
            ByteBuffer bytes = ByteBuffer.allocate(count * type.size());
            while (bytes.hasRemaining()) {
                bytes.put(element(type));
            }
            list = Attribute.ofBytes(type, bytes.flip());
        }
        if (count == 4 && !has(Subject.Gap.ATTRIBUTES_OF_HIGHER_RANK)) {
            return list.withShape(2, 2);
        }
        return count == 1 && random.nextBoolean() ? list.withShape() : list;
    }

    /** Random bits for an integer; for a floating-point type a finite number, since NaN has many bit patterns. */
    private byte[] element(DataType type) {
        byte[] bytes = new byte[type.size()];
        if (type.partType().isFloat()) {
            Attribute.of(
                            type,
                            random.doubles(type.isComplex() ? 2 : 1, -1000, 1000)
                                    .toArray())
                    .bytes()
                    .get(bytes);
        } else {
            random.nextBytes(bytes);
            bytes[0] = type == DataType.BOOL ? (byte) (bytes[0] & 1) : bytes[0];
        }
        return bytes;
    }

    private Attribute readBack(Attribute value) {
        return value.type() == DataType.STRING
                ? value
                : Attribute.ofBytes(subject.readBackAs(value.type()), value.bytes())
                        .withShape(value.shape());
    }

    private DataType type(Set<DataType> refused) {
        return pick(Stream.of(DataType.values())
                .filter(type -> type != DataType.STRING && !refused.contains(type))
                .toList());
    }

    private Box box(long[] shape) {
        long[] offset = Arrays.stream(shape)
                .map(extent -> random.nextLong(Math.max(1, extent)))
                .toArray();
        long[] extent = new long[shape.length];
        Arrays.setAll(extent, axis -> shape[axis] == 0 ? 0 : 1 + random.nextLong(shape[axis] - offset[axis]));
        return Box.of(offset, extent);
    }

    private static List<List<Long>> points(Box box) {
        return Lists.cartesianProduct(IntStream.range(0, box.rank())
                .mapToObj(axis -> LongStream.range(box.offset(axis), box.end(axis))
                        .boxed()
                        .toList())
                .toList());
    }

    private boolean has(Subject.Gap gap) {
        return subject.gaps().contains(gap);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
