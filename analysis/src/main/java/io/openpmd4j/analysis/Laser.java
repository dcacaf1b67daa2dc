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
 * are those of a Gaussian that is fitted to the envelope, and NaN if it has no peak. {@link #caveats} tells why a figure is
 * NaN or in doubt.
 */
public final class Laser {
    /** The most samples along the direction of propagation, since a line is held in memory. */
    private static final int MAX_LENGTH = 1 << 22;

    /** A spectrum that peaks at fewer periods in the box belongs to a field that does not oscillate. */
    private static final int LEAST_PERIODS = 2;

    /** The share of its peak above which the envelope, at an end of the box, is taken to be cut off. */
    private static final double CUT_OFF = 0.2;

    /** The {@link Peak#misfit} above which an envelope is no Gaussian. */
    private static final double POOR_FIT = 0.25;

    private final Field field;
    private final Samples samples;
    private final Axis axis;

    private final Supplier<Line> brightest = Suppliers.memoize(this::findBrightest);
    private final Supplier<double[]> profile =
            Suppliers.memoize(() -> onLine(envelope(), "").load());
    private final Supplier<Field> spectrum = Suppliers.memoize(this::transform);

    /**
     * The line with the largest sum of squares.
     *
     * @param indices by the labels of the other axes
     * @param passedOver whether some lines had no finite sum
     */
    private record Line(Map<String, Long> indices, boolean passedOver) {}

    private Laser(Field field, String label) {
        this.field = field;
        samples = field.view.samples;
        axis = field.axis(label);
        if (samples instanceof Magnitude) {
            throw field.misuse("a laser needs the component along its polarisation, not the magnitude");
        }
        if (samples.costlyAxis() >= 0) {
            throw field.misuse("a laser needs the field with its carrier wave, not the envelope");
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

    /** Returns the angular frequency, in rad/s, at which the spectrum has its peak; NaN for a field without a carrier wave. */
    public double angularFrequency() {
        double[] amplitudes = spectrum().load();
        // A static field is no carrier.
        int top = Peak.indexOfLargest(amplitudes, samples.isComplex() || amplitudes.length == 1 ? 0 : 1);
        Axis omega = spectrum().axis("omega");
        return amplitudes[top] > 0 && (samples.isComplex() || top >= LEAST_PERIODS)
                ? omega.coordinate(0) + Peak.refined(amplitudes, top) * omega.spacing()
                : Double.NaN;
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
        return Math.abs(field.axis(across).spacing()) * fitAcross(across).width();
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
        for (String across : brightest.get().indices().keySet()) {
            figures.add(new Figure(
                    "waist." + across, waist(across), field.axis(across).unit()));
        }
        return List.copyOf(figures);
    }

    /** Returns, in words, why some of the {@link #figures} are NaN or in doubt. The words do not depend on the values. */
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>(caveatsOfLine());
        if (!(amplitude() > 0)) {
            caveats.add(amplitude() == 0 ? "the field is zero, so there is no pulse" : "no line is left to measure");
            return List.copyOf(caveats);
        }
        String along = axis.label();
        double[] amplitudes = spectrum().load();
        if (Double.isNaN(angularFrequency())) {
            caveats.add("no wave runs along " + along + ", so a0, omega and the wavelength are NaN;"
                    + " the pulse may have another polarisation, or go along another axis");
        } else if (!samples.isComplex() && Peak.indexOfLargest(amplitudes, 0) == 0) {
            caveats.add("a static field outweighs the wave, and counts in its amplitude");
        }
        double[] line = profile.get();
        Peak peak = Peak.fitting(line);
        caveatOfFit(peak, along, "the duration and the centre are").ifPresent(caveats::add);
        if (!Double.isNaN(peak.width()) && Math.max(line[0], line[line.length - 1]) > CUT_OFF * amplitude()) {
            caveats.add("the pulse reaches an end of the grid along " + along + ", which distorts its figures");
        }
        for (String across : brightest.get().indices().keySet()) {
            caveatOfFit(fitAcross(across), across, "waist." + across + " is").ifPresent(caveats::add);
        }
        return List.copyOf(caveats);
    }

    /** Returns the field and the axis of propagation. */
    @Override
    public String toString() {
        return "laser " + field.name() + " along " + axis.label();
    }

    private List<String> caveatsOfLine() {
        List<String> caveats = new ArrayList<>();
        if (brightest.get().passedOver()) {
            caveats.add("lines along " + axis.label() + " that hold NaN or infinity are left out, and may be brighter");
        }
        if (field.view.step(field.indexOf(axis.label())) > 1) {
            caveats.add("the stride along " + axis.label() + " may turn the carrier wave into a slower one");
        }
        return caveats;
    }

    private Optional<String> caveatOfFit(Peak peak, String label, String figures) {
        if (field.axis(label).length() < Peak.LEAST_VALUES) {
            return Optional.of("there are too few samples along " + label + " for a fit, so " + figures + " NaN");
        }
        if (Double.isNaN(peak.width())) {
            return Optional.of("no Gaussian fits the envelope along " + label + ", so " + figures + " NaN");
        }
        return peak.misfit() > POOR_FIT
                ? Optional.of("the envelope along " + label + " is far from a Gaussian, so " + figures + " rough")
                : Optional.empty();
    }

    private Peak fitAcross(String across) {
        return Peak.fitting(onLine(envelope(), across)
                .slice(axis.label(), Peak.indexOfLargest(profile.get(), 0))
                .load());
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
        for (Map.Entry<String, Long> index : brightest.get().indices().entrySet()) {
            line = index.getKey().equals(kept) ? line : line.slice(index.getKey(), index.getValue());
        }
        return line;
    }

    private Line findBrightest() {
        Field fluence = field.with(new Squares(samples)).project(axis.label());
        double[] most = {-1};
        long[] seenAndBest = {0, 0};
        boolean[] passedOver = {false};
        fluence.forEachPiece((values, count) -> {
            for (int i = 0; i < count; i++, seenAndBest[0]++) {
                if (!Double.isFinite(values[i])) {
                    passedOver[0] = true;
                } else if (values[i] > most[0]) {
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
        return new Line(indices, passedOver[0]);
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
        return new Field(new Held(
                "spectrum of " + field.name(), unit, samples.place(), List.of(omega), amplitudes, caveatsOfLine()));
    }

    private double carrier() {
        return attribute("angularFrequency")
                .filter(value -> value.type().isFloat() || value.type().isInteger())
                .orElseThrow(() -> field.misuse("a complex envelope needs the attribute angularFrequency"))
                .asDouble();
    }
}
