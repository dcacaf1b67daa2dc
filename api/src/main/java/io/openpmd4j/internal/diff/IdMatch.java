package io.openpmd4j.internal.diff;

import io.openpmd4j.Dataset;
import io.openpmd4j.Node;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.inspect.Window;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.resource.Cleanup;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Compares the particles of two species that have the same id, in whatever order they are stored. Each side is read once, and
 * its rows are dealt by a hash of their id into buckets that fit the memory. The buckets are then joined pair by pair.
 *
 * <pre>row = id:u64  element[column]</pre>
 */
final class IdMatch {
    private static final int LOAD_ROWS = 1 << 14;
    private static final int MAX_BUCKET_BYTES = 1 << 28;

    /** What a row costs in the table of its bucket. */
    private static final int TABLE_BYTES = 16;

    private final Tolerance tolerance;
    private final ProblemSink problems;
    private final long memory;
    private final Side left;
    private final Side right;
    private final List<Column> columns = new ArrayList<>();

    /** How often something was found, and for which of the ids the lowest. */
    private static final class Finding {
        long count;
        long id;
        String values = "";

        /** Returns whether this is now the example. */
        boolean add(long found) {
            boolean lowest = count++ == 0 || Long.compareUnsigned(found, id) < 0;
            id = lowest ? found : id;
            return lowest;
        }
    }

    private record Column(Node place, Finding differing) {}

    private static final class Side {
        final Dataset ids;
        final List<Elements> columns = new ArrayList<>();
        final List<Integer> starts = new ArrayList<>();
        final Finding alone = new Finding();
        final Finding repeated = new Finding();
        int rowBytes = Long.BYTES;

        Side(Dataset ids) {
            this.ids = ids;
        }

        long count() {
            return ids.box().count();
        }

        void add(Elements column) {
            columns.add(column);
            starts.add(rowBytes);
            rowBytes += column.type().size();
        }

        ByteBuffer element(ByteBuffer rows, int rowStart, int column) {
            return rows.slice(
                            rowStart + starts.get(column),
                            columns.get(column).type().size())
                    .order(ByteOrder.LITTLE_ENDIAN);
        }

        String format(long id) {
            return ids.type().isUnsigned() ? Long.toUnsignedString(id) : Long.toString(id);
        }
    }

    IdMatch(Dataset leftIds, Dataset rightIds, Tolerance tolerance, ProblemSink problems) {
        this.tolerance = tolerance;
        this.problems = problems;
        memory = Math.min(MAX_BUCKET_BYTES, MemoryBudget.capacity() / 2);
        left = new Side(leftIds);
        right = new Side(rightIds);
    }

    /** Returns whether both arrays have one number for each particle. */
    boolean takes(Elements a, Elements b) {
        return a.type() != DataType.STRING
                && b.type() != DataType.STRING
                && (a.isConstant() || a.shape().equals(left.ids.box()))
                && (b.isConstant() || b.shape().equals(right.ids.box()));
    }

    /** Adds a pair of components, for {@link #compare} to report on at a place. */
    void add(Node place, Elements a, Elements b) {
        if (place.path().equals(left.ids.path())) {
            return;
        }
        left.add(a);
        right.add(b);
        columns.add(new Column(place, new Finding()));
    }

    void compare(Node species) {
        long bytes = left.count() * (left.rowBytes + TABLE_BYTES) + right.count() * (right.rowBytes + TABLE_BYTES);
        int buckets = Math.toIntExact(2 * bytes / Math.max(memory, 1 << 20) + 1);
        long matched = 0;
        try (RowBuckets a = deal(left, buckets);
                RowBuckets b = deal(right, buckets)) {
            for (int bucket = 0; bucket < buckets; bucket++) {
                Table leftRows = new Table(left, a, bucket, buckets);
                Table rightRows = new Table(right, b, bucket, buckets);
                matched += join(leftRows, rightRows);
            }
        }
        report(species, matched);
    }

    private RowBuckets deal(Side side, int buckets) {
        long pageRows = buckets == 1 ? side.count() : memory / 4 / buckets / side.rowBytes;
        RowBuckets rows = new RowBuckets(buckets, side.rowBytes, (int) Math.max(1, pageRows));
        List<Window> windows =
                Stream.generate(Window::new).limit(side.columns.size()).toList();
        try {
            for (Box piece : side.ids.box().split(LOAD_ROWS)) {
                long[] ids = idsOf(side.ids, piece);
                ByteBuffer[] loaded = new ByteBuffer[windows.size()];
                Arrays.setAll(loaded, column -> side.columns.get(column).load(piece, windows.get(column)));
                for (int i = 0; i < ids.length; i++) {
                    ByteBuffer row =
                            rows.next((int) ((hash(ids[i]) >>> 32) % buckets)).putLong(ids[i]);
                    for (ByteBuffer column : loaded) {
                        int size = column.limit() / ids.length;
                        row.put(row.position(), column, i * size, size).position(row.position() + size);
                    }
                }
            }
        } catch (RuntimeException e) {
            throw Cleanup.after(e, rows::close);
        }
        return rows;
    }

