package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;

import com.google.common.base.Suppliers;
import io.openpmd4j.analysis.internal.SpeciesType;
import io.openpmd4j.analysis.internal.laser.Envelope;
import io.openpmd4j.analysis.internal.laser.Fourier;
import io.openpmd4j.analysis.internal.laser.Peak;
import io.openpmd4j.analysis.internal.laser.Squares;
import io.openpmd4j.analysis.internal.mesh.ComplexPart;
import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.mesh.Held;
import io.openpmd4j.analysis.internal.mesh.Magnitude;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A laser pulse in vacuum, from the electric field along its polarisation or from a complex envelope as lasy writes it.
 *
 * <pre>{@code
 * Laser laser = Laser.of(Field.of(iteration.mesh("E"), "x"));
 * double a0 = laser.a0();
 * Field envelope = laser.envelope();
 * }</pre>
 *
 * <p>All figures are taken on the line along the direction of propagation that has the largest sum of squares. The widths
 * are those of a Gaussian that is fitted to the envelope, and NaN if it has no peak.
 */
public final class Laser {
    /** The most samples along the direction of propagation, since a line is held in memory. */
    private static final int MAX_LENGTH = 1 << 22;

    private final Field field;
    private final Samples samples;
    private final Axis axis;

    /** The indices of the brightest line, by the labels of the other axes. */
    private final Supplier<Map<String, Long>> brightest = Suppliers.memoize(this::findBrightest);

    private final Supplier<double[]> profile =
            Suppliers.memoize(() -> onLine(envelope(), "").load());
    private final Supplier<Field> spectrum = Suppliers.memoize(this::transform);

    private Laser(Field field, String label) {
        this.field = field;
        samples = field.view.samples;
        axis = field.axis(label);
        if (samples instanceof Magnitude) {
            throw field.misuse("a laser needs the component along its polarisation, not the magnitude");
        }
        long length = field.view.all.get(field.indexOf(label)).length();
        if (axis.length() < 2 || length > MAX_LENGTH || field.view.box().count() == 0) {
            throw field.misuse(
                    "a laser needs 2 to " + MAX_LENGTH + " samples along " + label + "; the axes are " + field.axes());
        }
        if (!List.of("m", "s").contains(axis.unit())) {
            throw field.misuse("a laser goes along a length or a time, not along " + axis);
        }
    }

    /** Returns the pulse that goes along the field's time axis if it has one, else along z, else along its only axis. */
    public static Laser of(Field field) {
        List<Axis> axes = field.axes();
        return of(
                field,
                axes.stream()
                        .filter(axis -> axis.unit().equals("s"))
                        .findFirst()
                        .or(() -> axes.stream()
                                .filter(axis -> axis.label().equals("z") || axes.size() == 1)
                                .findFirst())
                        .orElseThrow(
                                () -> field.misuse("name the axis that the laser goes along; the axes are " + axes))
                        .label());
    }

    /** Returns the pulse that goes along an axis. */
    public static Laser of(Field field, String axis) {
        return new Laser(field, axis);
    }

    /** Returns the amplitude without the carrier wave. Each line is transformed whole, whatever range the field shows. */
    public Field envelope() {
        return field.with(
                samples.isComplex()
                        ? samples.withPart(ComplexPart.MAGNITUDE)
                        : new Envelope(samples, field.indexOf(axis.label())));
    }

    /** Returns the magnitude of the Fourier integral over time, against the angular frequency {@code omega}. */
    public Field spectrum() {
        return spectrum.get();
    }

    /** Returns the angular frequency, in rad/s, at which the spectrum has its peak; NaN for a field of zeros. */
    public double angularFrequency() {
        double[] amplitudes = spectrum().load();
        // A static field is no carrier.
        int top = Peak.indexOfLargest(amplitudes, samples.isComplex() || amplitudes.length == 1 ? 0 : 1);
        Axis omega = spectrum().axis("omega");
        return amplitudes[top] > 0 ? omega.coordinate(0) + Peak.refined(amplitudes, top) * omega.spacing() : Double.NaN;
    }

    /** Returns the peak of the normalised vector potential, eE/(mcω). */
    public double a0() {
        if (isPotential()) {
            return amplitude();
        }
        if (!isElectric()) {
            throw field.misuse("a0 needs an electric field in V/m, and this has "
                    + (field.unit().isEmpty() ? "no unit" : field.unit()));
        }
        return ELEMENTARY_CHARGE * amplitude() / (SpeciesType.ELECTRON_MASS * SPEED_OF_LIGHT * angularFrequency());
    }

    /** Returns the distance along another axis in which the envelope falls to 1/e, through its peak, in metres. */
    public double waist(String across) {
        if (across.equals(axis.label())) {
            throw field.misuse("a waist is taken across " + axis.label() + ", not along it");
        }
        double spacing = Math.abs(field.axis(across).spacing());
        Field cut = onLine(envelope(), across).slice(axis.label(), Peak.indexOfLargest(profile.get(), 0));
        return Peak.fitting(cut.load()).width() * spacing;
    }

    /** Returns the time τ in which the envelope falls to 1/e, as in exp(−t²/τ²), in seconds. */
    public double duration() {
        return Peak.fitting(profile.get()).width() * timeStep();
    }

