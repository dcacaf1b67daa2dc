package io.openpmd4j.analysis;

import java.util.Locale;
import java.util.Optional;

/**
 * What the attribute {@code speciesType} says of a species that stores no mass or charge. Masses are those of CODATA 2022.
 *
 * @param mass in kilograms
 * @param charge in coulombs
 */
record SpeciesType(double mass, double charge) {
    private static final double ELECTRON_MEV = 0.51099895069;
    private static final double MUON_MEV = 105.6583755;
    private static final double PROTON_MEV = 938.27208943;
    private static final double NEUTRON_MEV = 939.56542194;
    private static final double DEUTERON_MEV = 1875.612945;

    static Optional<SpeciesType> named(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "")) {
            case "electron" -> of(ELECTRON_MEV, -1);
            case "positron" -> of(ELECTRON_MEV, 1);
            case "muon" -> of(MUON_MEV, -1);
            case "antimuon" -> of(MUON_MEV, 1);
            case "proton" -> of(PROTON_MEV, 1);
            case "antiproton" -> of(PROTON_MEV, -1);
            case "neutron" -> of(NEUTRON_MEV, 0);
            case "deuteron" -> of(DEUTERON_MEV, 1);
            case "photon" -> of(0, 0);
            default -> Optional.empty();
        };
    }

    private static Optional<SpeciesType> of(double restEnergyInMeV, int chargeNumber) {
        return Optional.of(new SpeciesType(
                restEnergyInMeV
                        * 1e6
                        * Constants.ELEMENTARY_CHARGE
                        / Constants.SPEED_OF_LIGHT
                        / Constants.SPEED_OF_LIGHT,
                chargeNumber * Constants.ELEMENTARY_CHARGE));
    }
}
