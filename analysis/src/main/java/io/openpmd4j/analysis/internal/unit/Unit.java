package io.openpmd4j.analysis.internal.unit;

import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A product of symbols with prefixes and powers, such as {@code MeV/c} or {@code cm^-3}.
 *
 * @param size in the SI unit; a decimal, so that {@code 10um} is the very double that {@code 1e-5} is
 */
public record Unit(BigDecimal size, UnitDimension dimension) {
    private static final MathContext DIGITS = MathContext.DECIMAL128;
    private static final int MAX_LENGTH = 80;
    private static final Unit ONE = of("1", UnitDimension.NONE);
    private static final Unit DEGREE = of("0.01745329251994329576923690768488613", UnitDimension.NONE);
    private static final Unit ANGSTROM = of("1e-10", UnitDimension.LENGTH);

    private static final Map<String, Unit> WITH_PREFIX = Map.ofEntries(
            Map.entry("m", of("1", UnitDimension.LENGTH)),
            Map.entry("g", of("1e-3", UnitDimension.MASS)),
            Map.entry("s", of("1", UnitDimension.TIME)),
            Map.entry("A", of("1", UnitDimension.of(0, 0, 0, 1))),
            Map.entry("K", of("1", new UnitDimension(0, 0, 0, 0, 1, 0, 0))),
            Map.entry("mol", of("1", new UnitDimension(0, 0, 0, 0, 0, 1, 0))),
            Map.entry("cd", of("1", new UnitDimension(0, 0, 0, 0, 0, 0, 1))),
            Map.entry("rad", ONE),
            Map.entry("N", of("1", UnitDimension.of(1, 1, -2, 0))),
            Map.entry("Pa", of("1", UnitDimension.of(-1, 1, -2, 0))),
            Map.entry("J", of("1", UnitDimension.ENERGY)),
            Map.entry("eV", of("1.602176634e-19", UnitDimension.ENERGY)),
            Map.entry("W", of("1", UnitDimension.of(2, 1, -3, 0))),
            Map.entry("C", of("1", UnitDimension.CHARGE)),
            Map.entry("V", of("1", UnitDimension.POTENTIAL)),
            Map.entry("T", of("1", UnitDimension.MAGNETIC_FIELD)));

    private static final Map<String, Unit> WITHOUT_PREFIX = Map.of(
            "1", ONE,
            "deg", DEGREE,
            "°", DEGREE,
            "Å", ANGSTROM,
            "c", of("299792458", UnitDimension.VELOCITY),
            "e", of("1.602176634e-19", UnitDimension.CHARGE),
            "u", of("1.66053906892e-27", UnitDimension.MASS));

    /** Micro has three spellings: u, the micro sign and the Greek letter. */
    private static final String PREFIXES = "zafpnuµμmckMGTPE";

    private static final int[] DECADES = {-21, -18, -15, -12, -9, -6, -6, -6, -3, -2, 3, 6, 9, 12, 15, 18};

    private static final Pattern FACTOR = Pattern.compile(
            "\\h*(?<join>[*·/]?)\\h*(?:\\((?<group>[^()]+)\\)|(?<symbol>[\\p{L}°]+|1))(?:(?:\\^|\\*\\*)?(?<power>-?\\d{1,2}(?:\\.\\d+)?))?");

    /** Parses a unit; no text is a pure number. */
    public static Unit parse(String text) {
        String plain = text.strip()
                .replace('⁻', '-')
                .replace('¹', '1')
                .replace('²', '2')
                .replace('³', '3');
        Matcher factor = FACTOR.matcher(plain);
        Unit product = ONE;
        for (int at = 0; at < plain.length(); at = factor.end()) {
            if (plain.length() > MAX_LENGTH
                    || !factor.region(at, plain.length()).lookingAt()) {
                throw unknown(text);
            }
            Unit base = factor.group("group") == null ? named(factor.group("symbol")) : parse(factor.group("group"));
            double power = factor.group("power") == null ? 1 : Double.parseDouble(factor.group("power"));
            product = product.times(base, factor.group("join").equals("/") ? -power : power);
        }
        return product;
    }

    /** Returns the product of two SI units, spelled as a record's unit is. */
    public static String product(String first, String second) {
        String product = parse(first).times(parse(second), 1).dimension.toString();
        // An energy per length is not meant as a force.
        return product.equals("N") && first.startsWith("J") ? "J/m" : product;
    }

    private static Unit of(String size, UnitDimension dimension) {
        return new Unit(new BigDecimal(size), dimension);
    }

    private static Unit named(String symbol) {
        Unit whole = WITHOUT_PREFIX.getOrDefault(symbol, WITH_PREFIX.get(symbol));
        if (whole != null) {
            return whole;
        }
        int prefix = PREFIXES.indexOf(symbol.charAt(0));
        Unit base = WITH_PREFIX.get(symbol.substring(1));
        if (prefix < 0 || base == null) {
            throw unknown(symbol);
        }
        return new Unit(base.size.scaleByPowerOfTen(DECADES[prefix]), base.dimension);
    }

    private Unit times(Unit other, double power) {
        double[] powers = dimension.powers();
        double[] others = other.dimension.powers();
        Arrays.setAll(powers, base -> powers[base] + power * others[base]);
        double rest = Math.pow(other.size.doubleValue(), power % 1);
        return new Unit(
                size.multiply(other.size.pow((int) power, DIGITS), DIGITS).multiply(BigDecimal.valueOf(rest), DIGITS),
                new UnitDimension(powers[0], powers[1], powers[2], powers[3], powers[4], powers[5], powers[6]));
    }

    private static MisuseException unknown(String text) {
        return new MisuseException(
                "'" + text + "' is no unit; expected one such as um, fs, MeV, MeV/c, GV/m, pC or deg; capitals count");
    }
}
