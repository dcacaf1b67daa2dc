package io.openpmd4j.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BalancerTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void unevenBlocksGiveEvenSharesAndAreSplitOnlyOnNeed(int rank) {
        int whole = 0;
        int split = 0;
        for (int seed = 0; seed < 12; seed++) {
            List<Block> blocks = unevenBlocks(new Random(seed), rank, 2 + 3 * seed * seed);
            BitSet stored = elements(blocks);
            for (int readers = 2; readers <= 64; readers++) {
                String context = "seed " + seed + ", " + readers + " readers";
                List<List<Box>> shares = Balancer.BY_BYTES.divideBlocks(blocks, readers);
                assertThat(shares).hasSize(readers);
                assertEachOnce(shares, blocks, stored);
                double limit = 1.1 * stored.cardinality() / readers;
                for (List<Box> share : shares) {
                    assertThat((double) count(share)).as(context).isLessThanOrEqualTo(limit);
                }
                List<Box> pieces = shares.stream().flatMap(List::stream).toList();
                if (readersForWholeBlocks(blocks, limit) <= readers) {
                    assertThat(pieces).as(context).isEqualTo(inRowMajorOrder(blocks));
                    whole++;
                } else {
                    assertThat(inRowMajorOrder(blocks).stream().filter(box -> !pieces.contains(box)))
                            .as(context)
                            .hasSizeBetween(1, readers - 1);
                    split++;
                }
            }
        }
        assertThat(whole).isGreaterThan(50);
        assertThat(split).isGreaterThan(50);
    }

    @ParameterizedTest
    @EnumSource
    void overlapsGoToOneReaderAndHolesToNone(Balancer balancer) {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int rank = random.nextInt(4);
            List<Block> blocks = new ArrayList<>();
            for (int i = random.nextInt(12); i >= 0; i--) {
                blocks.add(written(
                        Box.of(
                                random.longs(rank, 0, 9).toArray(),
                                random.longs(rank, 0, 7).toArray()),
                        random.nextInt(5)));
            }
            assertEachOnce(balancer.divideBlocks(blocks, 1 + random.nextInt(40)), blocks, elements(blocks));
        }
    }

    @Test
    void elementsOfAnySizeAreNeverCut() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            List<Balancer.Item> items = IntStream.range(0, 1 + random.nextInt(9))
                    .mapToObj(i -> new Balancer.Item(i, Box.whole(1 + random.nextInt(60)), 0, 1 + random.nextInt(64)))
                    .toList();
            long[] bytes = new long[1 + random.nextInt(64)];
            long[] next = new long[items.size()];
            new ByteLine(items).cut(bytes.length, (reader, item, box) -> {
                assertThat(box.offset(0)).isEqualTo(next[item.array()]);
                next[item.array()] = box.end(0);
                bytes[reader] += box.count() * item.elementBytes();
            });
            items.forEach(
                    item -> assertThat(next[item.array()]).isEqualTo(item.box().count()));
            double mean = Arrays.stream(bytes).average().orElseThrow();
            assertThat((double) Arrays.stream(bytes).max().orElseThrow())
                    .isLessThanOrEqualTo(Math.max(1.1 * mean, mean + 64));
        }
    }

    @Test
    void aLargeBlockIsCutBetweenPlanes() {
        assertThat(Balancer.BY_BYTES.divideBlocks(List.of(new Block(Box.whole(100, 7, 9))), 3))
                .hasToString("[[[0:33, 0:7, 0:9]], [[33:67, 0:7, 0:9]], [[67:100, 0:7, 0:9]]]");
    }

    @Test
    void theOtherWaysKeepBlocksWhole() {
        List<Block> blocks = IntStream.range(0, 4)
                .mapToObj(i -> written(Box.of(10 * i, 10), 3 - i))
                .toList();
        assertThat(Balancer.ROUND_ROBIN.divideBlocks(blocks, 3))
                .hasToString("[[[0:10], [30:40]], [[10:20]], [[20:30]]]");
        assertThat(Balancer.BY_WRITER.divideBlocks(blocks, 2)).hasToString("[[[20:30], [30:40]], [[0:10], [10:20]]]");
        assertThat(Balancer.BY_WRITER.divideBlocks(blocks, 5))
                .hasToString("[[[30:40]], [[20:30]], [[10:20]], [[0:10]], []]");
    }

    @Test
    void nothingGivesEmptySharesAndNoReaderIsRefused() {
        assertThat(Balancer.BY_BYTES.divideBlocks(List.of(), 2)).containsExactly(List.of(), List.of());
        assertThatThrownBy(() -> Balancer.BY_BYTES.divideBlocks(List.of(), 0)).isInstanceOf(MisuseException.class);
    }

    /** Blocks in rows of three, in no order, the largest with 100 times the elements of the smallest. */
    private static List<Block> unevenBlocks(Random random, int rank, int count) {
        List<Block> blocks = new ArrayList<>();
        long[] ends = new long[3];
        for (int i = 0; i < count; i++) {
            long length = i == 0 ? 1 : i == 1 ? 100 : Math.round(Math.pow(100, random.nextDouble()));
            int row = rank == 1 ? 0 : i % 3;
            long[] offset = Arrays.copyOf(new long[] {ends[row], 0, 0}, rank);
            long[] extent = rank == 1
                    ? new long[] {12 * length}
                    : rank == 2 ? new long[] {length, 12} : new long[] {length, 3, 4};
            offset[rank - 1] += row * extent[rank - 1];
            ends[row] += extent[0];
            blocks.add(new Block(Box.of(offset, extent)));
        }
        Collections.shuffle(blocks, random);
        return blocks;
    }

    private static Block written(Box box, int writer) {
        return new Block(box, writer, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    private static List<Box> inRowMajorOrder(List<Block> blocks) {
        return blocks.stream()
                .map(Block::box)
                .sorted(Comparator.comparing(Box::offset, Arrays::compare))
                .toList();
    }

    private static int readersForWholeBlocks(List<Block> blocks, double limit) {
        int readers = 1;
        long held = 0;
        for (Box box : inRowMajorOrder(blocks)) {
            if (box.count() > limit) {
                return Integer.MAX_VALUE;
            }
            held += box.count();
            if (held > limit) {
                readers++;
                held = box.count();
            }
        }
        return readers;
    }

    private static void assertEachOnce(List<List<Box>> shares, List<Block> blocks, BitSet stored) {
        List<Box> pieces = shares.stream().flatMap(List::stream).toList();
        assertThat(count(pieces)).isEqualTo(stored.cardinality());
        assertThat(elements(pieces, around(blocks)).equals(stored)).isTrue();
    }

    private static long count(List<Box> boxes) {
        return boxes.stream().mapToLong(Box::count).sum();
    }

    private static Box around(List<Block> blocks) {
        long[] shape = new long[blocks.get(0).box().rank()];
        blocks.forEach(block ->
                Arrays.setAll(shape, axis -> Math.max(shape[axis], block.box().end(axis))));
        return Box.whole(shape);
    }

    private static BitSet elements(List<Block> blocks) {
        return elements(blocks.stream().map(Block::box).toList(), around(blocks));
    }

    private static BitSet elements(List<Box> boxes, Box array) {
        BitSet elements = new BitSet();
        for (Box box : boxes) {
            for (Runs runs = new Runs(box, box, array); runs.next(); ) {
                elements.set((int) runs.second(), (int) (runs.second() + runs.length()));
            }
        }
        return elements;
    }
}
