package io.openpmd4j.spark.internal.write;

import static io.openpmd4j.spark.internal.read.ColumnMetadata.number;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Metadata;

/**
 * Cells, in the smallest box that holds all rows of an iteration. The rows come sorted, so those of a part form runs.
 *
 * @param fields those that have a value in this iteration
 */
record MeshContent(List<MeshAxis> axes, List<MeshAxis.Span> spans, List<ComponentField> fields) implements Content {
    /** Refuses rows that make no mesh. */
    static MeshContent of(Layout layout, Tally tally, boolean allowsGaps) {
        long[] values = requireNonNull(tally.groups.get("")).values;
        MeshContent content = new MeshContent(
                layout.axes(),
                Stream.of(tally.spans).map(span -> requireNonNull(span)).toList(),
                IntStream.range(0, values.length)
                        .filter(i -> values[i] > 0)
                        .mapToObj(layout.fields()::get)
                        .toList());
        double cells = content.spans.stream()
                .mapToDouble(span -> (double) span.last() - (double) span.first() + 1)
                .reduce(1, (product, length) -> product * length);
        if (cells > 0x1p53) {
            throw new MisuseException("the columns of indices span " + cells + " cells, which no mesh can have");
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] > 0 && values[i] < (long) cells && !allowsGaps) {
                throw new MisuseException("the column " + layout.fields().get(i).column() + " has values for "
                        + values[i] + " of the " + (long) cells + " cells in the shape "
                        + Arrays.toString(content.shape())
                        + "; with the option gaps set to allow, the others stay unwritten in BP, and are 0 elsewhere");
            }
        }
        content.grid();
        return content;
    }

    @Override
    public Writer writerTo(Iteration part, int bufferRows) {
        Grid grid = grid();
        long[] shape = shape();
        Map<String, Mesh> meshes = new HashMap<>();
        List<Run> runs = new ArrayList<>();
        for (ComponentField field : fields) {
            Mesh mesh = meshes.computeIfAbsent(field.recordName(), name -> create(part, name, grid));
            double[] position = ofGrid(axis -> axes.get(axis).positionOf(field, fit(axis)));
            runs.add(new Run(field, field.createIn(mesh, shape).setPosition(position), bufferRows));
        }
        return new Writer() {
            private long last = -1;

            @Override
            public void write(InternalRow row, String species) {
                long cell = cellOf(row, last);
                last = cell;
                for (Run run : runs) {
                    run.add(row, cell);
                }
            }

            @Override
            public Map<String, String> finish() {
                runs.forEach(Run::store);
                return new HashMap<>(Maps.transformValues(meshes, Mesh::path));
            }
        };
    }

    /** Returns a row's number in row-major order. Equal cells are neighbours in one partition, since the rows are sorted. */
    private long cellOf(InternalRow row, long previous) {
        long cell = 0;
        for (int axis = 0; axis < axes.size(); axis++) {
            MeshAxis.Span span = spans.get(axis);
            long index = axes.get(axis).indexIn(row);
            if (index < span.first() || index > span.last()) {
                throw PartitionWrite.changed();
            }
            axes.get(axis).requireOnGrid(row, span);
            cell = cell * (span.last() - span.first() + 1) + index - span.first();
        }
        if (cell <= previous) {
            throw new MisuseException("two rows are the cell "
                    + axes.stream()
                            .map(axis -> axis.label() + MeshAxis.INDEX + " = " + axis.indexIn(row))
                            .toList()
                    + "; keep a column of indices for each axis, or aggregate with groupBy");
        }
        return cell;
    }

    private long[] shape() {
        return spans.stream().mapToLong(span -> span.last() - span.first() + 1).toArray();
    }

    private int firstOfGrid() {
        return axes.get(0).isOfModes() ? 1 : 0;
    }

    private List<MeshAxis> gridAxes() {
        return axes.subList(firstOfGrid(), axes.size());
    }

    private double[] ofGrid(IntToDoubleFunction number) {
        return IntStream.range(firstOfGrid(), axes.size()).mapToDouble(number).toArray();
    }

    private MeshAxis.Fit fit(int axis) {
        return axes.get(axis).fit(spans.get(axis));
    }

    private Grid grid() {
        double[] units = ofGrid(axis -> fit(axis).unit());
        // openPMD 1 has one unit for all axes.
        boolean oneUnit = Arrays.stream(units).distinct().count() == 1;
        IntToDoubleFunction scale = axis -> oneUnit ? 1 : fit(axis).unit();
        return geometry()
                .withSpacing(ofGrid(axis -> fit(axis).spacing() * scale.applyAsDouble(axis)))
                .withOffset(ofGrid(axis -> fit(axis).offset() * scale.applyAsDouble(axis)))
                .withUnitSI(oneUnit ? units[0] : 1);
    }

    /** A curved geometry stays only with all its axes. */
    private Grid geometry() {
        String[] labels = gridAxes().stream().map(MeshAxis::label).toArray(String[]::new);
        Metadata read = gridAxes().stream()
                .filter(MeshAxis::isKnown)
                .map(MeshAxis::metadata)
                .findFirst()
                .orElse(Metadata.empty());
        String geometry = read.contains(ColumnMetadata.GEOMETRY) ? read.getString(ColumnMetadata.GEOMETRY) : "";
        String parameters = geometry.isEmpty() ? "" : read.getString(ColumnMetadata.PARAMETERS);
        if (firstOfGrid() > 0) {
            long length = shape()[0];
            if (spans.get(0).first() != 0 || length % 2 == 0 || labels.length != 2) {
                throw new MisuseException("the column mode_index must run from 0 to an even number, beside two axes");
            }
            boolean same = number(axes.get(0).metadata(), ColumnMetadata.LENGTH, 0) == (double) length;
            String modes = "m=" + (length + 1) / 2;
            return Grid.of(Grid.THETA_MODE, labels)
                    .withParameters(
                            parameters.isEmpty()
                                    ? modes + ";imag=+"
                                    : same ? parameters : parameters.replaceFirst("m=[0-9]+", modes));
        }
        boolean whole = number(read, ColumnMetadata.RANK, 0) == labels.length && !geometry.equals(Grid.THETA_MODE);
        return whole
                ? Grid.of(geometry, labels).withParameters(parameters)
                : Grid.of(geometry.isEmpty() || geometry.equals(Grid.CARTESIAN) ? Grid.CARTESIAN : "other", labels);
    }

    private Mesh create(Iteration part, String name, Grid grid) {
        Mesh mesh = part.createMesh(name, grid);
        String key = ColumnMetadata.GRID_DIMENSION;
        if (gridAxes().stream().allMatch(axis -> axis.metadata().contains(key))) {
            mesh.setAttribute(
                    key,
                    Attribute.of(gridAxes().stream()
                            .flatMapToDouble(
                                    axis -> Arrays.stream(axis.metadata().getDoubleArray(key)))
                            .toArray()));
        }
        return mesh;
    }
}