    /**
     * Returns {@code a0}, if the unit allows it, {@code amplitude}, {@code wavelength}, {@code omega}, {@code duration},
     * {@code duration.fwhm} of the intensity, and for the axes {@code centre.z}, {@code waist.x} and so on.
     */
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        if (isPotential() || isElectric()) {
            figures.add(new Figure("a0", a0(), ""));
        }
        double omega = angularFrequency();
        Peak peak = Peak.fitting(profile.get());
        figures.add(new Figure("amplitude", amplitude(), field.unit()));
        figures.add(new Figure("wavelength", 2 * Math.PI * SPEED_OF_LIGHT / omega, "m"));
        figures.add(new Figure("omega", omega, "rad/s"));
        figures.add(new Figure("duration", peak.width() * timeStep(), "s"));
        figures.add(new Figure("duration.fwhm", peak.width() * timeStep() * Math.sqrt(2 * Math.log(2)), "s"));
        figures.add(
                new Figure("centre." + axis.label(), axis.coordinate(0) + peak.centre() * axis.spacing(), axis.unit()));
        for (String across : brightest.get().keySet()) {
            figures.add(new Figure(
                    "waist." + across, waist(across), field.axis(across).unit()));
        }
        return List.copyOf(figures);
    }

    /** Returns the field and the axis of propagation. */
    @Override
    public String toString() {
        return "laser " + field.name() + " along " + axis.label();
    }

    private double amplitude() {
        return profile.get()[Peak.indexOfLargest(profile.get(), 0)];
    }

    private double timeStep() {
        return Math.abs(axis.spacing()) / (axis.unit().equals("s") ? 1 : SPEED_OF_LIGHT);
    }

    private boolean isPotential() {
        return kind().equals("normalized_vector_potential");
    }

    private boolean isElectric() {
        return field.unit().equals(UnitDimension.ELECTRIC_FIELD.toString()) || kind().equals("electric_field");
    }

    private String kind() {
        return attribute("envelopeField")
                .filter(value -> value.type() == DataType.STRING)
                .map(Attribute::asString)
                .orElse("");
    }

    private Optional<Attribute> attribute(String name) {
        return samples.mesh().flatMap(mesh -> mesh.findAttribute(name)).filter(value -> value.count() == 1);
    }

    /** Slices a field through the brightest line, along all other axes but one. */
    private Field onLine(Field whole, String kept) {
        Field line = whole;
        for (Map.Entry<String, Long> index : brightest.get().entrySet()) {
            line = index.getKey().equals(kept) ? line : line.slice(index.getKey(), index.getValue());
        }
        return line;
    }

    private Map<String, Long> findBrightest() {
        Field fluence = field.with(new Squares(samples)).project(axis.label());
        double[] most = {-1};
        long[] seenAndBest = {0, 0};
        fluence.forEachPiece((values, count) -> {
            for (int i = 0; i < count; i++, seenAndBest[0]++) {
                if (values[i] > most[0]) {
                    most[0] = values[i];
                    seenAndBest[1] = seenAndBest[0];
                }
            }
        });
        Map<String, Long> indices = new LinkedHashMap<>();
        long pitch = fluence.view.box().count();
        for (Axis across : fluence.axes()) {
            pitch /= across.length();
            indices.put(across.label(), seenAndBest[1] / pitch % across.length());
        }
        return indices;
    }

    private Field transform() {
        int length = (int) axis.length();
        boolean complex = samples.isComplex();
        double[] real = onLine(complex ? field.real() : field, "").load();
        double[] imaginary = complex ? onLine(field.imaginary(), "").load() : new double[length];
        // The carrier is exp(i(kz - ωt)), so along time a higher frequency turns the other way.
        double turn = (axis.unit().equals("s") ? -1 : 1) * Math.signum(axis.spacing());
        double[] pairs = new double[2 * length];
        for (int i = 0; i < length; i++) {
            pairs[2 * i] = real[i];
            pairs[2 * i + 1] = turn * imaginary[i];
        }
        new Fourier(length).forward(pairs);
        int lowest = complex ? -length / 2 : 0;
        double[] amplitudes = new double[complex ? length : length / 2];
        for (int i = 0; i < amplitudes.length; i++) {
            int k = Math.floorMod(lowest + i, length);
            // Half of a real field lies at negative frequencies.
            amplitudes[i] = Math.hypot(pairs[2 * k], pairs[2 * k + 1]) * timeStep() / (complex ? 2 : 1);
        }
        double step = 2 * Math.PI / (length * timeStep());
        Coordinates omega =
                Coordinates.even("omega", "rad/s", amplitudes.length, (complex ? carrier() : 0) + lowest * step, step);
        String unit = isElectric() ? "V s/m" : Unit.product(field.unit(), "s");
        return new Field(new Held("spectrum of " + field.name(), unit, samples.place(), List.of(omega), amplitudes));
    }

    private double carrier() {
        return attribute("angularFrequency")
                .filter(value -> value.type().isFloat() || value.type().isInteger())
                .orElseThrow(() -> field.misuse("a complex envelope needs the attribute angularFrequency"))
                .asDouble();
    }
}
