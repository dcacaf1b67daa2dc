package io.openpmd4j.parallel;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hands stored blocks to a number of readers, so that each stored element goes to exactly one. The result follows from
 * the arguments alone, so every reader computes it for itself and takes its own share.
 *
 * <pre>{@code
 * for (Balancer.Piece piece : Balancer.BY_BYTES.divide(iteration, ranks).get(rank)) {
 *     if (piece.node() instanceof ParticleSpecies species) {
 *         double[] x = species.record("position").component("x").load(piece.box()).toDoubles();
 *     }
 * }
 * }</pre>
 */
public enum Balancer {
    /**
     * Gives each reader a run of neighbouring blocks, and none more than 1.1 times the mean of the bytes, or one element
     * over the mean if that is more. No block is split if runs of whole blocks can keep that limit. Otherwise one is
     * split where no stored boundary lies near the end of a fair share, between whole planes or rows if possible.
     */
    BY_BYTES,
    /** Deals out whole blocks in turn, whatever their size. */
    ROUND_ROBIN,
    /** Gives all that one rank wrote to one reader: that of the same number, or with fewer readers, neighbours to one. */
    BY_WRITER;

    /**
     * One item of a reader's share.
     *
     * @param node a {@link Dataset}, such as a mesh's {@link Component}, or a {@link ParticleSpecies}
     * @param box a region of the dataset, or a run of particles that stands for all of the species' components
     */
    public record Piece(Node node, Box box) {}

    /** A block that overlaps no other, and the position of its array among those that are divided. */
    record Item(int array, Box box, int writer, int elementBytes) {}

    /** Returns each reader's share of an iteration's meshes and species. Particles move, so call it for each iteration. */
    public List<List<Piece>> divide(Iteration iteration, int readers) {
        return divide(recordsOf(iteration), readers);
    }

    /** Returns each reader's share of some meshes, species and datasets. Regions that nobody stored go to nobody. */
    public List<List<Piece>> divide(List<? extends Node> nodes, int readers) {
        List<Node> arrays = arraysOf(nodes);
        return shares(itemsOf(arrays), readers, (item, box) -> new Piece(arrays.get(item.array()), box));
    }

    /**
     * Returns each reader's share of an iteration, so that a block is read on the host that wrote it, as the iteration's
     * {@linkplain Iteration#rankTable rank table} names it.
     *
     * @param readerHosts the host of each reader, such as its {@code Rank.hostName()}
     */
    public List<List<Piece>> divideByHost(Iteration iteration, List<String> readerHosts) {
        return divideByHost(recordsOf(iteration), iteration.rankTable(), readerHosts);
    }

    /**
     * Divides the blocks of each host among the readers on that host. Those of a host that has no reader, or is not known,
     * are divided among all readers. No host is known if every block names rank 0, as in a format that records no writers,
     * although several hosts have written.
     *
     * @param writerHosts the host of each rank that wrote
     */
    public List<List<Piece>> divideByHost(
            List<? extends Node> nodes, List<String> writerHosts, List<String> readerHosts) {
        List<Node> arrays = arraysOf(nodes);
        List<Item> items = itemsOf(arrays);
        BiFunction<Item, Box, Piece> piece = (item, box) -> new Piece(arrays.get(item.array()), box);
        boolean known = Set.copyOf(writerHosts).size() == 1 || items.stream().anyMatch(item -> item.writer() > 0);
        Map<String, List<Integer>> writers = ranksByHost(writerHosts);
        Map<String, List<Integer>> readers = ranksByHost(readerHosts);
        Map<String, List<Item>> local = new HashMap<>();
        List<Item> elsewhere = new ArrayList<>();
        for (Item item : items) {
            String host = known && item.writer() < writerHosts.size() ? writerHosts.get(item.writer()) : null;
            if (host != null && readers.containsKey(host)) {
                int onHost = Collections.binarySearch(requireNonNull(writers.get(host)), item.writer());
                local.computeIfAbsent(host, key -> new ArrayList<>())
                        .add(new Item(item.array(), item.box(), onHost, item.elementBytes()));
            } else {
                elsewhere.add(item);
            }
        }
        List<List<Piece>> shares = new ArrayList<>(shares(elsewhere, readerHosts.size(), piece));
        readers.forEach((host, numbers) -> {
            List<List<Piece>> own = shares(local.getOrDefault(host, List.of()), numbers.size(), piece);
            for (int i = 0; i < numbers.size(); i++) {
                int reader = numbers.get(i);
                shares.set(
                        reader,
                        Stream.concat(own.get(i).stream(), shares.get(reader).stream())
                                .toList());
            }
        });
        return List.copyOf(shares);
    }

