package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A step as BP5's {@code md.idx} lists it. After the header come records of two kinds:
 *
 * <pre>
 * 'w'  length:u64  writers:u64  aggregators:u64  subfiles:u64  subfile:u64[writers]     holds until the next 'w'
 * 's'  length:u64  position:u64  size:u64  flushes:u64  for each writer its {@link Placement}
 * </pre>
 *
 * @param position where the step's metadata is in {@code md.0}
 * @param size its bytes there, with any that are unused before the next step
 */
public record IndexEntry(long position, long size, List<Placement> writers) {
    static final int WRITER_MAP = 'w';
    static final int STEP = 's';
    static final int RECORD_HEADER = 9;
    static final int FIXED_BYTES = 24;

    /** Whether a record's length suits the counts in the fixed part of its body. */
    static boolean isConsistent(int kind, long length, Bytes fixed, int writers) {
        long count = fixed.u64(kind == WRITER_MAP ? 0 : 16);
        if (count < 0 || count > Integer.MAX_VALUE / 16) {
            return false;
        }
        return kind == WRITER_MAP
                ? count > 0 && length == FIXED_BYTES + 8 * count
                : writers > 0 && length == FIXED_BYTES + 8L * writers * (2 * count + 1);
    }

    static int[] readWriterMap(Bytes body) {
        int[] subfiles = new int[body.count(body.u64(0), 8, "writers")];
        for (int i = 0; i < subfiles.length; i++) {
            long subfile = body.u64(FIXED_BYTES + 8L * i);
            // No file has a negative number, so the blocks of such a writer are reported as missing.
            subfiles[i] = subfile == (int) subfile ? (int) subfile : -1;
        }
        return subfiles;
    }

    static IndexEntry read(Bytes body, int[] subfiles) {
        int numbers = 2 * body.count(body.u64(16), 16 * Math.max(1, subfiles.length), "flushes") + 1;
        List<Placement> writers = new ArrayList<>(subfiles.length);
        long at = FIXED_BYTES;
        for (int subfile : subfiles) {
            long[] flushes = new long[numbers];
            for (int i = 0; i < numbers; i++, at += 8) {
                flushes[i] = body.u64(at);
            }
            writers.add(new Placement(subfile, flushes));
        }
        return new IndexEntry(body.u64(0), body.u64(8), writers);
    }

    /** Writes this step, after a writer map if its own differs from the current one. Returns its own. */
    public int[] write(ByteSink out, int[] currentMap) {
        int[] map = new int[writers.size()];
        int subfiles = 0;
        int numbers = 1;
        for (int i = 0; i < map.length; i++) {
            map[i] = writers.get(i).subfile();
            subfiles = Math.max(subfiles, map[i] + 1);
            numbers = Math.max(numbers, writers.get(i).flushes().length);
        }
        if (!Arrays.equals(map, currentMap)) {
            out.u8(WRITER_MAP)
                    .u64(FIXED_BYTES + 8L * map.length)
                    .u64(map.length)
                    .u64(subfiles)
                    .u64(subfiles);
            for (int subfile : map) {
                out.u64(subfile);
            }
        }
        out.u8(STEP)
                .u64(FIXED_BYTES + 8L * map.length * numbers)
                .u64(position)
                .u64(size)
                .u64(numbers / 2);
        for (Placement writer : writers) {
            out.skip(8L * (numbers - writer.flushes().length));
            for (long number : writer.flushes()) {
                out.u64(number);
            }
        }
        return map;
    }
}
