package io.openpmd4j.spark.internal.write;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.openpmd4j.spark.internal.Jobs;
import io.openpmd4j.spark.internal.read.Rows;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;

/**
 * A first pass over the rows, which finds the iterations in each partition and the extent of their meshes.
 *
 * @param rows the same object must be written, since another plan may cut other partitions
 * @param partitions for each iteration, the rows that each partition has of it
 */
record Survey(JavaRDD<InternalRow> rows, NavigableMap<Long, Tally> tallies, Map<Long, Map<Integer, Long>> partitions) {
    /** The iterations that one job writes. Each costs a task that meets it an open part. */
    static final int AT_ONCE = 32;

    private static final String ORDER = "__openpmd_order";

    static JavaRDD<InternalRow> rowsOf(Dataset<Row> data) {
        return data.queryExecution().toRdd().toJavaRDD();
    }

    static Survey of(Dataset<Row> data, Layout layout) {
        if (layout.isOfCells()) {
            Stream<String> indices = layout.axes().stream().map(axis -> axis.label() + MeshAxis.INDEX);
            Column[] keys = Stream.concat(layout.split() ? Stream.of(Rows.ITERATION) : Stream.empty(), indices)
                    .map(data::col)
                    .toArray(Column[]::new);
            return take(data.sort(keys), layout);
        }
        Survey survey = take(data, layout);
        Multiset<Integer> iterations = HashMultiset.create();
        survey.partitions.values().forEach(rows -> iterations.addAll(rows.keySet()));
        if (iterations.entrySet().stream().allMatch(entry -> entry.getCount() <= 2 * AT_ONCE)) {
            return survey;
        }
        // Every job would compute such a partition again, which is quadratic in the iterations.
        int count = Math.max(survey.rows.getNumPartitions(), survey.tallies.size() / AT_ONCE + 1);
        Column[] keys = {functions.col(Rows.ITERATION), functions.col(ORDER)};
        return take(
                data.withColumn(ORDER, functions.monotonically_increasing_id())
                        .repartitionByRange(count, keys)
                        .sortWithinPartitions(keys)
                        .drop(ORDER),
                layout);
    }

    private static Survey take(Dataset<Row> data, Layout layout) {
        JavaRDD<InternalRow> rows = rowsOf(data);
        List<Map<Long, Tally>> found = Jobs.run(rows, (number, each) -> count(each, layout));
        NavigableMap<Long, Tally> tallies = new TreeMap<>();
        Map<Long, Map<Integer, Long>> partitions = new HashMap<>();
        for (int partition = 0; partition < found.size(); partition++) {
            for (Map.Entry<Long, Tally> entry : found.get(partition).entrySet()) {
                tallies.computeIfAbsent(entry.getKey(), index -> new Tally(layout))
                        .addAll(entry.getValue());
                partitions
                        .computeIfAbsent(entry.getKey(), index -> new TreeMap<>())
                        .put(partition, entry.getValue().rows);
            }
        }
        return new Survey(rows, tallies, partitions);
    }

    private static Map<Long, Tally> count(Iterator<InternalRow> rows, Layout layout) {
        Map<Long, Tally> tallies = new HashMap<>();
        Tally tally = null;
        long current = 0;
        while (rows.hasNext()) {
            InternalRow row = rows.next();
            long index = layout.iterationOf(row);
            if (tally == null || index != current) {
                current = index;
                tally = tallies.computeIfAbsent(index, unused -> new Tally(layout));
            }
            tally.add(row);
        }
        return tallies;
    }
}
