package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The elements of one box of a dataset, in memory and row-major. All copying is in bulk, run by run. */
public final class Slab {
    private final DataType type;
    private final Box box;
    private final Buffer buffer;

    private Slab(DataType type, Box box, Buffer buffer) {
        this.type = type;
        this.box = box;
        this.buffer = buffer;
    }

    /** Views the first {@code box.count()} of the values. */
    public static Slab of(Box box, Values values) {
        if (values.count() < box.count()) {
            throw new IllegalArgumentException(values.count() + " elements cannot fill " + box);
        }
        return new Slab(values.type(), box, values.buffer());
    }

    /** Views little-endian bytes, from the buffer's position on, whatever order the buffer is set to. */
    public static Slab ofBytes(DataType type, Box box, ByteBuffer bytes) {
        return of(box, view(type, bytes.slice(bytes.position(), Math.toIntExact(box.count() * type.size()))));
    }

    public DataType type() {
        return type;
    }

    public Box box() {
        return box;
    }

    public long byteCount() {
        return box.count() * type.size();
    }

    /** Returns a view of all elements, as the typed buffer that {@link Values#buffer} describes. */
    public Buffer buffer() {
        return buffer.slice(0, (int) box.count() * perElement());
    }

    /** Returns the same elements at another place, which must have as many. */
    public Slab movedTo(Box place) {
        if (place.count() != box.count()) {
            throw new IllegalArgumentException(place + " is not the size of " + box);
        }
        return new Slab(type, place, buffer);
    }

    /** Copies {@code region}, which both slabs must contain, into {@code target}. */
    public void copyTo(Box region, Slab target) {
        Runs runs = new Runs(region, box, target.box);
        while (runs.next()) {
            copy(buffer, runs.first(), target.buffer, runs.second(), runs.length());
        }
    }

    /** Copies {@code count} elements, from the flat index {@code from}, to a buffer as little-endian; advances it. */
    public void get(long from, int count, ByteBuffer into) {
        int bytes = count * type.size();
        copy(buffer, from, view(type, into.slice(into.position(), bytes)).buffer(), 0, count);
        into.position(into.position() + bytes);
    }

    /** Sets {@code count} elements, from the flat index {@code to}, from little-endian bytes; advances the buffer. */
    public void put(long to, int count, ByteBuffer from) {
        int bytes = count * type.size();
        copy(view(type, from.slice(from.position(), bytes)).buffer(), 0, buffer, to, count);
        from.position(from.position() + bytes);
    }

    /** Copies {@code count} elements between flat indices of this slab and another of the same type. */
    public void copyRun(long from, Slab target, long to, long count) {
        copy(buffer, from, target.buffer, to, count);
    }

    /** Sets every element of {@code region} to zero. */
    public void clear(Box region) {
        fill(region, ByteBuffer.allocate(type.size()));
    }

    /** Sets every element of {@code region} to the one whose little-endian bytes start at the buffer's position. */
    public void fill(Box region, ByteBuffer element) {
        int patternCount = (int) Math.min(region.count(), 1024);
        ByteBuffer repeated = ByteBuffer.allocate(patternCount * type.size());
        for (int i = 0; i < patternCount; i++) {
            repeated.put(i * type.size(), element, element.position(), type.size());
        }
        Buffer pattern = view(type, repeated).buffer();
        Runs runs = new Runs(region, box, box);
        while (runs.next()) {
            for (long done = 0; done < runs.length(); done += patternCount) {
                copy(pattern, 0, buffer, runs.first() + done, Math.min(patternCount, runs.length() - done));
            }
        }
    }

    private static Values view(DataType type, ByteBuffer slice) {
        return Values.of(type, slice.order(ByteOrder.LITTLE_ENDIAN));
    }

    private int perElement() {
        return buffer instanceof ByteBuffer ? type.size() : type.isComplex() ? 2 : 1;
    }

    private void copy(Buffer source, long fromElement, Buffer target, long toElement, long elements) {
        int scale = perElement();
        int from = (int) fromElement * scale;
        int to = (int) toElement * scale;
        int length = (int) elements * scale;
        if (target instanceof DoubleBuffer doubles) {
            if (length == 1) {
                doubles.put(to, ((DoubleBuffer) source).get(from));
            } else {
                doubles.put(to, (DoubleBuffer) source, from, length);
            }
        } else if (target instanceof FloatBuffer floats) {
            floats.put(to, (FloatBuffer) source, from, length);
        } else if (target instanceof LongBuffer longs) {
            longs.put(to, (LongBuffer) source, from, length);
        } else if (target instanceof IntBuffer ints) {
            ints.put(to, (IntBuffer) source, from, length);
        } else if (target instanceof ShortBuffer shorts) {
            shorts.put(to, (ShortBuffer) source, from, length);
        } else {
            ((ByteBuffer) target).put(to, (ByteBuffer) source, from, length);
        }
    }
}