    /** Returns each reader's share of some blocks of one array. Where blocks overlap, the later one holds. */
    public List<List<Box>> divideBlocks(List<Block> blocks, int readers) {
        for (Block block : blocks) {
            if (block.box().rank() != blocks.get(0).box().rank()) {
                throw new MisuseException(
                        "the blocks " + blocks.get(0).box() + " and " + block.box() + " differ in rank");
            }
        }
        List<Item> items = new ArrayList<>();
        addItems(0, blocks, 1, items);
        return shares(items, readers, (item, box) -> box);
    }

    private static Map<String, List<Integer>> ranksByHost(List<String> hosts) {
        return IntStream.range(0, hosts.size()).boxed().collect(Collectors.groupingBy(hosts::get));
    }

    private static List<Node> recordsOf(Iteration iteration) {
        List<Node> nodes = new ArrayList<>(iteration.meshes());
        nodes.addAll(iteration.species());
        return nodes;
    }

    private static List<Node> arraysOf(List<? extends Node> nodes) {
        List<Node> arrays = new ArrayList<>();
        for (Node node : nodes) {
            arrays.addAll(node instanceof Mesh mesh ? mesh.components() : List.of(node));
        }
        return arrays;
    }

    private static List<Item> itemsOf(List<Node> arrays) {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < arrays.size(); i++) {
            Node array = arrays.get(i);
            if (array instanceof Dataset dataset) {
                addItems(i, dataset.blocks(), Math.max(1, dataset.type().size()), items);
            } else if (array instanceof ParticleSpecies species) {
                addSpecies(i, species, items);
            } else {
                throw new MisuseException("only meshes, species and datasets can be divided").at(array.toString());
            }
        }
        return items;
    }

    private <T> List<List<T>> shares(List<Item> items, int readers, BiFunction<Item, Box, T> piece) {
        if (readers < 1) {
            throw new MisuseException("there must be at least one reader, not " + readers);
        }
        List<List<T>> shares = new ArrayList<>();
        for (int reader = 0; reader < readers; reader++) {
            shares.add(new ArrayList<>());
        }
        if (this == BY_BYTES) {
            new ByteLine(items)
                    .cut(readers, (reader, item, box) -> shares.get(reader).add(piece.apply(item, box)));
        } else {
            long writers = Math.max(
                    readers, items.stream().mapToLong(Item::writer).max().orElse(0) + 1);
            for (int i = 0; i < items.size(); i++) {
                Item item = items.get(i);
                int reader = this == ROUND_ROBIN ? i % readers : (int) ((long) item.writer() * readers / writers);
                shares.get(reader).add(piece.apply(item, item.box()));
            }
        }
        return shares.stream().map(List::copyOf).toList();
    }

    /** A species is cut along the blocks of its first stored component, and covers every particle. */
    private static void addSpecies(int array, ParticleSpecies species, List<Item> items) {
        Box all = Box.whole(species.count());
        List<Block> blocks = new ArrayList<>(List.of(new Block(all)));
        int particleBytes = 0;
        for (ParticleRecord record : species.records()) {
            for (Component component : record.components()) {
                particleBytes += component.type().size();
                if (blocks.size() == 1
                        && component.constant().isEmpty()
                        && component.box().equals(all)) {
                    blocks.addAll(component.blocks());
                }
            }
        }
        addItems(array, blocks, Math.max(1, particleBytes), items);
    }

    private static void addItems(int array, List<Block> blocks, int elementBytes, List<Item> items) {
        List<Block> apart = BoxIndex.withoutOverlaps(blocks);
        apart.sort((a, b) -> Arrays.compare(a.box().offset(), b.box().offset()));
        for (Block block : apart) {
            items.add(new Item(array, block.box(), Math.max(0, block.writer()), elementBytes));
        }
    }
}
