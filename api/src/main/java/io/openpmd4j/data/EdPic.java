package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a particle-in-cell code, as the extension ED-PIC records them. Immutable.
 *
 * <pre>{@code
 * series.setEdPic(EdPic.of(EdPic.FieldSolver.YEE, EdPic.Push.BORIS, 1)
 *         .withDeposition(EdPic.Deposition.ESIRKEPOV)
 *         .withFieldBoundaries(EdPic.FieldBoundary.PERIODIC));
 * }</pre>
 *
 * <p>Unless they are stated, there is no smoothing and no charge correction, and the boundaries, the deposition and the
 * interpolation are {@code other}.
 */
public final class EdPic {
    /** Stands where the extension demands parameters, and none are given. */
    private static final String UNSTATED = "unspecified";

    private final Map<String, Attribute> attributes;

    /** How the fields are advanced. */
    public enum FieldSolver {
        /** Yee's finite differences. */
        YEE("Yee"),
        /** A solver of the Cole-Karkkainen type. */
        COLE_KARKKAINEN("CK"),
        /** Lehe's solver. */
        LEHE("Lehe"),
        /** Directional splitting. */
        DIRECTIONAL_SPLITTING("DS"),
        /** Pseudo-spectral time domain. */
        PSTD("PSTD"),
        /** Pseudo-spectral analytical time domain. */
        PSATD("PSATD"),
        /** Generalized pseudo-spectral time domain. */
        GPSTD("GPSTD"),
        /** One that the extension has no name for. */
        OTHER("other"),
        /** The fields are not advanced. */
        NONE("none");

        private final String text;

        FieldSolver(String text) {
            this.text = text;
        }
    }

    /** What happens to fields at a side of the box. */
    public enum FieldBoundary {
        /** They continue at the opposite side. */
        PERIODIC("periodic"),
        /** They leave. */
        OPEN("open"),
        /** They are reflected. */
        REFLECTING("reflecting"),
        /** One that the extension has no name for. */
        OTHER("other");

        private final String text;

        FieldBoundary(String text) {
            this.text = text;
        }
    }

    /** What happens to particles at a side of the box. */
    public enum ParticleBoundary {
        /** They continue at the opposite side. */
        PERIODIC("periodic"),
        /** They are removed. */
        ABSORBING("absorbing"),
        /** They are reflected. */
        REFLECTING("reflecting"),
        /** They are injected anew. */
        REINJECTING("reinjecting"),
        /** One that the extension has no name for. */
        OTHER("other");

        private final String text;

        ParticleBoundary(String text) {
            this.text = text;
        }
    }

    /** A filter on currents or fields. */
    public enum Smoothing {
        /** A binomial filter. */
        BINOMIAL("Binomial"),
        /** One that the extension has no name for. */
        OTHER("other"),
        /** No filter. */
        NONE("none");

        private final String text;

        Smoothing(String text) {
            this.text = text;
        }
    }

    /** How the fields are corrected so that charge is conserved. */
    public enum ChargeCorrection {
        /** Marder's method. */
        MARDER("Marder"),
        /** Langdon's method. */
        LANGDON("Langdon"),
        /** Boris' method. */
        BORIS("Boris"),
        /** Hyperbolic cleaning. */
        HYPERBOLIC("hyperbolic"),
        /** In Fourier space. */
        SPECTRAL("spectral"),
        /** One that the extension has no name for. */
        OTHER("other"),
        /** No correction. */
        NONE("none");

        private final String text;

        ChargeCorrection(String text) {
            this.text = text;
        }
    }

    /** How particles are advanced. */
    public enum Push {
        /** Boris' pusher. */
        BORIS("Boris"),
        /** Vay's pusher. */
        VAY("Vay"),
        /** The pusher of Higuera and Cary. */
        HIGUERA_CARY("HigueraCary"),
        /** Runge-Kutta with the reduced Landau-Lifshitz radiation reaction. */
        LLRK4("LLRK4"),
        /** One that the extension has no name for. */
        OTHER("other"),
        /** They do not move. */
        NONE("none");

        private final String text;

        Push(String text) {
            this.text = text;
        }
    }

    /** How the particles' current is put on the grid. */
    public enum Deposition {
        /** The scheme of Villasenor and Buneman. */
        VILLASENOR_BUNEMAN("VillaBune"),
        /** Esirkepov's scheme. */
        ESIRKEPOV("Esirkepov"),
        /** The zigzag scheme. */
        ZIGZAG("ZigZag"),
        /** Directly, after Boris. */
        DIRECT_BORIS("directBoris"),
        /** Directly, after Morse and Nielson. */
        DIRECT_MORSE_NIELSON("directMorseNielson"),
        /** One that the extension has no name for. */
        OTHER("other"),
        /** They carry no current. */
        NONE("none");

        private final String text;

        Deposition(String text) {
            this.text = text;
        }
    }

    /** How fields are taken at a particle. */
    public enum Interpolation {
        /** From the staggered grid, with one order in all directions. */
        UNIFORM("uniform"),
        /** From the staggered grid, with a lower order along each component. */
        ENERGY_CONSERVING("energyConserving"),
        /** By way of the corners of the cells. */
        MOMENTUM_CONSERVING("momentumConserving"),
        /** One that the extension has no name for. */
        OTHER("other");

