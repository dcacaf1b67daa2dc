package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.error.MisuseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10um        | m      | 1e-5
            10 µm       | m      | 1e-5
            −.5μm       | m      | -5e-7
            3m          | m      | 3
            3mm         | m      | 0.003
            2ps         | s      | 2e-12
            1eV         | J      | 1.602176634e-19
            1e1eV       | J      | 1.602176634e-18
            5MeV        | J      | 8.01088317e-13
            -1e         | C      | -1.602176634e-19
            2GV/m       | V/m    | 2e9
            1e18cm^-3   | 1/m^3  | 1e24
            1e18/cm³    | 1/m^3  | 1e24
            1 cm-3      | 1/m^3  | 1e6
            2 kg*m/s    | kg m/s | 2
            3mT         | T      | 0.003
            180°        | rad    | 3.141592653589793
            2mrad       |        | 0.002
            1.5e-6      | m      | 1.5e-6
            -Infinity   | m      | -Infinity
            inf         | m      | Infinity
            """)
    void aValueIsTheDoubleThatItsSiNumberIs(String text, String unit, double si) {
        assertThat(Units.parse(text, unit == null ? "" : unit)).isEqualTo(si);
    }

    @Test
    void massesAndMomentaTakeTheSpeedOfLight() {
        assertThat(Units.parse("510.99895069keV/c^2", "kg")).isCloseTo(Fixtures.ELECTRON_MASS, withinPercentage(1e-8));
        assertThat(Units.parse("510.99895069 keV/c", "kg m/s")).isCloseTo(Fixtures.MC, withinPercentage(1e-8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5MeV   | m      | does not fit a quantity in m
            5MeV   | kg m/s | write 5MeV/c
            5um    |        | give a bare number
            5mev   | J      | 'mev' is no unit
            45d    | rad    | 'd' is no unit
            5f     | s      | 'f' is no unit
            NaN    | m      | is no number
            5 m//s | m/s    | is no unit
            1,5um  | m      | is no number
            um     | m      | is no number
            """)
    void whatDoesNotFitIsNamed(String text, String unit, String message) {
        assertThatThrownBy(() -> Units.parse(text, unit == null ? "" : unit))
                .isInstanceOf(MisuseException.class)
                .hasMessageContaining(message);
    }

    @Test
    void valuesAreShownInShortNumbers() {
        assertThat(Units.format(1.773e-10, "s")).isEqualTo("177.3 ps");
        assertThat(Units.format(8.01088317e-13, "J")).isEqualTo("5 MeV");
        assertThat(Units.format(0.05, "J")).isEqualTo("50 mJ");
        assertThat(Units.format(2e24, "1/m^3")).isEqualTo("2 × 10²⁴ 1/m³");
        assertThat(Units.format(1.000001, 1.000002, "m")).isEqualTo("1.000001 m to 1.000002 m");
    }
}
