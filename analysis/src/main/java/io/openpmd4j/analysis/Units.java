package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.unit.ShownUnit;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts between SI values and what people write.
 *
 * <pre>{@code
 * Particles hot = particles.above("kineticEnergy", Units.parse("5MeV", particles.unit("kineticEnergy")));
 * String when = Units.format(1.773e-10, "s"); // 177.3 ps
 * }</pre>
 */
public final class Units {
    private static final int DIGITS = 4;
    private static final String NUMBER = "[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d{1,4})?";
    private static final Pattern VALUE = Pattern.compile("((?>" + NUMBER + "))\\h*([\\p{L}°/].*)");

    private Units() {}

    /**
     * Returns the SI value of a text such as {@code 10um}, {@code 5 MeV/c} or {@code 1e18cm^-3}. A bare number is in SI units.
     *
     * @param unit the SI unit of the quantity, whose dimension the text's must have; empty for a pure number
     */
    public static double parse(String text, String unit) {
        String typed = text.strip().replace('−', '-');
        // Java's own syntax would take 45d and 5f, which are a slip for deg and fs, as bare numbers.
        if (typed.matches(NUMBER)) {
            return Double.parseDouble(typed);
        }
        if (typed.matches("(?i)[+-]?(inf|infinity|∞)")) {
            return typed.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        Matcher value = VALUE.matcher(typed);
        if (!value.matches()) {
            throw new MisuseException("'" + text + "' is no number; expected one such as 1.5e-6 or 1.5um");
        }
        Unit given = Unit.parse(value.group(2));
        UnitDimension wanted = Unit.parse(unit).dimension();
        if (!given.dimension().equals(wanted)) {
            boolean lacksC = given.dimension().equals(UnitDimension.ENERGY) && wanted.equals(UnitDimension.MOMENTUM);
            throw new MisuseException("'" + text + "' does not fit "
                    + (unit.isEmpty() ? "a quantity without a unit; give a bare number" : "a quantity in " + unit)
                    + (lacksC ? "; write " + typed + "/c" : ""));
        }
        return new BigDecimal(value.group(1)).multiply(given.size()).doubleValue();
    }

    /** Formats an SI value with four digits, in a unit that gives a short number. */
    public static String format(double value, String unit) {
        return ShownUnit.format(value, unit, DIGITS);
    }

    /** Formats a range such as {@code 1.5 µm to 2 mm}, with more digits if its ends need them to differ. */
    public static String format(double from, double to, String unit) {
        double narrowness = Math.log10(Math.abs(from / (to - from)));
        int digits = narrowness > 2 && from != to ? (int) Math.min(15, narrowness + 3) : DIGITS;
        return ShownUnit.format(from, unit, digits) + " to " + ShownUnit.format(to, unit, digits);
    }
}
