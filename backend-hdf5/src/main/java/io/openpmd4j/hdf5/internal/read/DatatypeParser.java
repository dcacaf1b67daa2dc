package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.read.NarrowNumber.Bits;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses a datatype message (section IV.A.2.d), and refuses what cannot be represented, naming it. jhdf knows neither
 * version 5, nor complex numbers, nor long double.
 *
 * <pre>
 * class in bits 0 to 3 and version in bits 4 to 7 of a byte  flags:u24  size:u32  properties
 * integer, bit field: bitOffset:u16  precision:u16
 * float:    bitOffset:u16  precision:u16  exponentAt, exponentBits, mantissaAt, mantissaBits:u8  bias:u32
 * compound: (name  offset  [1: arrayShape:28]  type)*
 * enum:     type  name*  value*
 * array:    rank:u8  [2: reserved:3]  extent:u32[rank]  [2: permutation:u32[rank]]  type
 * variable length, complex: type
 * </pre>
 */
final class DatatypeParser {
    private static final int INTEGER = 0;
    private static final int FLOAT = 1;
    private static final int TIME = 2;
    private static final int STRING = 3;
    private static final int BIT_FIELD = 4;
    private static final int OPAQUE = 5;
    private static final int COMPOUND = 6;
    private static final int REFERENCE = 7;
    private static final int ENUM = 8;
    private static final int VARIABLE_LENGTH = 9;
    private static final int ARRAY = 10;
    private static final int COMPLEX = 11;
    private static final int MAX_DEPTH = 16;

    private final Cursor in;
    private final int depth;
    private final int kind;
    private final int version;
    private final int flags;
    private final long size;

    private DatatypeParser(Cursor in, int depth) {
        this.in = in;
        this.depth = depth;
        int first = in.u8();
        kind = first & 0xf;
        version = first >> 4;
        flags = (int) in.unsigned(3);
        size = in.u32();
        if (version == 0 || size == 0) {
            throw in.damaged("its version or its size is 0");
        }
        if (version > 5 || depth > MAX_DEPTH) {
            throw unsupported(version > 5 ? "of version " + version : "nested over " + MAX_DEPTH + " deep");
        }
    }

    static Datatype parse(Cursor in) {
        return new DatatypeParser(in, 0).properties();
    }

    private Datatype inner() {
        return new DatatypeParser(in, depth + 1).properties();
    }

    private Datatype properties() {
        Datatype type = switch (kind) {
            case INTEGER -> integer((flags & 8) != 0);
            case BIT_FIELD -> integer(false);
            case FLOAT -> floatingPoint();
            case STRING -> new Datatype.FixedText(size, flags & 0xf);
            case COMPOUND -> compound();
            case ENUM -> enumeration();
            case VARIABLE_LENGTH -> variableLength();
            case ARRAY -> array();
            case COMPLEX -> nativeComplex();
            case TIME -> throw unsupported("time");
            case OPAQUE -> throw unsupported("opaque");
            case REFERENCE -> throw unsupported("reference");
            default -> throw unsupported("of class " + kind);
        };
        if (type.size() != size) {
            throw in.damaged("it has " + size + " bytes, but its parts have " + type.size());
        }
        return type;
    }

