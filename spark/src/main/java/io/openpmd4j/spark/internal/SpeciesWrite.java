package io.openpmd4j.spark.internal;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Writes a DataFrame as the species of a new iteration. The driver holds the series, and each partition is a part. */
final class SpeciesWrite implements WriteBuilder, Write, BatchWrite {
    private final String path;
    private final long index;
    private final PartWriter.Content content;
    private final OptionalDouble seconds;
    private final Optional<Origin> origin;

    /** Whether the columns iteration and iteration_time are as they were read raw. */
    private final boolean rawIndex;

    private final boolean rawTime;
    private @Nullable Series series;
    private @Nullable SharedIteration iteration;

    SpeciesWrite(CaseInsensitiveStringMap options, StructType schema) {
        path = Settings.path(options);
        Settings.requireKnown(options, List.of("species", "iteration", "time", "attributes", "config"));
        String species = options.get("species");
        if (species == null) {
            throw new MisuseException("writing needs the option species").at(path.toString());
        }
        index = Settings.number(options, "iteration", 0, -1);
        int iterationColumn = List.of(schema.fieldNames()).indexOf(Rows.ITERATION);
        if (iterationColumn >= 0 && !schema.apply(iterationColumn).dataType().equals(DataTypes.LongType)) {
            throw new MisuseException("the column iteration must be a bigint, or be dropped").at(path.toString());
        }
        int timeColumn = List.of(schema.fieldNames()).indexOf(Rows.TIME);
        boolean timed = timeColumn >= 0 && schema.apply(timeColumn).dataType().equals(DataTypes.DoubleType);
        rawIndex = iterationColumn >= 0
                && Origin.isMarked(schema.apply(iterationColumn).metadata());
        rawTime = timed && Origin.isMarked(schema.apply(timeColumn).metadata());
        seconds = options.containsKey("time")
                ? OptionalDouble.of(Settings.real(options, "time", 0))
                : OptionalDouble.empty();
        origin = Settings.isFirst(options, "attributes", "keep", "drop") ? Origin.of(schema) : Optional.empty();
        List<ComponentField> fields = ComponentField.allOf(schema);
        content = new PartWriter.Content(
                species,
                options.getOrDefault("config", ""),
                rawIndex && origin.isPresent() ? origin.get().fieldsIn(index, fields) : fields,
                iterationColumn,
                timed ? timeColumn : -1);
    }

    @Override
    public Write build() {
        return this;
    }

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        Series opened = Series.append(Path.of(path), Options.parse(content.config()));
        try {
            iteration = opened.shareIteration(index);
        } catch (RuntimeException e) {
            try (opened) {
                throw e;
            }
        }
        series = opened;
        return new PartWriter.Factory(iteration.token(), content);
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        SharedIteration shared = requireNonNull(iteration);
        settle(shared, Arrays.stream(messages).map(PartWriter.Done.class::cast).toList());
        Assembly.commit(shared, messages.length);
        iteration = null;
        requireNonNull(series).close();
    }

    /** Spark calls this after a failed commit too. */
    @Override
    public void abort(WriterCommitMessage[] messages) {
        try (Series opened = series) {
            if (opened != null && iteration != null) {
                iteration.discard();
            }
        }
    }

    /** Sets the attributes that depend on which rows have come. */
    private void settle(SharedIteration shared, List<PartWriter.Done> parts) {
        Set<Double> times =
                parts.stream().flatMap(part -> part.times().stream()).collect(Collectors.toSet());
        long rows = parts.stream().mapToLong(PartWriter.Done::rows).sum();
        Map<String, Attribute> ofIteration = new LinkedHashMap<>();
        if (origin.isPresent() && !parts.isEmpty() && (rows > 0 || rawIndex)) {
            boolean byTime = rawTime && !times.isEmpty() && times.size() < PartWriter.MAX_TIMES;
            Origin.Attributes found = origin.get()
                    .attributes(
                            from -> rawIndex ? from.index() == index : !byTime || times.contains(from.time()),
                            content.fields(),
                            rows);
            found.ofSpecies()
                    .forEach((name, value) -> shared.setAttribute(parts.get(0).speciesPath(), name, value));
            ofIteration.putAll(found.ofIteration());
        }
        if (seconds.isPresent() || (!rawTime && times.size() == 1)) {
            // Time offsets and the step stay in the unit that the rows had.
            double unit =
                    ofIteration.getOrDefault("timeUnitSI", Attribute.of(1.0)).asDouble();
            ofIteration.put(
                    "time",
                    Attribute.of(seconds.orElseGet(() -> times.iterator().next()) / unit));
        }
        ofIteration.forEach((name, value) -> shared.setAttribute("", name, value));
    }
}
