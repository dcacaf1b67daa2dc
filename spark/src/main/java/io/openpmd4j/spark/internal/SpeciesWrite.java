package io.openpmd4j.spark.internal;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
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
    private @Nullable Series series;
    private @Nullable SharedIteration iteration;

    SpeciesWrite(CaseInsensitiveStringMap options, StructType schema) {
        path = Settings.path(options);
        Settings.requireKnown(options, List.of("species", "iteration", "time", "config"));
        String species = options.get("species");
        if (species == null) {
            throw new MisuseException("writing needs the option species").at(path.toString());
        }
        index = Settings.number(options, "iteration", 0, -1);
        int iterationColumn = List.of(schema.fieldNames()).indexOf(Rows.ITERATION);
        if (iterationColumn >= 0 && !schema.apply(iterationColumn).dataType().equals(DataTypes.LongType)) {
            throw new MisuseException("the column iteration must be a bigint, or be dropped").at(path.toString());
        }
        content = new PartWriter.Content(
                species,
                Settings.real(options, "time", 0),
                options.getOrDefault("config", ""),
                ComponentField.allOf(schema),
                iterationColumn);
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
        Assembly.commit(requireNonNull(iteration), messages.length, SparkSession.active());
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
}
