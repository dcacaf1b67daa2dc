package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.Direction;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose particles and their quantities. */
public final class ParticleOptions {
    static final String NAMES = "--quantities, --ids, --mass, --charge, --direction, --trust-bounds and --no-skip";

    @Option(
            names = {"-q", "--quantities"},
            paramLabel = "NAME",
            split = ",",
            description = "Particle quantities, such as x,ux,gamma,kineticEnergy,w or a stored one such as spin/x.")
    public List<String> quantities = new ArrayList<>();

    @Option(names = "--ids", paramLabel = "ID", split = ",", description = "Keep the particles with these ids.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--mass", paramLabel = "KG", description = "The mass of one real particle, if the file lacks it.")
    private @Nullable String mass;

    @Option(names = "--charge", paramLabel = "C", description = "The charge of one real particle, likewise.")
    private @Nullable String charge;

    @Option(names = "--no-skip", description = "Test every particle against --where.")
    private boolean noSkip;

    @Option(
            names = "--trust-bounds",
            description = "Let --where skip by patches and by other programs' extremes, which can be wrong.")
    private boolean trustBounds;

    @Option(
            names = "--direction",
            paramLabel = "AXIS",
            description = "Where the beam goes, such as y, -z or 1,0,1. Default: found from the momenta.")
    private @Nullable String direction;

    boolean isGiven() {
        return !quantities.isEmpty()
                || !ids.isEmpty()
                || mass != null
                || charge != null
                || noSkip
                || trustBounds
                || direction != null;
    }

    /** Returns all particles, with what is said about them in place of the file. */
    Particles prepare(Particles all) {
        Particles particles = mass == null ? all : all.withMass(Range.valueOf("--mass", mass, "kg"));
        particles = charge == null ? particles : particles.withCharge(Range.valueOf("--charge", charge, "C"));
        if (noSkip && trustBounds) {
            throw new MisuseException("give either --no-skip or --trust-bounds");
        }
        particles = direction == null ? particles : particles.along(Direction.parse(direction));
        particles = trustBounds ? particles.trustingBounds() : particles;
        return noSkip ? particles.withoutSkipping() : particles;
    }

    /** Returns the ids that were named, in their order. */
    long[] ids() {
        return ids.stream().mapToLong(ParticleOptions::parseId).distinct().toArray();
    }

    Particles applyTo(Particles all, List<Range> ranges) {
        Particles particles = prepare(all);
        for (Range range : ranges) {
            String unit = particles.unit(range.name());
            particles = particles.between(range.name(), range.minimum(unit), range.maximum(unit));
        }
        return ids.isEmpty() ? particles : particles.withIds(ids());
    }

    private static long parseId(String text) {
        try {
            return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw new MisuseException("'" + text + "' is no id; expected a whole number of 64 bits", e);
        }
    }
}
