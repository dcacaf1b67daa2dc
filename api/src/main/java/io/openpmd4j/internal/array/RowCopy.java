package io.openpmd4j.internal.array;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Copies evenly spaced runs between two buffers of one kind. Each kind needs a loop of its own to be fast. */
final class RowCopy {
    private RowCopy() {}

    static void copy(Buffer source, int from, int fromStep, Buffer target, int to, int toStep, int rows, int run) {
        if (target instanceof DoubleBuffer typed) {
            copy((DoubleBuffer) source, from, fromStep, typed, to, toStep, rows, run);
        } else if (target instanceof FloatBuffer typed) {
            copy((FloatBuffer) source, from, fromStep, typed, to, toStep, rows, run);
        } else if (target instanceof LongBuffer typed) {
            copy((LongBuffer) source, from, fromStep, typed, to, toStep, rows, run);
        } else if (target instanceof IntBuffer typed) {
            copy((IntBuffer) source, from, fromStep, typed, to, toStep, rows, run);
        } else if (target instanceof ShortBuffer typed) {
            copy((ShortBuffer) source, from, fromStep, typed, to, toStep, rows, run);
        } else {
            copy((ByteBuffer) source, from, fromStep, (ByteBuffer) target, to, toStep, rows, run);
        }
    }

    private static void copy(
            DoubleBuffer source, int from, int fromStep, DoubleBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }

    private static void copy(
            FloatBuffer source, int from, int fromStep, FloatBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }

    private static void copy(
            LongBuffer source, int from, int fromStep, LongBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }

    private static void copy(
            IntBuffer source, int from, int fromStep, IntBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }

    private static void copy(
            ShortBuffer source, int from, int fromStep, ShortBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }

    private static void copy(
            ByteBuffer source, int from, int fromStep, ByteBuffer target, int to, int toStep, int rows, int run) {
        for (int row = 0; row < rows; row++) {
            if (run == 1) {
                target.put(to + row * toStep, source.get(from + row * fromStep));
            } else {
                target.put(to + row * toStep, source, from + row * fromStep, run);
            }
        }
    }
}
