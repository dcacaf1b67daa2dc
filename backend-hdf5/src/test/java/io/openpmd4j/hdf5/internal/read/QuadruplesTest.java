package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuadruplesTest {
    @ParameterizedTest
    @CsvSource({
        // One, and the least that 80 bits can add to it.
        "3fff0000000000000000000000000000, 3fff8000000000000000, true",
        "3fff0000000000000002000000000000, 3fff8000000000000001, true",
        // A third rounds up, and ties go to the even neighbour.
        "bffd5555555555555555555555555555, bffdaaaaaaaaaaaaaaab, false",
        "3fff0000000000000001000000000000, 3fff8000000000000000, false",
        "3fff0000000000000003000000000000, 3fff8000000000000002, false",
        // Rounding carries into the exponent, and a NaN stays one.
        "3fffffffffffffffffffffffffffffff, 40008000000000000000, false",
        "7fff0000000000000000000000000001, 7fffc000000000000000, false"
    })
    void roundsToNearestEven(String quadruple, String longDouble, boolean exact) {
        byte[] bytes = HexFormat.of().parseHex(quadruple);
        assertThat(Quadruples.toLongDoubles(ByteBuffer.wrap(bytes), ByteOrder.BIG_ENDIAN))
                .isEqualTo(exact);
        Bytes.reverse(bytes);
        assertThat(HexFormat.of().formatHex(bytes)).isEqualTo("00".repeat(6) + longDouble);
    }
}
