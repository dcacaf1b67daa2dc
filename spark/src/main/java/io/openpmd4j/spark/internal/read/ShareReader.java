package io.openpmd4j.spark.internal.read;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Iteration;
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
    private final Iterator<Slice> slices;
    private Iterator<Box> boxes = Collections.emptyIterator();
    private @Nullable Series series;
    private @Nullable Slice current;
    private long bytesOfClosed;
    private @Nullable Rows rows;
    private @Nullable ColumnarBatch batch;

    record Slice(String series, long iteration, long[] offset, long[] extent) implements Serializable {}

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
    }

    @Override
    public boolean next() {
        while (!boxes.hasNext()) {
            if (!slices.hasNext()) {
                return false;
            }
            Slice slice = slices.next();
            moveTo(slice);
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
        return new CustomTaskMetric[] {new BytesRead.OfTask(bytesRead())};
    }

    @Override
    public void close() {
        if (series != null) {
            series.close();
        }
    }

    private void moveTo(Slice slice) {
        Source one = source.only(slice.series());
        if (series == null || !slice.series().equals(requireNonNull(current).series())) {
            bytesOfClosed = bytesRead();
            close();
            series = one.open();
            current = null;
        }
        if (current == null || current.iteration() != slice.iteration()) {
            Iteration iteration = series.iteration(slice.iteration());
            rows = one.rows(iteration)
                    .orElseThrow(() -> new DamagedDataException("the " + source + " is gone since the query began")
                            .at(iteration.toString()));
        }
        current = slice;
    }

    private long bytesRead() {
        return bytesOfClosed + (series == null ? 0 : series.statistics().bytesRead());
    }
}
