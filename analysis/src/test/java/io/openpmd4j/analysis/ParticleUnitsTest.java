package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParticleUnitsTest extends Fixtures {
    private static final double DALTON = 1.66053906892e-27;

    private Particles typed(String type, Consumer<ParticleSpecies> more) {
        return particles(1, e -> {
            store(e, "position/x", 0);
            e.setAttribute("speciesType", type);
            more.accept(e);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    anti-muon | 0.1134289257 | 1
    electron; | 5.485799090e-4 | -1
    anti-tau | 1.90754 | 1
    anti-neutron | 1.00866491606 | 0
    anti-electron-neutrino | 0 | 0
    anti-up | 2.31885e-3 | -0.66666667
    w-minus-boson | 86.2799 | -1
    higgs | 134.408 | 0
    H- | 1.00837363 | -1
    H2+ | 2.01510151 | 1
    '#4He++' | 4.001506179 | 2
    '#12C+6' | 11.9967085 | 6
    Si | 28.085 | NaN
    '#3He' | 3.0160293 | NaN
    '#2H2O' | 20.0272 | NaN
    CO | 28.010 | NaN
    Co | 58.9332 | NaN
    K4[Fe(CN)6] | 368.345 | NaN
    """)
    void aSpeciesTypeGivesMassAndCharge(String type, double daltons, double state) {
        Particles one = typed(type, e -> {});
        assertThat(one.load("mass")[0] / DALTON).isCloseTo(daltons, within(1e-5 * daltons));
        if (Double.isNaN(state)) {
            assertThatThrownBy(() -> one.load("charge")).hasMessageContaining("has no charge state");
            assertThat(one.assumptions()).anyMatch(text -> text.contains("neutral"));
        } else {
            assertThat(one.load("charge")[0] / ELEMENTARY_CHARGE).isCloseTo(state, within(1e-7));
        }
    }

    @ParameterizedTest
    @CsvSource({"other:apple", "electron;proton", "Ca(OH", "H2)", "Xx"})
    void anUnknownTypeHasNoMass(String type) {
        assertThatThrownBy(() -> typed(type, e -> {}).load("mass")).hasMessageContaining("unknown speciesType");
    }

    @ParameterizedTest
    @CsvSource({"charge", "chargeState"})
    void anIonHasItsChargeState(String record) {
        Particles ion = typed("#4He", e -> create(e, record, DataType.INT32).store(new int[] {2}));
        assertThat(ion.load("charge")).containsExactly(2 * ELEMENTARY_CHARGE);
        assertThat(ion.load("mass")[0]).isCloseTo(6.644657345e-27, withinPercentage(1e-5));
    }

    @Test
    void photonsNeedNoMomentumRecord() {
        Particles photon = typed("photon", e -> {
            store(e, "velocity/x", 0.28).setUnitSI(SPEED_OF_LIGHT);
            store(e, "velocity/z", 0.96).setUnitSI(SPEED_OF_LIGHT);
            store(e, "totalMomentum", 10).setUnitSI(ELEMENTARY_CHARGE / SPEED_OF_LIGHT);
            store(e, "totalMomentumOffset", 990).setUnitSI(ELEMENTARY_CHARGE / SPEED_OF_LIGHT);
        });
        assertThat(photon.statistics().summary("kineticEnergy").mean())
                .isCloseTo(1000 * ELEMENTARY_CHARGE, withinPercentage(1e-10));
        assertThat(photon.load("px")[0]).isCloseTo(280 * ELEMENTARY_CHARGE / SPEED_OF_LIGHT, withinPercentage(1e-10));
        assertThat(photon.load("xp")[0]).isCloseTo(0.28 / 0.96, within(1e-14));
        Particles ofEnergy = typed("photon", e -> store(e, "totalEnergy", 3).setUnitSI(ELEMENTARY_CHARGE));
        assertThat(ofEnergy.load("p")[0]).isCloseTo(3 * ELEMENTARY_CHARGE / SPEED_OF_LIGHT, withinPercentage(1e-10));
        assertThat(typed("photon", e -> {}).statistics().weight()).isEqualTo(1);
    }

    private Particles monitor(boolean withReference) {
        return particles(2, e -> {
            store(e, "position/x", -1e-3, 1e-3);
            store(e, "position/t", 0, 3);
            store(e, "momentum/x", 0, 0.1);
            store(e, "momentum/t", 0, -0.5);
            e.record("momentum").setUnitDimension(UnitDimension.NONE);
            e.setAttribute("mass_ref", ELECTRON_MASS);
            if (withReference) {
                e.setAttribute("beta_gamma_ref", 0.75);
            }
        });
    }

    @Test
    void momentaRelativeToAReferenceParticleAreConverted() {
        Particles beam = monitor(true);
        assertThat(beam.unit("px")).isEqualTo("kg m/s");
        assertThat(beam.load("ux")).containsExactly(new double[] {0, 0.075}, within(1e-14));
        assertThat(beam.load("gamma")).containsExactly(new double[] {1.25, 1.625}, within(1e-14));
        assertThat(beam.load("uz"))
                .containsExactly(new double[] {0.75, Math.sqrt(1.625 * 1.625 - 1 - 0.075 * 0.075)}, within(1e-14));
        assertThat(beam.load("t")).containsExactly(0, 3 / SPEED_OF_LIGHT);
        assertThat(beam.coordinates()).containsExactly("x", "position/t", "t", "px", "pz", "momentum/t");
        assertThat(beam.unit("momentum/t")).isEmpty();
    }

    @Test
    void withoutTheReferenceParticleTheyAreNotCalledSi() {
        Particles beam = monitor(false);
        assertThat(beam.unit("px")).isEmpty();
        assertThat(beam.quantities()).doesNotContain("ux", "gamma", "kineticEnergy");
        assertThat(beam.statistics().omissions())
                .anyMatch(reason -> reason.contains("relative to a reference particle"));
    }

    @Test
    void unitsFollowTheDimensionsAndAssumptionsAreSaid() {
        Particles beam = particles(2, e -> {
            store(e, "position/x", 1, 2);
            store(e, "momentum/x", 2, 1);
            store(e, "momentum/z", 90, 90);
            store(e, "weighting", 2, 2);
            e.record("position").setUnitDimension(UnitDimension.TIME);
            e.record("momentum").setUnitDimension(UnitDimension.NONE).setAttribute("macroWeighted", 1L);
            makeElectrons(e);
        });
        assertThat(beam.load("px")).containsExactly(1, 0.5);
        assertThat(beam.assumptions()).containsExactly("momentum has no weightingPower; 1 is assumed");
        assertThat(beam.statistics().figures().stream().map(figure -> figure.name() + ":" + figure.unit()))
                .contains("px.mean:", "emittance.x:s", "twissGamma.x:1/s");
        assertThat(beam.assumptions()).anyMatch(text -> text.startsWith("momentum is stated as a pure number"));
    }
}
