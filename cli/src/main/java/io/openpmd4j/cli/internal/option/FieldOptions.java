package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a part of a field. */
public final class FieldOptions {
    static final String NAMES = "--at, --index, --stride, --angle, --mode, --part, --levels, --cartesian, --project,"
            + " --envelope, --spectrum and --along";

    private static final String FREQUENCY = "omega";

    private enum ComplexPart {
        REAL,
        IMAGINARY
    }

    @Option(
            names = "--at",
            paramLabel = "AXIS=X",
            split = ",",
            description = "Slice a field at a position, such as z=10um.")
    private Map<String, String> positions = new LinkedHashMap<>();

    @Option(names = "--index", paramLabel = "AXIS=N", split = ",", description = "Slice a field at an index.")
    private Map<String, Long> indices = new LinkedHashMap<>();

    @Option(names = "--stride", paramLabel = "AXIS=N", split = ",", description = "Take every N-th sample.")
    private Map<String, Long> strides = new LinkedHashMap<>();

    @Option(names = "--angle", paramLabel = "ANGLE", description = "The plane of a thetaMode field. Default: 0.")
    private @Nullable String angle;

    @Option(names = "--mode", paramLabel = "M", description = "One mode of a thetaMode field. Default: their sum.")
    private @Nullable Integer mode;

    @Option(
            names = "--part",
            paramLabel = "PART",
            description = "Of a complex field, real or imaginary. Default: the magnitude.")
    private @Nullable ComplexPart part;

    @Option(names = "--levels", description = "Overlay the finer levels of a mesh, such as E_lvl1.")
    boolean levels;

    @Option(names = "--cartesian", description = "Show a thetaMode field on a grid in x, y and z.")
    private boolean cartesian;

    @Option(names = "--project", paramLabel = "AXIS", split = ",", description = "Integrate a field along an axis.")
    private List<String> projections = new ArrayList<>();

    @Option(names = "--envelope", description = "Take a laser's amplitude, without its carrier wave.")
    private boolean envelope;

    @Option(names = "--spectrum", description = "Take a laser's spectrum, on its brightest line.")
    boolean spectrum;

    @Option(names = "--along", paramLabel = "AXIS", description = "The axis that a laser goes along. Default: t, or z.")
    private @Nullable String along;

    private boolean volumeIfModes;
    private volatile boolean hasLaser;

    boolean isGiven() {
        return computes() || !positions.isEmpty() || !indices.isEmpty() || !strides.isEmpty();
    }

    /** Returns whether an option does more than choose among the stored values. */
    boolean computes() {
        return levels
                || cartesian
                || !projections.isEmpty()
                || envelope
                || spectrum
                || along != null
                || angle != null
                || mode != null
                || part != null;
    }

    /** Makes a volume of a thetaMode field, unless an option speaks of its plane. */
    void preferVolume(List<Range> ranges) {
        volumeIfModes = angle == null
                && !spectrum
                && Stream.of(
                                positions.keySet(),
                                indices.keySet(),
                                strides.keySet(),
                                projections,
                                ranges.stream().map(Range::name).toList())
                        .noneMatch(axes -> axes.contains("r"));
    }

    Field applyTo(Field whole, List<Range> ranges) {
        if (angle != null && cartesian) {
            throw new MisuseException("--cartesian shows all angles; drop --angle");
        }
        Field field = angle == null ? whole : whole.atAngle(Range.valueOf("--angle", angle, "rad"));
        field = mode == null ? field : field.mode(mode);
        field = part == null ? field : part == ComplexPart.REAL ? field.real() : field.imaginary();
        field = cartesian || (volumeIfModes && field.hasModes()) ? field.cartesian() : field;
        field = envelope ? laser(field).envelope() : field;
        for (Map.Entry<String, String> position : positions.entrySet()) {
            String label = position.getKey();
            field = field.sliceAt(
                    label,
                    Range.valueOf(label, position.getValue(), field.axis(label).unit()));
        }
        for (Map.Entry<String, Long> index : indices.entrySet()) {
            field = field.slice(index.getKey(), index.getValue());
        }
        for (Range range : ranges) {
            field = spectrum && range.name().equals(FREQUENCY) ? field : cut(field, range);
        }
        for (String label : projections) {
            field = field.project(label);
        }
        if (spectrum) {
            field = laser(field).spectrum();
            for (Range range : ranges) {
                field = range.name().equals(FREQUENCY) ? cut(field, range) : field;
            }
        }
        for (Map.Entry<String, Long> stride : strides.entrySet()) {
            field = field.stride(stride.getKey(), stride.getValue());
        }
        return field;
    }

    /** Returns whether {@code --along} was given, and nothing has needed it so far. */
    boolean ignoresAlong() {
        return along != null && !hasLaser;
    }

    Laser laser(Field field) {
        hasLaser = true;
        return along == null ? Laser.of(field) : Laser.of(field, along);
    }

    /** Returns the angle and the mode in words, for a title; with the slices, unless the picture names those itself. */
    public List<String> describe(boolean withSlices) {
        List<String> words = new ArrayList<>();
        if (withSlices || spectrum || !projections.isEmpty()) {
            positions.forEach((axis, position) -> words.add(axis + " = " + position));
            indices.forEach((axis, index) -> words.add(axis + " index " + index));
        }
        if (angle != null) {
            words.add("angle " + angle);
        }
        if (mode != null) {
            words.add("mode " + mode);
        }
        return words;
    }

    private static Field cut(Field field, Range range) {
        String unit = field.axis(range.name()).unit();
        return field.between(range.name(), range.minimum(unit), range.maximum(unit));
    }
}
