package io.openpmd4j.cli.fuzz;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.filter.Filters;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/**
 * Jazzer's target for one of the codecs that we only read.
 *
 * <pre>room:u16  count:u8  clientValue:i32[count]  chunk      big-endian</pre>
 */
public final class DecoderTarget {
    /** ADIOS2's frame around zfp is no HDF5 filter. */
    static final Map<String, Integer> FILTERS = Map.of(
            "zfp", Filters.ZFP,
            "zfp-frame", 0,
            "blosc2", Filters.BLOSC2,
            "snappy", Filters.BLOSC,
            "szip", Filters.SZIP,
            "n-bit", Filters.N_BIT,
            "scale-offset", Filters.SCALE_OFFSET);

    private static String chosen;

    private DecoderTarget() {}

    public static void fuzzerInitialize(String[] arguments) {
        chosen = arguments[0];
    }

    public static void fuzzerTestOneInput(byte[] input) {
        check(chosen, input);
    }

    /** Returns the decoded bytes, or null if the input is refused. They must not depend on what the buffer held before. */
    static byte[] check(String name, byte[] input) {
        byte[] decoded = decode(FILTERS.get(name), input, (byte) 0);
        if (!Arrays.equals(decoded, decode(FILTERS.get(name), input, (byte) -1))) {
            throw new AssertionError("the result depends on bytes that are not the chunk's");
        }
        return decoded;
    }

    private static byte[] decode(int filter, byte[] input, byte filler) {
        if (input.length < 3 || input.length < 3 + Integer.BYTES * (input[2] & 0xff)) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(input);
        ByteBuffer raw = ByteBuffer.allocate(in.getChar());
        Arrays.fill(raw.array(), filler);
        int[] values = new int[in.get() & 0xff];
        Arrays.setAll(values, i -> in.getInt());
        try {
            if (filter == 0) {
                OperatorFrame.decode(new Bytes(input).from(in.position()), StoredBlock.Packing.FRAME, 12, raw);
            } else {
                Filters.codec(filter, values).decode(in, raw);
            }
            return Arrays.copyOf(raw.array(), raw.position());
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            return null;
        }
    }
}
