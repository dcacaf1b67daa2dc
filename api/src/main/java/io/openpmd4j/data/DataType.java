package io.openpmd4j.data;

import java.util.Locale;

/** The type of the elements of a dataset or an attribute. */
public enum DataType {
    /** Signed 8 bits, held in a {@code byte}. */
    INT8(1),
    /** Signed 16 bits, held in a {@code short}. */
    INT16(2),
    /** Signed 32 bits, held in an {@code int}. */
    INT32(4),
    /** Signed 64 bits, held in a {@code long}. */
    INT64(8),
    /** Unsigned 8 bits, held in the bits of a {@code byte}. */
    UINT8(1),
    /** Unsigned 16 bits, held in the bits of a {@code short}. */
    UINT16(2),
    /** Unsigned 32 bits, held in the bits of an {@code int}. */
    UINT32(4),
    /** Unsigned 64 bits, held in the bits of a {@code long}. */
    UINT64(8),
    /** IEEE half precision, held in the bits of a {@code short}. */
    FLOAT16(2),
    /** IEEE single precision, held in a {@code float}. */
    FLOAT32(4),
    /** IEEE double precision, held in a {@code double}. */
    FLOAT64(8),
    /** The 80-bit number of x86 processors, held in 16 little-endian bytes. */
    LONG_DOUBLE(16),
    /** Two {@code float} values, real part first. */
    COMPLEX64(8),
    /** Two {@code double} values, real part first. */
    COMPLEX128(16),
    /** Two {@link #LONG_DOUBLE} values, real part first. */
    COMPLEX_LONG_DOUBLE(32),
    /** True or false, held in a {@code boolean} or in a {@code byte} that is 1 or 0. */
    BOOL(1),
    /** The C type {@code char}, held in a {@code byte}. */
    CHAR(1),
    /** Text of any length, held in a {@code String}: for attributes and plain datasets, but not for components. */
    STRING(0);

    private final int size;

    DataType(int size) {
        this.size = size;
    }

    /** Returns the bytes in one element; 0 for {@link #STRING}. */
    public int size() {
        return size;
    }

    /** Returns whether this is a signed or an unsigned integer type. */
    public boolean isInteger() {
        return this == INT8 || this == INT16 || this == INT32 || this == INT64 || isUnsigned();
    }

    /** Returns whether this is an unsigned integer type. */
    public boolean isUnsigned() {
        return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
    }

    /** Returns whether this is a real floating-point type. */
    public boolean isFloat() {
        return this == FLOAT16 || this == FLOAT32 || this == FLOAT64 || this == LONG_DOUBLE;
    }

    /** Returns whether an element has a real and an imaginary part. */
    public boolean isComplex() {
        return partType() != this;
    }

    /** Returns the type of each part of a complex type, and any other type itself. */
    public DataType partType() {
        return switch (this) {
            case COMPLEX64 -> FLOAT32;
            case COMPLEX128 -> FLOAT64;
            case COMPLEX_LONG_DOUBLE -> LONG_DOUBLE;
            default -> this;
        };
    }

    /** Returns the name in lower case, such as {@code float64}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
