package io.openpmd4j.hdf5.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams that h5py wrote are among the reader's fixtures; these are the corners of the format. */
class LzfTest {
    @ParameterizedTest
    @CsvSource({"02616263, abc", "0161622001, ababa", "0061e00100, aaaaaaaaaaa", "01616120000062, aaaaab"})
    void decodesLiteralsAndOverlappingMatches(String hex, String text) {
        assertThat(decode(hex, text.length())).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({
        "026162, 9, cut short",
        "006120, 9, cut short",
        "0061e001, 99, cut short",
        "2000, 9, before its start",
        "00612001, 9, before its start",
        "02616263, 2, more than 2 bytes",
        "00612000, 3, more than 3 bytes"
    })
    void refusesADamagedStream(String hex, int room, String reason) {
        assertThatThrownBy(() -> decode(hex, room))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(reason);
    }

    /** Both buffers lie inside larger arrays, whose other bytes are out of bounds. */
    private static String decode(String hex, int room) {
        byte[] padded = HexFormat.of().parseHex("ffff" + hex + "0000");
        ByteBuffer encoded = ByteBuffer.wrap(padded).slice(1, padded.length - 3).position(1);
        ByteBuffer raw = ByteBuffer.allocate(room + 9).slice(2, room + 2).position(2);
        new Lzf().decode(encoded, raw);
        assertThat(encoded.hasRemaining()).isFalse();
        return StandardCharsets.US_ASCII.decode(raw.flip().position(2)).toString();
    }
}
