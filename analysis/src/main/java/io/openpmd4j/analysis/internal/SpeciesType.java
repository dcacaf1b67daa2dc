package io.openpmd4j.analysis.internal;

import io.openpmd4j.analysis.Constants;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the attribute {@code speciesType} says of a species that stores no mass or charge. Masses are those of CODATA
 * 2022, and else of the Particle Data Group's review of 2024.
 *
 * @param mass in kilograms; of the neutral particle if the charge is open
 * @param charge in coulombs; NaN for an atom or a molecule, whose name leaves it open
 * @param assumption what was taken for a mass that the name leaves open; empty if nothing
 */
public record SpeciesType(double mass, double charge, String assumption) {
    private static final double KILOGRAMS_PER_MEV =
            1e6 * Constants.ELEMENTARY_CHARGE / Constants.SPEED_OF_LIGHT / Constants.SPEED_OF_LIGHT;
    private static final double ELECTRON_MEV = 0.51099895069;
    private static final double PROTON_MEV = 938.27208943;
    private static final double DALTON_MEV = 931.49410372;
    public static final double ELECTRON_MASS = ELECTRON_MEV * KILOGRAMS_PER_MEV;

    /** A charge state as Bmad writes it: {@code He++} or {@code #12C+6}. */
    private static final Pattern ION = Pattern.compile("([^+-]+)(\\++|-+|[+-][0-9]{1,3})");

    public static Optional<SpeciesType> named(String text) {
        String name = text.strip().replaceFirst(";$", "").replaceFirst("^other: *", "");
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[-_](?=.)", "");
        return (plain.startsWith("anti")
                        ? particle(plain.substring("anti".length()))
                                .map(type -> new SpeciesType(type.mass, 0 - type.charge, ""))
                        : particle(plain))
                .or(() -> atomic(name));
    }

    private static Optional<SpeciesType> particle(String name) {
        return switch (name) {
            case "electron" -> of(ELECTRON_MEV, -1);
            case "positron" -> of(ELECTRON_MEV, 1);
            case "muon" -> of(105.6583755, -1);
            case "tau" -> of(1776.86, -1);
            case "photon", "gluon", "electronneutrino", "muonneutrino", "tauneutrino" -> of(0, 0);
            case "up" -> of(2.16, 2.0 / 3);
            case "down" -> of(4.70, -1.0 / 3);
            case "charm" -> of(1273, 2.0 / 3);
            case "strange" -> of(93.5, -1.0 / 3);
            case "top" -> of(172_570, 2.0 / 3);
            case "bottom" -> of(4183, -1.0 / 3);
            case "wplusboson" -> of(80_369.2, 1);
            case "wminusboson" -> of(80_369.2, -1);
            case "wboson" -> of(80_369.2, Double.NaN);
            case "zboson" -> of(91_188, 0);
            case "higgs" -> of(125_200, 0);
            case "proton" -> of(PROTON_MEV, 1);
            case "neutron" -> of(939.56542194, 0);
            case "deuteron" -> of(1875.612945, 1);
            case "triton" -> of(2808.92113668, 1);
            case "helion" -> of(2808.39161112, 2);
            case "alpha" -> of(3727.3794118, 2);
            case "pion+" -> of(139.57039, 1);
            case "pion-" -> of(139.57039, -1);
            case "pion0" -> of(134.9768, 0);
            // As openPMD-beamphysics has them, without the binding energy.
            case "h-" -> of(PROTON_MEV + 2 * ELECTRON_MEV, -1);
            case "h2+" -> of(2 * PROTON_MEV + ELECTRON_MEV, 1);
            default -> Optional.empty();
        };
    }

    private static Optional<SpeciesType> atomic(String name) {
        Matcher ion = ION.matcher(name);
        boolean charged = ion.matches();
        double state = charged ? chargeState(ion.group(2)) : Double.NaN;
        return Atoms.massOf(charged ? ion.group(1) : name)
                .map(neutral -> new SpeciesType(
                        neutral.daltons() * DALTON_MEV * KILOGRAMS_PER_MEV - (charged ? state * ELECTRON_MASS : 0),
                        state * Constants.ELEMENTARY_CHARGE,
                        neutral.assumption()));
    }

    private static int chargeState(String signs) {
        return Character.isDigit(signs.charAt(signs.length() - 1))
                ? Integer.parseInt(signs)
                : signs.length() * (signs.charAt(0) == '+' ? 1 : -1);
    }

    private static Optional<SpeciesType> of(double restEnergyInMeV, double chargeNumber) {
        return Optional.of(new SpeciesType(
                restEnergyInMeV
                        * 1e6
                        * Constants.ELEMENTARY_CHARGE
                        / Constants.SPEED_OF_LIGHT
                        / Constants.SPEED_OF_LIGHT,
                chargeNumber * Constants.ELEMENTARY_CHARGE,
                ""));
    }
}
