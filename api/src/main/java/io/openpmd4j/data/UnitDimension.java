package io.openpmd4j.data;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The powers of the seven SI base quantities that make up a record's unit.
 *
 * @param length the power of the metre
 * @param mass the power of the kilogram
 * @param time the power of the second
 * @param current the power of the ampere
 * @param temperature the power of the kelvin
 * @param amount the power of the mole
 * @param luminousIntensity the power of the candela
 */
public record UnitDimension(
        double length,
        double mass,
        double time,
        double current,
        double temperature,
        double amount,
        double luminousIntensity) {
    /** A pure number. */
    public static final UnitDimension NONE = of(0, 0, 0, 0);
    /** Metres. */
    public static final UnitDimension LENGTH = of(1, 0, 0, 0);
    /** Kilograms. */
    public static final UnitDimension MASS = of(0, 1, 0, 0);
    /** Seconds. */
    public static final UnitDimension TIME = of(0, 0, 1, 0);
    /** Coulombs. */
    public static final UnitDimension CHARGE = of(0, 0, 1, 1);
    /** Metres per second. */
    public static final UnitDimension VELOCITY = of(1, 0, -1, 0);
    /** Kilogram metres per second. */
    public static final UnitDimension MOMENTUM = of(1, 1, -1, 0);
    /** Joules. */
    public static final UnitDimension ENERGY = of(2, 1, -2, 0);
    /** Volts. */
    public static final UnitDimension POTENTIAL = of(2, 1, -3, -1);
    /** Volts per metre. */
    public static final UnitDimension ELECTRIC_FIELD = of(1, 1, -3, -1);
    /** Teslas. */
    public static final UnitDimension MAGNETIC_FIELD = of(0, 1, -2, -1);
    /** Coulombs per cubic metre. */
    public static final UnitDimension CHARGE_DENSITY = of(-3, 0, 1, 1);
    /** Amperes per square metre. */
    public static final UnitDimension CURRENT_DENSITY = of(-2, 0, 0, 1);

    private static final List<String> BASE_SYMBOLS = List.of("m", "kg", "s", "A", "K", "mol", "cd");

    /** Makes a dimension; a power of negative zero counts as zero. */
    public UnitDimension {
        length += 0.0;
        mass += 0.0;
        time += 0.0;
        current += 0.0;
        temperature += 0.0;
        amount += 0.0;
        luminousIntensity += 0.0;
    }

    /** Returns the dimension of a mechanical or an electrical quantity. */
    public static UnitDimension of(double length, double mass, double time, double current) {
        return new UnitDimension(length, mass, time, current, 0, 0, 0);
    }

    /** Returns the seven powers in the standard's order. */
    public double[] powers() {
        return new double[] {length, mass, time, current, temperature, amount, luminousIntensity};
    }

    /** Returns the SI unit as people write it, such as {@code V/m}; empty for a pure number. */
    @Override
    public String toString() {
        if (equals(MOMENTUM)) {
            return "kg m/s";
        }
        Map<String, UnitDimension> named = new LinkedHashMap<>();
        named.put("T", MAGNETIC_FIELD);
        named.put("C", CHARGE);
        named.put("V", POTENTIAL);
        named.put("N", of(1, 1, -2, 0));
        named.put("J", ENERGY);
        named.put("W", of(2, 1, -3, 0));
        for (int perLength = 0; perLength <= 3; perLength++) {
            var timesLength =
                    new UnitDimension(length + perLength, mass, time, current, temperature, amount, luminousIntensity);
            for (var unit : named.entrySet()) {
                // Force per length is more often meant as energy per area or volume.
                if (timesLength.equals(unit.getValue())
                        && (perLength == 0 || !unit.getKey().equals("N"))) {
                    return perLength == 0 ? unit.getKey() : unit.getKey() + "/" + power("m", perLength);
                }
            }
        }
        return inBaseUnits();
    }

    private String inBaseUnits() {
        List<String> above = new ArrayList<>();
        List<String> below = new ArrayList<>();
        double[] powers = powers();
        for (int i = 0; i < powers.length; i++) {
            if (powers[i] != 0) {
                (powers[i] > 0 ? above : below).add(power(BASE_SYMBOLS.get(i), Math.abs(powers[i])));
            }
        }
        if (below.isEmpty()) {
            return String.join(" ", above);
        }
        return (above.isEmpty() ? "1" : String.join(" ", above)) + "/"
                + (below.size() == 1 ? below.get(0) : "(" + String.join(" ", below) + ")");
    }

    private static String power(String symbol, double power) {
        if (power == 1) {
            return symbol;
        }
        return symbol + "^" + (power == Math.rint(power) ? Long.toString((long) power) : Double.toString(power));
    }
}
