package io.openpmd4j.spark.internal;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads one partition on an executor, in batches of columns. */
final class ShareReader implements PartitionReader<ColumnarBatch> {
    private static final int BATCH_ROWS = 1 << 16;

    private final Source source;
    private final StructType columns;
    private final Series series;
    private final Iterator<Slice> slices;
    private Iterator<Box> boxes = Collections.emptyIterator();
    private long iteration;
    private @Nullable Rows rows;
    private @Nullable ColumnarBatch batch;

    record Slice(long iteration, long[] offset, long[] extent) implements Serializable {}

    record Share(List<Slice> slices) implements InputPartition {}

    record Factory(Source source, StructType columns) implements PartitionReaderFactory {
        @Override
        public boolean supportColumnarReads(InputPartition partition) {
            return true;
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
            return new ShareReader(source, columns, (Share) partition);
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            throw new UnsupportedOperationException("openpmd is read by columns");
        }
    }

    private ShareReader(Source source, StructType columns, Share share) {
        this.source = source;
        this.columns = columns;
        slices = share.slices().iterator();
        series = source.open();
    }

    @Override
    public boolean next() {
        while (!boxes.hasNext()) {
            if (!slices.hasNext()) {
                return false;
            }
            Slice slice = slices.next();
            if (rows == null || iteration != slice.iteration()) {
                iteration = slice.iteration();
                rows = source.rows(series.iteration(iteration))
                        .orElseThrow(() -> new DamagedDataException("the " + source + " is gone since the query began")
                                .at(series.iteration(iteration).toString()));
            }
            boxes = Box.of(slice.offset(), slice.extent()).split(BATCH_ROWS).iterator();
        }
        Box box = boxes.next();
        batch = new ColumnarBatch(requireNonNull(rows).read(columns, box), (int) box.count());
        return true;
    }

    @Override
    public ColumnarBatch get() {
        return requireNonNull(batch);
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
        return new CustomTaskMetric[] {new BytesRead.OfTask(series.statistics().bytesRead())};
    }

    @Override
    public void close() {
        series.close();
    }
}