    private ByteOrder order() {
        return (flags & 1) != 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    private Datatype integer(boolean signed) {
        int bitOffset = in.u16();
        int precision = in.u16();
        if (precision == 0 || bitOffset + precision > 8 * size || size > 8 || Long.bitCount(size) != 1) {
            throw unsupported("integer of " + precision + " bits in " + size + " bytes");
        }
        DataType type = switch ((int) size) {
            case 1 -> signed ? DataType.INT8 : DataType.UINT8;
            case 2 -> signed ? DataType.INT16 : DataType.UINT16;
            case 4 -> signed ? DataType.INT32 : DataType.UINT32;
            default -> signed ? DataType.INT64 : DataType.UINT64;
        };
        NarrowNumber narrow = precision == 8 * size
                ? null
                : NarrowNumber.ofInteger((int) size, new Bits(bitOffset, precision), signed);
        return new Datatype.Numeric(type, order(), narrow);
    }

    private Datatype floatingPoint() {
        int bitOffset = in.u16();
        in.skip(2);
        int exponentAt = in.u8();
        int exponentBits = in.u8();
        int mantissaAt = in.u8();
        int mantissaBits = in.u8();
        long bias = in.u32();
        boolean vaxOrder = (flags & 0x40) != 0;
        boolean impliedBit = (flags >> 4 & 3) == 2;
        int signAt = flags >> 8 & 0xff;
        boolean regular = !vaxOrder
                && bitOffset == 0
                && mantissaAt == 0
                && exponentAt == mantissaBits
                && signAt == exponentAt + exponentBits
                && bias == (1L << (exponentBits - 1)) - 1;
        if (regular && impliedBit && signAt == 8 * size - 1) {
            if (size == 2 && exponentBits == 5) {
                return new Datatype.Numeric(DataType.FLOAT16, order());
            } else if (size == 4 && exponentBits == 8) {
                return new Datatype.Numeric(DataType.FLOAT32, order());
            } else if (size == 8 && exponentBits == 11) {
                return new Datatype.Numeric(DataType.FLOAT64, order());
            } else if (size == 16 && exponentBits == 15) {
                return new Datatype.Quadruple(order());
            }
        }
        if (regular
                && !impliedBit
                && size == 16
                && exponentBits == 15
                && mantissaBits == 64
                && order() == ByteOrder.LITTLE_ENDIAN) {
            return new Datatype.Numeric(DataType.LONG_DOUBLE, order());
        }
        Bits sign = new Bits(signAt, 1);
        Bits exponent = new Bits(exponentAt, exponentBits);
        Bits mantissa = new Bits(mantissaAt, mantissaBits);
        long ordinaryBias = size == 4 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
        boolean fitsOrdinary = (size == 4 ? mantissaBits <= 23 : size == 8 && mantissaBits <= 52)
                && exponentBits <= 11
                && bias <= ordinaryBias
                && (1L << exponentBits) - 2 - bias <= ordinaryBias;
        if (fitsOrdinary
                && impliedBit
                && !vaxOrder
                && sign.liesIn(size)
                && exponent.liesIn(size)
                && mantissa.liesIn(size)) {
            return new Datatype.Numeric(
                    size == 4 ? DataType.FLOAT32 : DataType.FLOAT64,
                    order(),
                    NarrowNumber.ofFloat((int) size, sign, exponent, mantissa, (int) bias));
        }
        throw unsupported((order() == ByteOrder.BIG_ENDIAN ? "big-endian " : "") + "float of " + size + " bytes with "
                + exponentBits + " exponent and " + mantissaBits + " mantissa bits");
    }

    /** Accepts what h5py and openPMD-api write for a complex number: the float {@code r}, then {@code i}. */
    private Datatype compound() {
        Datatype.Numeric real = null;
        Datatype.Numeric imaginary = null;
        for (int member = 0; member < 2 && (flags & 0xffff) == 2; member++) {
            String name = name();
            long offset = in.unsigned(version < 3 ? 4 : Cursor.widthFor(size));
            boolean isArray = version == 1 && in.part(28, "datatype").u8() != 0;
            if (isArray || !(name.equals("r") || name.equals("i")) || !(inner() instanceof Datatype.Numeric part)) {
                break;
            }
            real = name.equals("r") && offset == 0 ? part : real;
            imaginary = name.equals("i") && offset == part.size() ? part : imaginary;
        }
        if (real == null
                || imaginary == null
                || real.type() != imaginary.type()
                || real.order() != imaginary.order()
                || imaginary.narrow() != null
                || !real.type().isFloat()
                || size != 2 * real.size()) {
            throw unsupported("compound");
        }
        return complexOf(real);
    }

    private Datatype nativeComplex() {
        boolean rectangularWithEqualParts = (flags & 7) == 1;
        if (rectangularWithEqualParts && inner() instanceof Datatype.Numeric part) {
            return complexOf(part);
        }
        throw unsupported("complex in another form than two equal floats");
    }

    private static Datatype complexOf(Datatype.Numeric part) {
        if (part.narrow() != null) {
            throw unsupported("complex of floats with unused bits");
        }
        DataType type = switch (part.type()) {
            case FLOAT32 -> DataType.COMPLEX64;
            case FLOAT64 -> DataType.COMPLEX128;
            case LONG_DOUBLE -> DataType.COMPLEX_LONG_DOUBLE;
            default -> throw unsupported("complex of " + part.type());
        };
        return new Datatype.Numeric(type, part.order());
    }

    /** An enum of the bytes FALSE = 0 and TRUE = 1 is a bool, and any other is its integer. */
    private Datatype enumeration() {
        if (!(inner() instanceof Datatype.Numeric base) || !base.type().isInteger()) {
            throw in.damaged("an enum is not based on an integer");
        }
        int members = flags & 0xffff;
        List<String> names = new ArrayList<>();
        for (int i = 0; i < members; i++) {
            names.add(name());
        }
        byte[] values = in.bytes(members * base.size());
        int no = names.indexOf("FALSE");
        int yes = names.indexOf("TRUE");
        boolean isBool = members == 2 && base.size() == 1 && no >= 0 && yes >= 0 && values[no] == 0 && values[yes] == 1;
        return isBool ? new Datatype.Numeric(DataType.BOOL, ByteOrder.LITTLE_ENDIAN) : base;
    }

    private Datatype variableLength() {
        if ((flags & 0xf) != 1) {
            throw unsupported("variable-length sequence");
        }
        return new Datatype.VariableText(size);
    }

    private Datatype array() {
        long[] extent = new long[in.u8()];
        in.skip(version < 3 ? 3 : 0);
        for (int axis = 0; axis < extent.length; axis++) {
            extent[axis] = in.u32();
        }
        in.skip(version < 3 ? 4L * extent.length : 0);
        Datatype element = inner();
        // A count above the size is wrong in any case; capping it keeps the product from overflowing.
        long count = Math.min(Dataspace.box(extent).count(), size / element.size() + 1);
        return new Datatype.Nested(count * element.size(), extent, element);
    }

    /** Before version 3, a name with its NUL is padded to a multiple of 8 bytes. */
    private String name() {
        byte[] name = in.terminated();
        in.skip(version < 3 ? 7 - name.length % 8 : 0);
        return new String(name, StandardCharsets.UTF_8);
    }

    private static UnsupportedFeatureException unsupported(String type) {
        return new UnsupportedFeatureException("the HDF5 datatype " + type + " is not supported");
    }
}
