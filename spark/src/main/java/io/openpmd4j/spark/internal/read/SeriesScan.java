package io.openpmd4j.spark.internal.read;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.parallel.Balancer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.StringContains;
import org.apache.spark.sql.sources.StringEndsWith;
import org.apache.spark.sql.sources.StringStartsWith;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Plans a query on the driver: finds the regions that its filters leave, and balances them over partitions. */
public final class SeriesScan implements Batch, SupportsReportStatistics {
    private static final long SMALL_PARTITION_BYTES = 4 << 20;
    private static final long LARGE_PARTITION_BYTES = 128 << 20;

    private final Source source;
    private final StructType columns;
    private final List<Filter> filters;
    private @Nullable Plan plan;

    /** The iterations are stacked along a new first axis of the blocks, so that one call balances them all. */
    private record Plan(List<Place> iterations, List<Block> blocks, long rows) {}

    private record Place(String series, long iteration) {}

    private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

    public static final class Builder implements SupportsPushDownFilters, SupportsPushDownRequiredColumns {
        private final Source source;
        private StructType columns;
        private List<Filter> filters = List.of();

        public Builder(Source source, StructType columns) {
            this.source = source;
            this.columns = columns;
        }

        /** Whole regions are skipped and no single row, so Spark must still apply every filter. */
        @Override
        public Filter[] pushFilters(Filter[] all) {
            filters = Arrays.stream(all)
                    .filter(filter -> isOnSeries(filter)
                            || Bounds.of(filter).keySet().stream()
                                    .anyMatch(column -> source.skipping() || column.equals(Rows.ITERATION)))
                    .toList();
            return all;
        }

        @Override
        public Filter[] pushedFilters() {
            return filters.toArray(Filter[]::new);
        }

        @Override
        public void pruneColumns(StructType required) {
            columns = required;
        }

        @Override
        public Scan build() {
            return new SeriesScan(source, columns, filters);
        }
    }

    private SeriesScan(Source source, StructType columns, List<Filter> filters) {
        this.source = source;
        this.columns = columns;
        this.filters = filters;
    }

    @Override
    public StructType readSchema() {
        return columns;
    }

    @Override
    public String description() {
        return source + ", PushedFilters: " + filters;
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
        return new CustomMetric[] {new BytesRead()};
    }

    @Override
    public Statistics estimateStatistics() {
        return new Size(OptionalLong.of(bytes()), OptionalLong.of(plan().rows()));
    }

    @Override
    public InputPartition[] planInputPartitions() {
        List<InputPartition> partitions = new ArrayList<>();
        for (List<Box> share : Balancer.BY_BYTES.divideBlocks(plan().blocks(), partitionCount())) {
            if (!share.isEmpty()) {
                Map<Long, List<Box>> byIteration = share.stream()
                        .collect(Collectors.groupingBy(box -> box.offset(0), TreeMap::new, Collectors.toList()));
                partitions.add(new ShareReader.Share(byIteration.values().stream()
                        .flatMap(boxes -> Regions.joinedIfSmall(boxes).stream())
                        .map(this::unstacked)
                        .toList()));
            }
        }
        return partitions.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new ShareReader.Factory(source, columns);
    }

    /** Spark reuses the result of a scan that equals another. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SeriesScan scan
                && source.equals(scan.source)
                && columns.equals(scan.columns)
                && filters.equals(scan.filters);
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, columns, filters);
    }

    private synchronized Plan plan() {
        if (plan == null) {
            List<Place> iterations = new ArrayList<>();
            List<Block> blocks = new ArrayList<>();
            for (String path : source.paths()) {
                Source one = source.only(path);
                if (filters.stream().noneMatch(filter -> rulesOut(filter, one.label()))) {
                    try (Series series = one.open()) {
                        plan(one, series, iterations, blocks);
                    }
                }
            }
            plan = new Plan(
                    iterations,
                    blocks,
                    blocks.stream().mapToLong(block -> block.box().count()).sum());
        }
        return plan;
    }

    private static boolean isOnSeries(Filter filter) {
        return List.of(filter.references()).equals(List.of(Rows.SERIES));
    }

    private boolean rulesOut(Filter filter, String series) {
        if (!source.named() || !isOnSeries(filter)) {
            return false;
        }
        return (filter instanceof EqualTo equal && !series.equals(equal.value()))
                || (filter instanceof In in && !Arrays.asList(in.values()).contains(series))
                || (filter instanceof StringContains part && !series.contains(part.value()))
                || (filter instanceof StringStartsWith start && !series.startsWith(start.value()))
                || (filter instanceof StringEndsWith end && !series.endsWith(end.value()));
    }

    private void plan(Source one, Series series, List<Place> iterations, List<Block> blocks) {
        Map<String, Bounds> ranges = Bounds.ofAll(filters.toArray(Filter[]::new));
        Bounds indices = ranges.get(Rows.ITERATION);
        Set<Object> listed = listedIterations();
        for (Iteration iteration : series.iterations()) {
            long index = iteration.index();
            if ((indices != null && indices.excludes((double) index, (double) index))
                    || (listed != null && !listed.contains(index))) {
                continue;
            }
            Rows rows = one.rows(iteration).orElse(null);
            if (rows == null || rows.shape().count() == 0) {
                continue;
            }
            if (!blocks.isEmpty() && blocks.get(0).box().rank() != rows.shape().rank() + 1) {
                throw new MisuseException("the " + source + " has another rank in earlier iterations")
                        .at(iteration.toString());
            }
            for (Box box : rows.candidates(source.skipping() ? ranges : Map.of(), columns)) {
                blocks.add(new Block(Box.of(prepend(iterations.size(), box.offset()), prepend(1, box.extent()))));
            }
            iterations.add(new Place(one.path(), index));
        }
    }

    /** Returns the iterations that a filter lists, since its range would take in all between them. */
    private @Nullable Set<Object> listedIterations() {
        for (Filter filter : filters) {
            if (filter instanceof In in && in.attribute().equals(Rows.ITERATION)) {
                return new HashSet<>(Arrays.asList(in.values()));
            }
        }
        return null;
    }

    private long bytes() {
        return (long) ((double) plan().rows() * Math.max(1, columns.defaultSize()));
    }

    /** Enough to keep all cores busy, unless that makes them tiny. */
    private int partitionCount() {
        if (source.partitions() > 0) {
            return source.partitions();
        }
        scala.Option<SparkSession> session = SparkSession.getActiveSession();
        int cores = session.isDefined() ? session.get().sparkContext().defaultParallelism() : 1;
        long count = Math.max(bytes() / LARGE_PARTITION_BYTES + 1, Math.min(cores, bytes() / SMALL_PARTITION_BYTES));
        return (int) Math.min(count, Source.MAX_PARTITIONS);
    }

    private ShareReader.Slice unstacked(Box box) {
        Place place = plan().iterations().get((int) box.offset(0));
        return new ShareReader.Slice(
                place.series(),
                place.iteration(),
                Arrays.copyOfRange(box.offset(), 1, box.rank()),
                Arrays.copyOfRange(box.extent(), 1, box.rank()));
    }

    private static long[] prepend(long first, long[] rest) {
        return LongStream.concat(LongStream.of(first), LongStream.of(rest)).toArray();
    }
}
