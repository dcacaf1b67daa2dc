package io.openpmd4j.spark.internal.write;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Source;
import io.openpmd4j.spark.internal.read.SourceTable;
import io.openpmd4j.spark.internal.read.Unsigned;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** What a query's plan tells about where its rows come from. */
final class Lineage {
    private Lineage() {}

    /** A column has one unit for all its rows: in a union, that of the first DataFrame. */
    static void requireOneUnitForEachColumn(Dataset<Row> data) {
        for (LogicalPlan plan : plansOf(data.queryExecution().analyzed())) {
            if (plan instanceof Union
                    && childrenOf(plan).stream()
                                    .map(child -> rawSources(child.schema()))
                                    .distinct()
                                    .count()
                            > 1) {
                throw new MisuseException("a union has raw rows beside rows from elsewhere, whose units may differ;"
                        + " write each in turn with the mode append, or read them in SI units");
            }
        }
        if (rawSources(data.schema()).stream().anyMatch(source -> source.path().isEmpty())) {
            throw new MisuseException(
                    "raw rows of several series may differ in their units; load one series, or read them in SI units");
        }
    }

    /** Returns what a query reads of series. */
    static List<Source> sourcesOf(Dataset<Row> data) {
        List<Source> sources = new ArrayList<>();
        for (LogicalPlan plan : plansOf(data.queryExecution().analyzed())) {
            if (plan instanceof DataSourceV2Relation relation && relation.table() instanceof SourceTable table) {
                sources.add(table.source());
            }
        }
        return sources;
    }

    private static Set<Source> rawSources(StructType schema) {
        return Stream.of(schema.fields())
                .filter(field -> ColumnMetadata.isRaw(field.metadata()) && hasUnit(field))
                .map(StructField::metadata)
                .flatMap(metadata -> Source.of(metadata).stream())
                .collect(Collectors.toSet());
    }

    /** Whole numbers with no factor, such as ids, mean the same anywhere. */
    private static boolean hasUnit(StructField field) {
        Metadata metadata = field.metadata();
        boolean real =
                field.dataType() instanceof FractionalType && !field.dataType().equals(Unsigned.TYPE);
        return metadata.contains(ColumnMetadata.UNIT) && (real || metadata.getDouble(ColumnMetadata.UNIT) != 1);
    }

    private static Iterable<LogicalPlan> plansOf(LogicalPlan root) {
        return Traverser.<LogicalPlan>forTree(
                        plan -> Iterables.concat(childrenOf(plan), CollectionConverters.asJava(plan.subqueries())))
                .depthFirstPreOrder(root);
    }

    private static List<LogicalPlan> childrenOf(LogicalPlan plan) {
        return CollectionConverters.asJava(plan.children());
    }
}
