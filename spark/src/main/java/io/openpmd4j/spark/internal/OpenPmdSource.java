package io.openpmd4j.spark.internal;

import io.openpmd4j.Series;
import io.openpmd4j.spark.internal.read.SeriesScan;
import io.openpmd4j.spark.internal.read.Source;
import io.openpmd4j.spark.internal.read.SourceTable;
import io.openpmd4j.spark.internal.write.SeriesWrite;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The entry point of {@code format("openpmd")}. It writes through Spark's older interface, since the newer one has only two
 * of the save modes, and runs one job where meshes and several iterations need more.
 */
public final class OpenPmdSource implements TableProvider, CreatableRelationProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "openpmd";
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return Source.of(options).schema();
    }

    /** So that a series that is about to be written is not asked for its columns. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        return new SeriesTable(new CaseInsensitiveStringMap(properties), schema);
    }

    @Override
    public BaseRelation createRelation(
            SQLContext context,
            SaveMode mode,
            scala.collection.immutable.Map<String, String> parameters,
            Dataset<Row> data) {
        SeriesWrite.run(data, CollectionConverters.asJava(parameters), mode);
        return new BaseRelation() {
            @Override
            public SQLContext sqlContext() {
                return context;
            }

            @Override
            public StructType schema() {
                return data.schema();
            }
        };
    }

    private record SeriesTable(CaseInsensitiveStringMap options, StructType fields)
            implements SourceTable, SupportsWrite {
        @Override
        public String name() {
            return "openpmd "
                    + (options.containsKey("path") ? Series.pathOf(Settings.path(options)) : "of several series");
        }

        // Its successor cannot be implemented without turning the fields into columns and back.
        @SuppressWarnings("deprecation")
        @Override
        public StructType schema() {
            return fields;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ, TableCapability.V1_BATCH_WRITE);
        }

        @Override
        public Source source() {
            return Source.of(options);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ofQuery) {
            return new SeriesScan.Builder(source(), fields);
        }

        /** For SQL's {@code INSERT INTO}. */
        @Override
        public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
            return new WriteBuilder() {
                @Override
                public V1Write build() {
                    return () -> (data, overwrite) -> SeriesWrite.run(data, options, SaveMode.Append);
                }
            };
        }
    }
}
