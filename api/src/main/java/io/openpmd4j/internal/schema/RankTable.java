package io.openpmd4j.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** openPMD-api's table of the writers' hosts: a dataset of characters at the root, with a NUL-terminated row for each rank. */
public final class RankTable {
    public static final String NAME = "rankTable";

    /** A million ranks with names of the greatest length that Linux allows. */
    private static final long MAX_BYTES = 65L << 20;

    private RankTable() {}

    /** Returns the rows, one after another and all of one width. */
    public static byte[] encode(List<String> hosts) {
        List<byte[]> names = hosts.stream().map(host -> host.getBytes(UTF_8)).toList();
        int width = 1 + names.stream().mapToInt(name -> name.length).max().orElse(0);
        byte[] rows = new byte[names.size() * width];
        for (int rank = 0; rank < names.size(); rank++) {
            System.arraycopy(names.get(rank), 0, rows, rank * width, names.get(rank).length);
        }
        return rows;
    }

    /** Returns whether a dataset can be such a table. */
    public static boolean fits(DataType type, Box shape) {
        return (type == DataType.CHAR || type == DataType.INT8 || type == DataType.UINT8)
                && shape.rank() == 2
                && shape.extent(1) > 0
                && shape.count() <= MAX_BYTES;
    }

    public static List<String> decode(Values table, Box shape) {
        ByteBuffer rows = (ByteBuffer) table.buffer();
        int width = (int) shape.extent(1);
        List<String> hosts = new ArrayList<>();
        byte[] row = new byte[width];
        while (rows.hasRemaining()) {
            rows.get(row);
            int end = Bytes.indexOf(row, (byte) 0);
            hosts.add(new String(row, 0, end < 0 ? width : end, UTF_8));
        }
        return List.copyOf(hosts);
    }
}
