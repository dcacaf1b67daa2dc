package io.openpmd4j.hdf5.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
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

    /** The lanes overflow soonest with all bits set, and every length has its own tail. */
    @Test
    void fletcher32IsThatOfItsDefinition() {
        Random random = new Random(1);
        for (int length : new int[] {0, 1, 2, 7, 8, 9, 15, 16, 2879, 2880, 2881, 2888, 64 * 2880, 1_300_001}) {
            for (int fill : new int[] {0, -1, 1}) {
                byte[] bytes = new byte[length];
                Arrays.fill(bytes, (byte) fill);
                if (fill == 1) {
                    random.nextBytes(bytes);
                }
                long first = 0;
                long second = 0;
                for (int at = 0; at < length; at += 2) {
                    first += (bytes[at] & 0xff) << 8 | (at + 1 < length ? bytes[at + 1] & 0xff : 0);
                    first = (first & 0xffff) + (first >> 16);
                    second += first;
                    second = (second & 0xffff) + (second >> 16);
                }
                assertThat(new Fletcher32().checksum(ByteBuffer.wrap(bytes)))
                        .as("%d bytes of %d", length, fill)
                        .isEqualTo((int) (second << 16 | first));
            }
        }
    }
}
