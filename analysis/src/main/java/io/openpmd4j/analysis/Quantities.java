package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Column.Constant;
import io.openpmd4j.analysis.internal.Lacking;
import io.openpmd4j.analysis.internal.SpeciesRecords;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The quantities that one species offers by name, and what those that were used rest on. {@link Formulas} defines them. */
final class Quantities {
    private static final List<String> DERIVED =
            List.of("x y z r t px py pz p ux uy uz vx vy vz xp yp gamma energy kineticEnergy w charge mass".split(" "));

    final ParticleSpecies species;
    final Given given;

    /** Of the quantities that were asked for. All views of one species share it. */
    private final Set<String> assumptions;

    private final SpeciesRecords records;
    private final Formulas formulas;
    private final BeamFrame frame = new BeamFrame(this);
    private final Map<String, Column> columns = new HashMap<>();

    /** What the caller says in place of the file. */
    record Given(OptionalDouble mass, OptionalDouble charge, Optional<Direction> direction) {}

    Quantities(ParticleSpecies species) {
        this(
                species,
                new Given(OptionalDouble.empty(), OptionalDouble.empty(), Optional.empty()),
                new CopyOnWriteArraySet<>());
    }

    private Quantities(ParticleSpecies species, Given given, Set<String> assumptions) {
        this.species = species;
        this.given = given;
        this.assumptions = assumptions;
        records = new SpeciesRecords(species);
        formulas = new Formulas(this, records);
    }

    Quantities with(Given other) {
        return new Quantities(species, other, assumptions);
    }

    /** Returns a quantity that must be available. */
    synchronized Column get(String name) {
        try {
            return used(column(name));
        } catch (Lacking e) {
            throw new MisuseException(
                            DERIVED.contains(name) || name.equals("zp")
                                    ? name + " cannot be computed: " + e.what
                                    : "there is no quantity '" + name + "'; there are: " + String.join(", ", names()))
                    .at(species.toString());
        }
    }

    /** Notes what a column rests on, since it goes into an answer. */
    Column used(Column column) {
        assumptions.addAll(column.assumptions);
        return column;
    }

    void assume(String assumption) {
        assumptions.add(assumption);
    }

    List<String> assumptions() {
        return List.copyOf(assumptions);
    }

    /** Returns why a quantity is not available, or null if it is. */
    synchronized @Nullable String whyNot(String name) {
        try {
            column(name);
            return null;
        } catch (Lacking e) {
            return e.what;
        }
    }

    boolean has(String name) {
        return whyNot(name) == null;
    }

    /** Returns the derived quantities that are available, and then the stored ones. It reads no values. */
    List<String> names() {
        Set<String> names = new LinkedHashSet<>();
        for (String name : DERIVED) {
            if (name.equals("xp")) {
                frame.slopes().forEach(names::add);
            } else if (!name.equals("yp") && has(name)) {
                names.add(name);
            }
        }
        for (ParticleRecord record : species.records()) {
            for (String component : record.componentNames()) {
                names.add(component.isEmpty() ? record.name() : record.name() + "/" + component);
            }
        }
        names.remove("id");
        return new ArrayList<>(names);
    }

    /** Returns the names of all that says where and when a particle is, and how it moves. */
    List<String> coordinates() {
        List<String> names = new ArrayList<>(List.of("x", "y", "z"));
        records.pathsOf("position").forEach(path -> names.add(path.replaceFirst("^position/(?=[xyzr]$)", "")));
        names.addAll(List.of("sPosition", "t", "px", "py", "pz"));
        records.pathsOf("momentum").forEach(path -> names.add(path.replaceFirst("^momentum/(?=[xyz]$)", "p")));
        if (records.pathsOf("momentum").isEmpty()) {
            names.addAll(records.pathsOf("velocity"));
            Stream.of("totalMomentum", "totalEnergy", "energy")
                    .filter(records::has)
                    .forEach(names::add);
        }
        return names.stream().distinct().filter(this::has).toList();
    }

    Component ids() {
        return records.checked(species.record("id").scalar());
    }

    BeamFrame frame() {
        return frame;
    }

    boolean isRelative() {
        return records.isRelative();
    }

    synchronized boolean isMassless() {
        return has("mass") && columns.get("mass") instanceof Constant mass && mass.value == 0;
    }

    synchronized Column column(String name) throws Lacking {
        Column column = columns.get(name);
        if (column == null) {
            column = formulas.make(name);
            columns.put(name, column);
        }
        return column;
    }
}
