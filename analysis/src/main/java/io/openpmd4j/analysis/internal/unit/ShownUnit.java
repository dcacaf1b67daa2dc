package io.openpmd4j.analysis.internal.unit;

import io.openpmd4j.data.UnitDimension;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;

/** A unit that gives short numbers, such as µm, MeV or GV/m, and its size in the SI unit. */
public record ShownUnit(String symbol, double factor) {
    private static final String PREFIXES = "afpnµm kMGTPE";
    private static final Pattern POWER = Pattern.compile("\\^(\\d+)(?![\\d.])");

    /** About 12 TeV. */
    private static final double MOST_JOULES_IN_EV = 2e-6;

    /** Returns the unit without a prefix. Energies and momenta of the size of a particle's are in electronvolts. */
    public static ShownUnit baseOf(String si, double size) {
        String symbol = si.equals("J") && size < MOST_JOULES_IN_EV
                ? "eV"
                : si.equals(UnitDimension.MOMENTUM.toString()) ? "eV/c" : "";
        return symbol.isEmpty()
                ? new ShownUnit(POWER.matcher(si).replaceAll(power -> superscript(power.group(1))), 1)
                : new ShownUnit(symbol, Unit.parse(symbol).size().doubleValue());
    }

    /** Returns the unit in which a size lies between 1 and 1000. */
    public static ShownUnit suiting(double size, String si) {
        ShownUnit base = baseOf(si, size);
        double decades = Math.log10(size) - Math.log10(base.factor) + 1e-12;
        int thousands = size == 0 || (si.isEmpty() && Math.abs(decades) < 3) ? 0 : (int) Math.floor(decades / 3);
        if (thousands == 0) {
            return base;
        }
        int prefix = PREFIXES.indexOf(' ') + thousands;
        boolean takesPrefix = base.symbol.matches("rad|(eV|[msACVTNJW])([/ ].*)?");
        return new ShownUnit(
                takesPrefix && prefix >= 0 && prefix < PREFIXES.length()
                        ? PREFIXES.charAt(prefix) + base.symbol
                        : (powerOfTen(3 * thousands) + " " + base.symbol).strip(),
                base.factor * Math.pow(1000, thousands));
    }

    /** Formats an SI value, such as {@code 177.3 ps}. */
    public static String format(double value, String si, int digits) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        ShownUnit shown = suiting(Math.abs(value), si);
        String symbol = shown.symbol.startsWith("10") ? "× " + shown.symbol : shown.symbol;
        return (digits(value / shown.factor, digits) + " " + symbol).strip();
    }

    public static String digits(double value, int count) {
        return new BigDecimal(value, new MathContext(count))
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String powerOfTen(int power) {
        return "10" + superscript(Integer.toString(power));
    }

    private static String superscript(String integer) {
        StringBuilder text = new StringBuilder();
        integer.chars().forEach(c -> text.append(c == '-' ? '⁻' : "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(c - '0')));
        return text.toString();
    }
}
