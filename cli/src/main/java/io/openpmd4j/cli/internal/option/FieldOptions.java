package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.Field;
import io.openpmd4j.cli.internal.output.HumanFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a part of a field. */
public final class FieldOptions {
    static final String NAMES = "--at, --index, --stride, --angle, --mode and --part";

    private enum ComplexPart {
        REAL,
        IMAGINARY
    }

    @Option(names = "--at", paramLabel = "AXIS=X", split = ",", description = "Slice a field at an SI position.")
    private Map<String, Double> positions = new LinkedHashMap<>();

    @Option(names = "--index", paramLabel = "AXIS=N", split = ",", description = "Slice a field at an index.")
    private Map<String, Long> indices = new LinkedHashMap<>();

    @Option(names = "--stride", paramLabel = "AXIS=N", split = ",", description = "Take every N-th sample.")
    private Map<String, Long> strides = new LinkedHashMap<>();

    @Option(names = "--angle", paramLabel = "RADIANS", description = "The plane of a thetaMode field. Default: 0.")
    private @Nullable Double angle;

    @Option(names = "--mode", paramLabel = "M", description = "One mode of a thetaMode field. Default: their sum.")
    private @Nullable Integer mode;

    @Option(
            names = "--part",
            paramLabel = "PART",
            description = "Of a complex field, real or imaginary. Default: the magnitude.")
    private @Nullable ComplexPart part;

    boolean isGiven() {
        return !positions.isEmpty()
                || !indices.isEmpty()
                || !strides.isEmpty()
                || angle != null
                || mode != null
                || part != null;
    }

    Field applyTo(Field whole, List<DataSelection.Range> ranges) {
        Field field = angle == null ? whole : whole.atAngle(angle);
        field = mode == null ? field : field.mode(mode);
        field = part == null ? field : part == ComplexPart.REAL ? field.real() : field.imaginary();
        for (Map.Entry<String, Double> position : positions.entrySet()) {
            field = field.sliceAt(position.getKey(), position.getValue());
        }
        for (Map.Entry<String, Long> index : indices.entrySet()) {
            field = field.slice(index.getKey(), index.getValue());
        }
        for (DataSelection.Range range : ranges) {
            field = field.between(range.name(), range.minimum(), range.maximum());
        }
        for (Map.Entry<String, Long> stride : strides.entrySet()) {
            field = field.stride(stride.getKey(), stride.getValue());
        }
        return field;
    }

    /** Returns the slices, the angle and the mode in words, for a title. */
    public List<String> describe() {
        List<String> words = new ArrayList<>();
        positions.forEach((axis, position) -> words.add(axis + " = " + HumanFormat.number(position)));
        indices.forEach((axis, index) -> words.add(axis + " index " + index));
        if (angle != null) {
            words.add("angle " + HumanFormat.number(angle));
        }
        if (mode != null) {
            words.add("mode " + mode);
        }
        return words;
    }
}
