package io.openpmd4j.hdf5.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decoders are checked against libhdf5's chunks by the reader's tests; here they judge the encoders. */
class FiltersTest {
    @ParameterizedTest
    @CsvSource({"1, 4", "2, 8", "3, 0", "32004, 0", "32004, 100", "32015, 3"})
    void decodesWhatItEncodesAndNeverOverflows(int id, int clientValue) {
        Codec codec = Filters.codec(id, clientValue);
        var random = new Random(id);
        for (int size : new int[] {1, 7, 100, 1001, 70_000}) {
            byte[] original = new byte[size];
            random.nextBytes(original);
            Arrays.fill(original, 0, size / 2, (byte) 5);
            ByteBuffer encoded = ByteBuffer.allocate(3 + codec.maxEncodedSize(size))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .position(3);
            codec.encode(ByteBuffer.wrap(original), encoded);
            encoded.flip();

            ByteBuffer decoded = ByteBuffer.allocate(size);
            codec.decode(encoded.position(3), decoded);
            assertThat(decoded.hasRemaining()).isFalse();
            assertThat(decoded.array()).isEqualTo(original);
            assertThatThrownBy(() -> codec.decode(encoded.position(3), ByteBuffer.allocate(size - 1)))
                    .isInstanceOf(DamagedDataException.class);
        }
    }
}
