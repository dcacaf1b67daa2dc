package io.openpmd4j.spark.internal;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The entry point of {@code format("openpmd")}. */
public final class OpenPmdSource implements TableProvider, DataSourceRegister {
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

    private record SeriesTable(CaseInsensitiveStringMap options, StructType fields)
            implements SupportsRead, SupportsWrite {
        @Override
        public String name() {
            return "openpmd " + Settings.path(options);
        }

        // Its successor cannot be implemented without turning the fields into columns and back.
        @SuppressWarnings("deprecation")
        @Override
        public StructType schema() {
            return fields;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ofQuery) {
            return new SeriesScan.Builder(Source.of(options), fields);
        }

        @Override
        public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
            return new SpeciesWrite(options, fields);
        }
    }
}