        private final String text;

        Interpolation(String text) {
            this.text = text;
        }
    }

    private EdPic(Map<String, Attribute> attributes) {
        this.attributes = attributes;
    }

    /**
     * Returns the methods of a code.
     *
     * @param particleShape see {@link #withParticleShape}
     */
    public static EdPic of(FieldSolver solver, Push push, double particleShape) {
        return new EdPic(Map.of())
                .withFieldSolver(solver, "")
                .withFieldBoundaries(FieldBoundary.OTHER)
                .withParticleBoundaries(ParticleBoundary.OTHER)
                .withCurrentSmoothing(Smoothing.NONE, "")
                .withFieldSmoothing(Smoothing.NONE, "")
                .withParticleSmoothing(Smoothing.NONE, "")
                .withChargeCorrection(ChargeCorrection.NONE, "")
                .withPush(push)
                .withDeposition(Deposition.OTHER)
                .withInterpolation(Interpolation.OTHER)
                .withParticleShape(particleShape);
    }

    /** Returns these methods with a field solver, and free text on it. */
    public EdPic withFieldSolver(FieldSolver solver, String parameters) {
        return with("fieldSolver", solver.text, parameters);
    }

    /** Returns these methods with one boundary for all sides, or with the lower and the upper one of each axis in turn. */
    public EdPic withFieldBoundaries(FieldBoundary... sides) {
        return withSides(
                "fieldBoundary", Stream.of(sides).map(side -> side.text).toList());
    }

    /** Returns these methods with boundaries for particles, given as those for {@linkplain #withFieldBoundaries fields}. */
    public EdPic withParticleBoundaries(ParticleBoundary... sides) {
        return withSides(
                "particleBoundary", Stream.of(sides).map(side -> side.text).toList());
    }

    /** Returns these methods with a filter on the current, and text such as {@code period=1;numPasses=2}. */
    public EdPic withCurrentSmoothing(Smoothing filter, String parameters) {
        return with("currentSmoothing", filter.text, parameters);
    }

    /** Returns these methods with a filter on the stored fields, and text on it. */
    public EdPic withFieldSmoothing(Smoothing filter, String parameters) {
        return with("fieldSmoothing", filter.text, parameters);
    }

    /** Returns these methods with a filter on the fields that particles see, and text on it. */
    public EdPic withParticleSmoothing(Smoothing filter, String parameters) {
        return with("particleSmoothing", filter.text, parameters);
    }

    /** Returns these methods with a charge correction, and text such as {@code period=100}. */
    public EdPic withChargeCorrection(ChargeCorrection correction, String parameters) {
        return with("chargeCorrection", correction.text, parameters);
    }

    /** Returns these methods with another pusher. */
    public EdPic withPush(Push push) {
        return with("particlePush", Attribute.of(push.text));
    }

    /** Returns these methods with a current deposition. */
    public EdPic withDeposition(Deposition deposition) {
        return with("currentDeposition", Attribute.of(deposition.text));
    }

    /** Returns these methods with an interpolation. */
    public EdPic withInterpolation(Interpolation interpolation) {
        return with("particleInterpolation", Attribute.of(interpolation.text));
    }

    /** Returns these methods with the order of the particles' shape: 0 for points, 1 for linear, 2 for quadratic, and so on. */
    public EdPic withParticleShape(double order) {
        if (!(order >= 0 && Double.isFinite(order))) {
            throw new MisuseException("the order of a particle's shape is 0 or more, not " + order);
        }
        return with("particleShape", Attribute.of(order));
    }

    /** Returns the extension's attributes by their names. A boundary for all sides is a list of one. */
    public Map<String, Attribute> attributes() {
        return Collections.unmodifiableMap(attributes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EdPic that && attributes.equals(that.attributes);
    }

    @Override
    public int hashCode() {
        return attributes.hashCode();
    }

    @Override
    public String toString() {
        return "ED-PIC " + attributes;
    }

    private EdPic withSides(String name, List<String> sides) {
        if (sides.isEmpty() || (sides.size() > 1 && sides.size() % 2 != 0)) {
            throw new MisuseException("give one " + name + " for all sides, or two for each axis, not " + sides.size());
        }
        List<String> parameters = sides.stream()
                .map(side -> side.equals("other") ? UNSTATED : "none")
                .toList();
        return with(name, Attribute.of(sides))
                .with(name + "Parameters", sides.contains("other") ? Attribute.of(parameters) : null);
    }

    private EdPic with(String name, String method, String parameters) {
        boolean demanded =
                name.equals("fieldSolver") ? Set.of("other", "GPSTD").contains(method) : !method.equals("none");
        String text = parameters.isEmpty() && demanded ? UNSTATED : parameters;
        return with(name, Attribute.of(method)).with(name + "Parameters", text.isEmpty() ? null : Attribute.of(text));
    }

    private EdPic with(String name, @Nullable Attribute value) {
        Map<String, Attribute> changed = new TreeMap<>(attributes);
        changed.compute(name, (same, old) -> value);
        return new EdPic(changed);
    }
}
