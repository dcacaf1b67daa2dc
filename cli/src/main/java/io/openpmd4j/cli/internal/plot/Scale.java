package io.openpmd4j.cli.internal.plot;

import io.openpmd4j.analysis.Constants;
import io.openpmd4j.data.UnitDimension;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * An axis of a picture, in units that give short numbers: µm, MeV or GV/m. A narrow range far from zero is shown from an
 * origin, which the label names.
 *
 * @param low the lower end, as shown
 * @param high the upper end, as shown; always above the lower
 */
public record Scale(String label, double origin, double factor, double low, double high) {
    private static final String PREFIXES = "afpnµm kMGTPE";
    private static final double NARROW = 1e-3;

    /** Returns the scale that spans the finite ones of some SI values. */
    public static Scale spanning(String name, String unit, double... values) {
        DoubleSummaryStatistics range =
                Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
        double low = range.getCount() == 0 ? 0 : range.getMin();
        double high = range.getCount() == 0 ? 0 : range.getMax();
        if (high - low < Double.MIN_NORMAL) {
            double margin = Math.abs(low) < Double.MIN_NORMAL ? 1 : Math.abs(low) / 10;
            low -= margin;
            high += margin;
        }
        double base = Unit.baseOf(unit).factor();
        double step = base * Math.pow(10, Math.ceil(Math.log10((high - low) / base)));
        double origin = high - low < NARROW * Math.abs(low) ? step * Math.rint(low / step) : 0;
        Unit shown = Unit.suiting(Math.max(Math.abs(low - origin), Math.abs(high - origin)), unit);
        String label = origin == 0 ? name : name + (origin < 0 ? " + " : " − ") + format(Math.abs(origin), unit, 15);
        return new Scale(
                shown.symbol().isEmpty() ? label : label + " (" + shown.symbol() + ")",
                origin,
                shown.factor(),
                (low - origin) / shown.factor(),
                (high - origin) / shown.factor());
    }

    /** Formats an SI value with four digits, such as {@code 177.3 ps}. */
    public static String format(double value, String unit) {
        return format(value, unit, 4);
    }

    static String digits(double value, int count) {
        return new BigDecimal(value, new MathContext(count))
                .stripTrailingZeros()
                .toPlainString();
    }

    double show(double si) {
        return (si - origin) / factor;
    }

    private static String format(double value, String unit, int digits) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        Unit shown = Unit.suiting(Math.abs(value), unit);
        String symbol = shown.symbol().startsWith("10") ? "× " + shown.symbol() : shown.symbol();
        return (digits(value / shown.factor(), digits) + " " + symbol).strip();
    }

    /** A unit, and its size in the SI unit. */
    private record Unit(String symbol, double factor) {
        static Unit baseOf(String si) {
            return si.equals("J")
                    ? new Unit("eV", Constants.ELEMENTARY_CHARGE)
                    : si.equals(UnitDimension.MOMENTUM.toString())
                            ? new Unit("eV/c", Constants.ELEMENTARY_CHARGE / Constants.SPEED_OF_LIGHT)
                            : new Unit(si.replace("^2", "²").replace("^3", "³"), 1);
        }

        static Unit suiting(double size, String si) {
            Unit base = baseOf(si);
            double decades = Math.log10(size) - Math.log10(base.factor);
            int thousands = size == 0 || (si.isEmpty() && Math.abs(decades) < 3) ? 0 : (int) Math.floor(decades / 3);
            if (thousands == 0) {
                return base;
            }
            int prefix = PREFIXES.indexOf(' ') + thousands;
            boolean takesPrefix = base.symbol.matches("(eV|rad|[msACVTNJW])(/.*)?");
            return new Unit(
                    takesPrefix && prefix >= 0 && prefix < PREFIXES.length()
                            ? PREFIXES.charAt(prefix) + base.symbol
                            : ("10" + superscript(3 * thousands) + " " + base.symbol).strip(),
                    base.factor * Math.pow(1000, thousands));
        }

        private static String superscript(int power) {
            StringBuilder text = new StringBuilder();
            Integer.toString(power).chars().forEach(c -> text.append(c == '-' ? '⁻' : "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(c - '0')));
            return text.toString();
        }
    }
}
