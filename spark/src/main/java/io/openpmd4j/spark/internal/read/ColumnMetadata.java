package io.openpmd4j.spark.internal.read;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.spark.internal.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;

/** What travels with a column from reading to writing. Spark keeps it until the column is computed anew. */
public final class ColumnMetadata {
    public static final Map<String, String> SHORT_NAMES = Map.of(
            "x", "position/x",
            "y", "position/y",
            "z", "position/z",
            "px", "momentum/x",
            "py", "momentum/y",
            "pz", "momentum/z",
            "w", "weighting");

    public static final String DIMENSION = "unitDimension";
    public static final String UNIT = "unitSI";
    public static final String PATH = "path";
    public static final String UINT64 = "uint64";
    public static final String TIME_OFFSET = "timeOffset";
    public static final String TIME_UNIT = "timeUnitSI";
    public static final String MACRO_WEIGHTED = "macroWeighted";
    public static final String WEIGHTING_POWER = "weightingPower";

    /** Before an axis's label on a value, or before a component's column on an axis: where in a cell the value lies. */
    public static final String POSITION = "position ";

    public static final String GEOMETRY = "geometry";
    public static final String PARAMETERS = "geometryParameters";
    public static final String RANK = "rank";
    public static final String AXIS = "axis";
    public static final String LENGTH = "length";
    public static final String SPACING = "gridSpacing";
    public static final String OFFSET = "gridGlobalOffset";
    public static final String GRID_UNIT = "gridUnitSI";
    public static final String GRID_DIMENSION = "gridUnitDimension";

    /** Where in a cell the coordinates lie. */
    public static final String IN_CELL = "inCell";

    /** The series, its options, the species or mesh, and the column. The series is empty if there are several. */
    public static final String ORIGIN = "openpmdOrigin";

    public static final String OF_MESH = "openpmdMesh";
    public static final String IN_SI = "openpmdSI";

    private ColumnMetadata() {}

    /** Returns whether a column was read raw, and has not been computed anew. */
    public static boolean isRaw(Metadata metadata) {
        return metadata.contains(ORIGIN) && !metadata.contains(IN_SI);
    }

    public static double number(Metadata metadata, String key, double fallback) {
        return metadata.contains(key) ? metadata.getDouble(key) : fallback;
    }

    /** Returns the name that a column had when it was read; empty if it does not say. */
    public static String nameAsRead(Metadata metadata) {
        return metadata.contains(ORIGIN) ? metadata.getStringArray(ORIGIN)[3] : "";
    }

    /** Adds where a column is from, unless its values alone say all: those of particles in SI units. */
    static Metadata mark(Source source, Iteration iteration, String column, Metadata metadata) {
        if (source.si() && !source.isMesh()) {
            return metadata;
        }
        // Parquet stores a column's metadata, and a server's URL and options may hold secrets.
        String series = source.named() ? "" : source.label();
        String config = Settings.isLocal(source.path()) ? source.config() : "";
        MetadataBuilder marked = new MetadataBuilder()
                .withMetadata(metadata)
                .putStringArray(ORIGIN, new String[] {series, config, source.name(), column});
        if (source.isMesh()) {
            marked.putBoolean(OF_MESH, true);
        }
        return (source.si() ? marked.putBoolean(IN_SI, true) : marked.putDouble(TIME_UNIT, iteration.timeUnitSI()))
                .build();
    }

    static MetadataBuilder of(BaseRecord record) {
        UnitDimension dimension = record.unitDimension();
        MetadataBuilder metadata = new MetadataBuilder();
        return dimension.equals(UnitDimension.NONE) ? metadata : metadata.putDoubleArray(DIMENSION, dimension.powers());
    }

    static Metadata ofPureNumber() {
        return new MetadataBuilder()
                .putDoubleArray(DIMENSION, UnitDimension.NONE.powers())
                .build();
    }

    static Metadata of(BaseRecord record, Component component, boolean si) {
        MetadataBuilder metadata = of(record).putString(PATH, pathOf(record, component));
        if (record instanceof Mesh mesh) {
            List<String> labels = mesh.grid().axisLabels();
            for (int axis = 0; axis < labels.size(); axis++) {
                metadata.putDouble(
                        POSITION + columnName(labels.get(axis)), component.position()[axis]);
            }
            if (si && mesh.timeOffset() != 0) {
                metadata.putDouble(
                        TIME_OFFSET, mesh.timeOffset() * mesh.iteration().timeUnitSI());
            }
        }
        if (!si) {
            metadata.putDouble(UNIT, component.unitSI());
            metadata.putBoolean(UINT64, component.type() == DataType.UINT64);
            if (record.findAttribute(DIMENSION)
                    .or(() -> component.findAttribute(DIMENSION))
                    .isPresent()) {
                metadata.putDoubleArray(DIMENSION, record.unitDimension().powers());
            }
            for (String name : List.of(MACRO_WEIGHTED, WEIGHTING_POWER, TIME_OFFSET)) {
                record.findAttribute(name)
                        .or(() -> component.findAttribute(name))
                        .filter(value -> value.type() != DataType.STRING && value.count() == 1)
                        .ifPresent(value -> metadata.putDouble(name, value.asDouble()));
            }
        }
        return metadata.build();
    }

    /** Describes an axis of the grid, for its index and its coordinate alike. */
    static Metadata ofAxis(Mesh mesh, int axis, double inCell) {
        Grid grid = mesh.grid();
        MetadataBuilder metadata = new MetadataBuilder()
                .putString(GEOMETRY, grid.geometry())
                .putString(PARAMETERS, grid.parameters())
                .putDouble(RANK, grid.rank())
                .putDouble(AXIS, axis)
                .putDouble(SPACING, grid.spacing()[axis])
                .putDouble(OFFSET, grid.offset()[axis])
                .putDouble(GRID_UNIT, grid.unitSI()[axis])
                .putDouble(IN_CELL, inCell);
        for (Component component : mesh.components()) {
            metadata.putDouble(
                    POSITION + columnName(pathOf(mesh, component)), component.position()[axis]);
        }
        int powers = UnitDimension.NONE.powers().length;
        int stored = mesh.findAttribute("axisLabels")
                .filter(labels -> labels.type() == DataType.STRING)
                .map(labels -> labels.asStrings().indexOf(grid.axisLabels().get(axis)))
                .orElse(-1);
        mesh.findAttribute(GRID_DIMENSION)
                .filter(all -> all.type().isFloat() && all.count() == powers * grid.rank() && stored >= 0)
                .ifPresent(all -> metadata.putDoubleArray(
                        GRID_DIMENSION, Arrays.copyOfRange(all.asDoubles(), powers * stored, powers * (stored + 1))));
        return metadata.build();
    }

    static Metadata ofModes(long length) {
        return new MetadataBuilder().putDouble(LENGTH, (double) length).build();
    }

    static String pathOf(BaseRecord record, Component component) {
        return component.name().isEmpty() ? record.name() : record.name() + "/" + component.name();
    }

    /** Returns a name that SQL takes without quotes. */
    public static String columnName(String path) {
        return path.replaceAll("\\W", "_");
    }
}
