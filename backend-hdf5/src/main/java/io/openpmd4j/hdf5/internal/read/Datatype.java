package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.DataType;
import io.openpmd4j.hdf5.internal.structure.GlobalHeap;
import io.openpmd4j.internal.array.ByteSwap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What an element in the file is, as far as this library can represent it. */
sealed interface Datatype {
    /** The bytes of one element in the file. */
    long size();

    /** A number that has the bytes of its {@link DataType}, in either order. If it is narrow, it uses only some of their bits. */
    record Numeric(DataType type, ByteOrder order, @Nullable NarrowNumber narrow) implements Datatype {
        Numeric(DataType type, ByteOrder order) {
            this(type, order, null);
        }

        @Override
        public long size() {
            return type.size();
        }

        /** Turns the buffer's remaining elements into ordinary little-endian ones, in place. */
        void toLittleEndian(ByteBuffer elements) {
            if (order == ByteOrder.BIG_ENDIAN) {
                ByteSwap.inPlace(elements, type);
            }
            if (narrow != null) {
                narrow.widen(elements);
            }
        }
    }

    /** IEEE quadruple precision, which is the {@code long double} of ARM machines. */
    record Quadruple(ByteOrder order) implements Datatype {
        @Override
        public long size() {
            return 16;
        }
    }

    /** Text of a fixed size, in which {@code padding} says what follows the end. */
    record FixedText(long size, int padding) implements Datatype {
        private static final int TERMINATED = 0;
        private static final int BLANKS = 2;

        byte[] unpadded(byte[] text) {
            int end = 0;
            if (padding == TERMINATED) {
                while (end < text.length && text[end] != 0) {
                    end++;
                }
            } else {
                end = text.length;
                while (end > 0 && (text[end - 1] == 0 || (text[end - 1] == ' ' && padding == BLANKS))) {
                    end--;
                }
            }
            return Arrays.copyOf(text, end);
        }
    }

    /** A reference to text in a {@link GlobalHeap}. */
    record VariableText(long size) implements Datatype {}

    /** An element that is an array itself. */
    record Nested(long size, long[] extent, Datatype element) implements Datatype {}
}
