package io.openpmd4j.internal.rounding;

import io.openpmd4j.data.Attribute;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a rounded dataset. A stored value lies within {@code absolute + relative * |x|} of the original x. */
public final class RecordedError {
    /** In the units of the stored numbers, so that it stays true if {@code unitSI} is corrected. */
    public static final String ABSOLUTE = "maxAbsoluteError";

    public static final String RELATIVE = "maxRelativeError";

    private RecordedError() {}

    public static boolean isBound(String attribute) {
        return attribute.equals(ABSOLUTE) || attribute.equals(RELATIVE);
    }

    /** Returns an attribute's number; 0 if there is none. */
    public static double amountOf(@Nullable Attribute value) {
        return numberOr(value, 0);
    }

    /** Returns the bound of an array whose pieces have these two. */
    public static Attribute wider(Attribute one, Attribute other) {
        return amountOf(other) > amountOf(one) ? other : one;
    }

    /** Returns the size of a dataset's {@code unitSI}, which some files keep on the record. */
    public static double unitOf(Map<String, Attribute> dataset, Map<String, Attribute> parent) {
        return Math.abs(numberOr(dataset.getOrDefault("unitSI", parent.get("unitSI")), 1));
    }

    /** Returns a bound in SI as one on stored numbers, rounded down; 0 for a unit that is no use. */
    public static double inStoredUnits(double si, double unit) {
        if (!(unit > 0 && unit < Double.POSITIVE_INFINITY)) {
            return 0;
        }
        double stored = Math.min(si / unit, Double.MAX_VALUE);
        return Math.fma(stored, unit, -si) > 0 ? Math.nextDown(stored) : stored;
    }

    private static double numberOr(@Nullable Attribute value, double otherwise) {
        boolean numeric =
                value != null && (value.type().isFloat() || value.type().isInteger());
        return value != null && numeric && value.count() > 0 ? value.asDoubles()[0] : otherwise;
    }
}