    /** Some codes store their ids as floats. */
    private static long[] idsOf(Dataset ids, Box piece) {
        Values values = ids.load(piece);
        if (values.type().isInteger()) {
            return values.toLongs();
        }
        return Arrays.stream(values.toDoubles())
                .mapToLong(id -> {
                    if (id != Math.rint(id) || Math.abs(id) >= 0x1p63) {
                        throw new UnsupportedFeatureException("the id " + id + " is no whole number of 64 bits")
                                .at(ids.toString());
                    }
                    return (long) id;
                })
                .toArray();
    }

    private long join(Table a, Table b) {
        long matched = 0;
        for (int at = 0; at < a.rows.position(); at += left.rowBytes) {
            long id = a.rows.getLong(at);
            int other = b.find(id);
            if (other < 0) {
                left.alone.add(id);
            } else {
                matched++;
                compareRows(id, a.rows, at, b.rows, other);
            }
        }
        for (int at = 0; matched * right.rowBytes < b.rows.position() && at < b.rows.position(); at += right.rowBytes) {
            if (a.find(b.rows.getLong(at)) < 0) {
                right.alone.add(b.rows.getLong(at));
            }
        }
        return matched;
    }

    @SuppressWarnings("ByteBufferBackingArray") // The rows are allocated here.
    private void compareRows(long id, ByteBuffer a, int at, ByteBuffer b, int other) {
        for (int column = 0; column < columns.size(); column++) {
            Elements x = left.columns.get(column);
            Elements y = right.columns.get(column);
            int p = at + left.starts.get(column);
            int q = other + right.starts.get(column);
            if (x.type() == y.type()
                    && Arrays.equals(
                            a.array(),
                            p,
                            p + x.type().size(),
                            b.array(),
                            q,
                            q + y.type().size())) {
                continue;
            }
            ByteBuffer first = left.element(a, at, column);
            ByteBuffer second = right.element(b, other, column);
            Finding differing = columns.get(column).differing();
            if (!tolerance.accepts(x.type(), first, y.type(), second, 0) && differing.add(id)) {
                differing.values = TreeDiff.sides(x.format(first, 0), y.format(second, 0));
            }
        }
    }

    private void report(Node species, long matched) {
        boolean unique = true;
        for (Side side : List.of(left, right)) {
            if (side.repeated.count > 0) {
                unique = false;
                problems.error(
                        side.ids,
                        "the particles cannot be matched, since ids repeat; the lowest that does is "
                                + side.format(side.repeated.id));
            }
        }
        if (!unique) {
            return;
        }
        for (Side side : List.of(left, right)) {
            long count = side.alone.count;
            if (count > 0) {
                problems.error(
                        species,
                        count + " of " + side.count() + " particles " + (count == 1 ? "is" : "are") + " only on the "
                                + (side == left ? "left" : "right") + "; the first has the id "
                                + side.format(side.alone.id));
            }
        }
        for (Column column : columns) {
            Finding differing = column.differing();
            if (differing.count > 0) {
                problems.error(
                        column.place(),
                        differing.count + " of " + matched + " particles "
                                + (differing.count == 1 ? "differs" : "differ") + "; the first, with the id "
                                + left.format(differing.id) + ", is " + differing.values);
            }
        }
    }

    private static long hash(long id) {
        return new SplittableRandom(id).nextLong();
    }

    /** The rows of one bucket with distinct ids, found by open addressing. */
    private static final class Table {
        final ByteBuffer rows;

        /** Where a row starts, plus one; 0 in a free slot. */
        private final int[] slots;

        Table(Side side, RowBuckets from, int bucket, int buckets) {
            // Only an id that repeats can fill a bucket far beyond its share, and its further rows are not kept.
            int capacity = Math.toIntExact(Math.min(from.rows(bucket), 2 * (side.count() / buckets) + 1024));
            rows = ByteBuffer.allocate(capacity * side.rowBytes).order(ByteOrder.LITTLE_ENDIAN);
            slots = new int[4 * Integer.highestOneBit(capacity + 1)];
            from.forEachPage(bucket, page -> {
                for (int at = 0; at < page.limit(); at += side.rowBytes) {
                    long id = page.getLong(at);
                    int slot = slotOf(id);
                    if (slots[slot] != 0) {
                        side.repeated.add(id);
                    } else if (!rows.hasRemaining()) {
                        throw new UnsupportedFeatureException("the ids hash too unevenly to be matched in this heap")
                                .at(side.ids.toString());
                    } else {
                        slots[slot] = rows.position() + 1;
                        rows.put(rows.position(), page, at, side.rowBytes).position(rows.position() + side.rowBytes);
                    }
                }
            });
        }

        /** Returns where the row with an id starts, or -1. */
        int find(long id) {
            return slots[slotOf(id)] - 1;
        }

        private int slotOf(long id) {
            int slot = (int) hash(id) & (slots.length - 1);
            while (slots[slot] != 0 && rows.getLong(slots[slot] - 1) != id) {
                slot = (slot + 1) & (slots.length - 1);
            }
            return slot;
        }
    }
}
