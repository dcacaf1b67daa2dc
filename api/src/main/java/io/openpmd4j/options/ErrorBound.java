package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far a stored value may lie from the one that was given. Values are rounded so that they compress well, and stay
 * ordinary numbers that any program reads.
 *
 * <p>Float32, float64 and their complex types are rounded. NaN, infinities and all other types are stored as they are.
 *
 * @param kind what the amount is measured in
 * @param amount not negative, and below 1 if it is a share; 0 keeps the values exact
 */
public record ErrorBound(Kind kind, double amount) implements Serializable {
    /** Keeps the values exact. */
    public static final ErrorBound NONE = new ErrorBound(Kind.STORED, 0);

    /** What the amount of a bound is measured in. */
    public enum Kind {
        /** SI units. The component's {@code unitSI} must be set before its values are stored. */
        SI,
        /** The numbers as they are stored, whatever their {@code unitSI}. */
        STORED,
        /** A share of the size of each value. */
        RELATIVE,
        /**
         * A share of the distance between the array's least and greatest finite value. An array that is stored in several
         * boxes is rounded by the range that it has so far, which is on the safe side.
         */
        RANGE
    }

    /** Checks the amount. */
    public ErrorBound {
        if (!(amount >= 0 && amount < Double.POSITIVE_INFINITY)) {
            throw new MisuseException("a bound on the error must be finite and not negative, but is " + amount);
        }
        if ((kind == Kind.RELATIVE || kind == Kind.RANGE) && amount >= 1) {
            throw new MisuseException("a bound that is a share must be below 1, or 100%, but is " + amount);
        }
    }

    /** Returns a bound in SI units. */
    public static ErrorBound absolute(double si) {
        return new ErrorBound(Kind.SI, si);
    }

    /** Returns a bound that is a share of each value, such as 0.001. */
    public static ErrorBound relative(double share) {
        return new ErrorBound(Kind.RELATIVE, share);
    }

    /** Returns a bound that is a share of the array's range, such as 0.001. */
    public static ErrorBound ofRange(double share) {
        return new ErrorBound(Kind.RANGE, share);
    }

    /**
     * Parses {@code none} or {@code AMOUNT[%][:KIND]}. Without a kind, {@code 1e3} is in SI units and {@code 0.1%} is a
     * share of the range; {@code 0.1%:relative} is a share of each value.
     */
    public static ErrorBound parse(String text) {
        Matcher parts = Pattern.compile(
                        "none|((?:\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})(?:e[-+]?\\d{1,3})?)(?: ?(%))?(?::(si|stored|relative|range))?")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new MisuseException("'" + text + "' is no bound on the error; expected one like 1e3 (in SI units),"
                    + " 0.5:stored, 0.1% (of the range), 0.1%:relative or none");
        }
        if (parts.group(1) == null) {
            return NONE;
        }
        boolean percent = parts.group(2) != null;
        Kind implied = percent ? Kind.RANGE : Kind.SI;
        Kind kind =
                parts.group(3) == null ? implied : Kind.valueOf(parts.group(3).toUpperCase(Locale.ROOT));
        if (percent && (kind == Kind.SI || kind == Kind.STORED)) {
            throw new MisuseException("'" + text + "' is a share, so its kind must be range or relative");
        }
        return new ErrorBound(
                kind,
                new BigDecimal(parts.group(1))
                        .scaleByPowerOfTen(percent ? -2 : 0)
                        .doubleValue());
    }

    /** Returns a form that {@link #parse} reads. */
    @Override
    public String toString() {
        return equals(NONE) ? "none" : amount + ":" + kind.name().toLowerCase(Locale.ROOT);
    }
}
