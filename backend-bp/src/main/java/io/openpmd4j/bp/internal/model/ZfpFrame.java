package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Zfp;
import io.openpmd4j.internal.codec.ZfpMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What follows the first four bytes of an {@link OperatorFrame} of zfp.
 *
 * <pre>rank:u64  extent:u64[rank]  type:u32  libraryVersion:u8[3]  parameters:u8  (length:u8 name  length:u8 value)*  stream</pre>
 *
 * ADIOS2 gives zfp the extents in their own order, so its first axis is coded as if it were the fastest.
 */
final class ZfpFrame {
    /** The minor version of ADIOS2 2 from which zfp gets four axes, and not three. The frame does not tell. */
    private static final int FOUR_AXES_FROM = 11;

    private ZfpFrame() {}

    static void decode(Bytes body, int writerVersion, ByteBuffer raw) {
        int rank = body.count(body.u64(0), Long.BYTES, "axes");
        long at = Long.BYTES * (rank + 1L);
        DataType type = TypeCodes.ofBp5((int) body.u32(at));
        long[] extents = extents(body, rank, writerVersion >= FOUR_AXES_FROM ? 4 : 3);
        extents[extents.length - 1] *= type.isComplex() ? 2 : 1;

        Map<String, String> parameters = new HashMap<>();
        int count = body.u8(at + 7);
        at += 8;
        for (int i = 0; i < count; i++) {
            Bytes name = body.slice(at + 1, body.u8(at));
            at += 1 + name.length();
            Bytes value = body.slice(at + 1, body.u8(at));
            at += 1 + value.length();
            parameters.put(name.text().toLowerCase(Locale.ROOT), value.text().strip());
        }
        new Zfp(type.partType(), extents, modeOf(parameters, type.partType(), extents.length))
                .decode(body.from(at).buffer(), raw);
    }

    /** Drops the axes of one element, and merges the first ones until few enough are left. */
    private static long[] extents(Bytes body, int rank, int most) {
        List<Long> kept = new ArrayList<>();
        for (int axis = rank; axis > 0; axis--) {
            long extent = body.u64((long) Long.BYTES * axis);
            if (extent < 1 || extent > Integer.MAX_VALUE || (kept.size() == most && kept.get(0) > Integer.MAX_VALUE)) {
                throw new DamagedDataException("a zfp block has an axis of " + extent + " elements");
            } else if (kept.size() == most) {
                kept.set(0, kept.get(0) * extent);
            } else if (extent > 1) {
                kept.add(0, extent);
            }
        }
        return kept.isEmpty()
                ? new long[] {1}
                : kept.stream().mapToLong(Long::longValue).toArray();
    }

    private static ZfpMode modeOf(Map<String, String> parameters, DataType type, int axes) {
        try {
            if (parameters.containsKey("accuracy")) {
                return ZfpMode.ofAccuracy(Double.parseDouble(parameters.get("accuracy")));
            } else if (parameters.containsKey("rate")) {
                return ZfpMode.ofRate(Double.parseDouble(parameters.get("rate")), type, axes);
            } else if (parameters.containsKey("precision")) {
                return ZfpMode.ofPrecision((long) Double.parseDouble(parameters.get("precision")));
            }
        } catch (NumberFormatException e) {
            throw new DamagedDataException("a zfp block has the parameters " + parameters, e);
        }
        throw new UnsupportedFeatureException("a zfp block has neither accuracy, rate nor precision: " + parameters);
    }
}
