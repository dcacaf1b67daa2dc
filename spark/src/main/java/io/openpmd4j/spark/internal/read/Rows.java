package io.openpmd4j.spark.internal.read;

import com.google.common.base.Suppliers;
import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/** The particles of a species, or the cells of a mesh, in one iteration. */
public abstract sealed class Rows permits ParticleRows, MeshRows {
    public static final String SERIES = "series";
    public static final String ITERATION = "iteration";
    public static final String TIME = "iteration_time";
    public static final String NAME = "iteration_name";
    public static final String INDEX = "index";

    private final Iteration iteration;
    private final Source source;
    private final Node node;
    private final Box shape;
    private final List<Component> components;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    /** The same value in every row. A time may have to be read from the particles, so it is taken when needed. */
    private record Constant(Box shape, DataType type, Supplier<Number> value) implements Column {

        @Override
        public ColumnVector read(Box box) {
            if (type.equals(DataTypes.LongType)) {
                long[] longs = new long[(int) box.count()];
                Arrays.fill(longs, value.get().longValue());
                return new ArrayVector(type(), longs);
            }
            double[] doubles = new double[(int) box.count()];
            Arrays.fill(doubles, value.get().doubleValue());
            return new ArrayVector(type(), doubles);
        }

        @Override
        public List<Box> outside(Bounds bounds) {
            return bounds.excludes(value.get().doubleValue(), value.get().doubleValue()) ? List.of(shape) : List.of();
        }
    }

    private record Name(String text) implements Column {
        @Override
        public DataType type() {
            return DataTypes.StringType;
        }

        @Override
        public ColumnVector read(Box box) {
            return new ArrayVector(type(), UTF8String.fromString(text));
        }

        @Override
        public List<Box> outside(Bounds bounds) {
            return List.of();
        }
    }

    Rows(Iteration iteration, Node node, Box shape, List<Component> components, Source source) {
        this.iteration = iteration;
        this.source = source;
        this.node = node;
        this.shape = shape;
        this.components = components;
        if (source.named()) {
            add(SERIES, new Name(source.label()));
        }
        add(ITERATION, new Constant(shape, DataTypes.LongType, iteration::index));
        add(TIME, new Constant(shape, DataTypes.DoubleType, Suppliers.<Number>memoize(() -> source.timeOf(iteration))));
        if (!iteration.name().matches("[0-9]*|data")) {
            add(NAME, new Name(iteration.name()));
        }
    }

    public final Iteration iteration() {
        return iteration;
    }

    /** Returns the mesh or the species. */
    public final Node node() {
        return node;
    }

    public final Box shape() {
        return shape;
    }

    /** Returns what the SI values rest on that the file does not say. */
    List<String> assumptions() {
        return source.si() ? Timeline.assumptionOfTime(iteration).stream().toList() : List.of();
    }

    /** Returns the metadata that a DataFrame's column has in this iteration. A column that is not from here keeps its own. */
    public final Metadata metadataFor(Metadata read) {
        String name = ColumnMetadata.nameAsRead(read);
        Column column = source.gave(read) ? columns.get(name) : null;
        return column == null ? read : ColumnMetadata.mark(source, iteration, name, column.metadata());
    }

    final StructType schema() {
        StructType schema = new StructType();
        for (Map.Entry<String, Column> column : columns.entrySet()) {
            schema = schema.add(
                    column.getKey(),
                    source.unsigned().typeOf(column.getValue()),
                    true,
                    ColumnMetadata.mark(
                            source,
                            iteration,
                            column.getKey(),
                            column.getValue().metadata()));
        }
        return schema;
    }

    /** Returns the regions whose rows may lie in all ranges, cut along the blocks of the first stored component. */
    final List<Box> candidates(Map<String, Bounds> ranges, StructType schema) {
        List<Box> outside = new ArrayList<>();
        for (StructField field : schema.fields()) {
            Column column = columns.get(field.name());
            Bounds bounds = ranges.get(field.name());
            if (column != null && bounds != null) {
                outside.addAll(checked(field, column).outside(bounds));
            }
        }
        List<Box> stored = new ArrayList<>(List.of(shape));
        components.stream()
                .filter(component ->
                        component.constant().isEmpty() && component.box().equals(shape))
                .findFirst()
                .ifPresent(component -> component.blocks().forEach(block -> stored.add(block.box())));
        return Regions.without(stored, outside);
    }

    /** Reads some columns; one that this iteration lacks is null. */
    final ColumnVector[] read(StructType wanted, Box box) {
        StructField[] fields = wanted.fields();
        List<Column> present = new ArrayList<>();
        for (StructField field : fields) {
            Column column = columns.get(field.name());
            if (column != null) {
                present.add(checked(field, column));
            }
        }
        List<ColumnVector> read = readTogether(present, box);
        ColumnVector[] vectors = new ColumnVector[fields.length];
        int next = 0;
        for (int i = 0; i < fields.length; i++) {
            vectors[i] = columns.containsKey(fields[i].name())
                    ? read.get(next++)
                    : ArrayVector.ofNulls(fields[i].dataType(), (int) box.count());
        }
        return vectors;
    }

    List<ColumnVector> readTogether(List<Column> wanted, Box box) {
        return wanted.stream().map(column -> column.read(box)).toList();
    }

    /** Adds a column under a name that SQL takes without quotes. Spark ignores case, so a name that is taken grows. */
    final void add(String path, Column column) {
        String name = ColumnMetadata.columnName(path);
        while (columns.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
            name += "_";
        }
        columns.put(name, column);
    }

    final void addStored(BaseRecord record, Component component, boolean si) {
        String path = ColumnMetadata.pathOf(record, component);
        if (component.type().isComplex()) {
            add(path + "/real", new StoredColumn(record, component, shape, si, source.trusting(), 0));
            add(path + "/imaginary", new StoredColumn(record, component, shape, si, source.trusting(), 1));
        } else {
            add(path, new StoredColumn(record, component, shape, si, source.trusting(), 0));
        }
    }

    private Column checked(StructField field, Column stored) {
        Column column = source.unsigned().as(field.dataType(), stored);
        if (!column.type().equals(field.dataType())) {
            throw new MisuseException("the column " + field.name() + " is "
                            + column.type().simpleString() + " here, but "
                            + field.dataType().simpleString() + " in the DataFrame")
                    .at(node.toString());
        }
        return column;
    }
}
