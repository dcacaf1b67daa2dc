package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Turns words into little-endian numbers of one real type. An integer that the type cannot hold is refused. */
public final class NumberParser {
    private static final int MAX_WORD_LENGTH = 1000;
    private static final int DIGITS_THAT_FIT_A_LONG = 18;

    public enum Kind {
        BOOLEAN,
        INTEGER,
        /** TOML's hexadecimal, octal and binary integers. */
        PREFIXED_INTEGER,
        DECIMAL,
        NAN,
        INFINITY,
        OTHER
    }

    private final Syntax syntax;
    private final DataType type;
    private char[] word = new char[32];
    private int length;

    public NumberParser(Syntax syntax, DataType type) {
        this.syntax = syntax;
        this.type = type;
    }

    /** Takes the word as the current one, and returns what it looks like. */
    public Kind load(byte[] text, int from, int to) {
        if (to - from > MAX_WORD_LENGTH) {
            throw notANumber(text, from, to);
        }
        if (to - from > word.length) {
            word = new char[MAX_WORD_LENGTH];
        }
        length = 0;
        for (int i = from; i < to; i++) {
            if (text[i] != '_') {
                word[length++] = (char) text[i];
            }
        }
        int start = afterSign(0);
        int at = afterDigits(start);
        if (at == start) {
            return switch (new String(word, start, length - start)) {
                case "true", "false" -> start == 0 ? Kind.BOOLEAN : Kind.OTHER;
                case "nan", "NaN" -> Kind.NAN;
                case "inf", "INF", "Infinity" -> Kind.INFINITY;
                default -> Kind.OTHER;
            };
        }
        if (at == length) {
            return Kind.INTEGER;
        }
        if (at == 1 && word[0] == '0' && length > 2 && radix() != 10 && afterSign(2) == 2) {
            return Kind.PREFIXED_INTEGER;
        }
        if (word[at] == '.' && afterDigits(at + 1) > at + 1) {
            at = afterDigits(at + 1);
        }
        if (at < length && (word[at] == 'e' || word[at] == 'E') && afterSign(at + 1) < length) {
            at = afterDigits(afterSign(at + 1));
        }
        return at == length ? Kind.DECIMAL : Kind.OTHER;
    }

    public void put(String token, ByteBuffer out) {
        byte[] text = token.getBytes(UTF_8);
        put(text, 0, text.length, out);
    }

    public void put(byte[] text, int from, int to, ByteBuffer out) {
        Kind kind = load(text, from, to);
        if (kind == Kind.OTHER || (kind == Kind.BOOLEAN && type != DataType.BOOL)) {
            throw notANumber(text, from, to);
        }
        try {
            if (type.isFloat()) {
                putFloat(kind, out);
                return;
            }
            long value = integer(kind);
            switch (type.size()) {
                case 1 -> out.put((byte) value);
                case 2 -> out.putShort((short) value);
                case 4 -> out.putInt((int) value);
                default -> out.putLong(value);
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw notANumber(text, from, to);
        }
    }

    private void putFloat(Kind kind, ByteBuffer out) {
        double value = switch (kind) {
            case NAN -> Math.copySign(Double.NaN, word[0] == '-' ? -1 : 1);
            case INFINITY -> word[0] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            case PREFIXED_INTEGER -> decimal(kind).doubleValue();
            default -> NumberInput.parseDouble(word, 0, length, true);
        };
        if (type == DataType.FLOAT64) {
            out.putDouble(value);
        } else if (type == DataType.FLOAT32) {
            // Through a double, as openPMD-api writes and reads it.
            out.putFloat((float) value);
        } else if (kind == Kind.NAN || kind == Kind.INFINITY) {
            LongDoubles.put(value, out);
        } else {
            LongDoubles.put(decimal(kind), value, out);
        }
    }

    private long integer(Kind kind) {
        if (kind == Kind.BOOLEAN) {
            return word[0] == 't' ? 1 : 0;
        }
        long value = 0;
        if (kind == Kind.INTEGER && length <= DIGITS_THAT_FIT_A_LONG) {
            for (int i = afterSign(0); i < length; i++) {
                value = 10 * value + (word[i] - '0');
            }
            value = word[0] == '-' ? -value : value;
        } else {
            BigDecimal exact = decimal(kind).stripTrailingZeros();
            if (exact.scale() > 0 || exact.scale() < -20) {
                throw new ArithmeticException();
            }
            BigInteger whole = exact.toBigInteger();
            if (type == DataType.UINT64 && whole.signum() > 0 && whole.bitLength() == Long.SIZE) {
                return whole.longValue();
            }
            value = whole.longValueExact();
        }
        if (!fits(value)) {
            throw new ArithmeticException();
        }
        return value;
    }

    private boolean fits(long value) {
        int bits = 8 * type.size();
        return switch (type) {
            case BOOL -> value == 0 || value == 1;
            // The C type is signed on some platforms and unsigned on others.
            case CHAR -> value >= Byte.MIN_VALUE && value <= 255;
            case UINT64 -> value >= 0 || !syntax.hasUnsigned64();
            case UINT8, UINT16, UINT32 -> value >>> bits == 0;
            default -> value >> (bits - 1) == value >> 63;
        };
    }

    private BigDecimal decimal(Kind kind) {
        return kind == Kind.PREFIXED_INTEGER
                ? new BigDecimal(new BigInteger(new String(word, 2, length - 2), radix()))
                : new BigDecimal(word, 0, length);
    }

    private int radix() {
        return switch (word[1]) {
            case 'x' -> 16;
            case 'o' -> 8;
            case 'b' -> 2;
            default -> 10;
        };
    }

    private int afterSign(int at) {
        return at < length && (word[at] == '-' || word[at] == '+') ? at + 1 : at;
    }

    private int afterDigits(int from) {
        int at = from;
        while (at < length && word[at] >= '0' && word[at] <= '9') {
            at++;
        }
        return at;
    }

    private DamagedDataException notANumber(byte[] text, int from, int to) {
        return new DamagedDataException(Excerpts.of(text, from, to) + " is no value of the type " + type);
    }
}
