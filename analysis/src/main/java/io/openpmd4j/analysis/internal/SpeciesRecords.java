package io.openpmd4j.analysis.internal;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Component;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.Column.Constant;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored records of a species as columns: in the units of their dimensions, with offsets, and of one real particle. */
public final class SpeciesRecords {
    public static final String MOMENTUM = UnitDimension.MOMENTUM.toString();

    private static final Map<String, String> USUAL_UNITS = Map.of(
            "position",
            "m",
            "momentum",
            MOMENTUM,
            "totalMomentum",
            MOMENTUM,
            "totalEnergy",
            "J",
            "velocity",
            "m/s",
            "time",
            "s",
            "mass",
            "kg",
            "charge",
            "C");

    /** These grow with the number of particles. */
    private static final Set<String> EXTENSIVE =
            Set.of("momentum", "totalMomentum", "totalEnergy", "energy", "mass", "charge");

    private final ParticleSpecies species;
    private @Nullable Column weighting;

    public SpeciesRecords(ParticleSpecies species) {
        this.species = species;
    }

    public boolean has(String path) {
        return find(path) != null;
    }

    /** Returns whether a quantity is stored, or at least its offset. */
    public boolean hasAnyOf(String path) {
        return has(path) || (path.contains("/") && has(offsetOf(path)));
    }

    /** Returns the paths of the components of a record and of its offset record. */
    public List<String> pathsOf(String record) {
        return Stream.of(record, record + "Offset")
                .flatMap(name -> species.findRecord(name).stream())
                .flatMap(found -> found.componentNames().stream())
                .map(name -> name.isEmpty() ? record : record + "/" + name)
                .distinct()
                .filter(this::hasAnyOf)
                .toList();
    }

    /** Returns a stored quantity with its offset record added, such as {@code positionOffset} to {@code position}. */
    public Column absolute(String path) {
        Component own = find(path);
        Component offset = find(offsetOf(path));
        if (own == null) {
            return ofOneParticle(offsetOf(path), requireNonNull(offset));
        }
        Column value = ofOneParticle(path, own);
        if (offset == null) {
            return value;
        }
        Column added = ofOneParticle(offsetOf(path), offset);
        return added instanceof Constant constant && constant.value == 0 ? value : value.plus(added);
    }

    /** Returns whether momenta are fractions of a reference particle's, as tracking codes such as ImpactX write them. */
    public boolean isRelative() {
        return species.findRecord("momentum")
                .filter(momentum -> momentum.unitDimension().equals(UnitDimension.NONE)
                        ? hasReference() || (has("position/t") && has("momentum/t"))
                        : hasReference() && has("momentum/t"))
                .isPresent();
    }

    public boolean isInteger(String path) {
        Component component = find(path);
        return component != null && component.type().isInteger() && component.unitSI() == 1;
    }

    /** Returns the {@code speciesType}, which the standard also allows on records. */
    public Optional<String> speciesType() {
        return text(species)
                .or(() -> species.records().stream()
                        .flatMap(record -> text(record).stream())
                        .findFirst());
    }

    public Component checked(Component component) {
        if (!component.box().equals(Box.whole(species.count()))) {
            throw new DamagedDataException("it has the shape " + Arrays.toString(component.shape())
                            + ", but the species has " + species.count() + " particles")
                    .at(component.toString());
        }
        return component;
    }

    /** Returns an attribute of the first of some nodes that has it. */
    public static OptionalDouble number(String name, Node... nodes) {
        for (Node node : nodes) {
            Attribute attribute = node.findAttribute(name).orElse(null);
            if (attribute != null && (attribute.type() == DataType.STRING || attribute.count() != 1)) {
                throw new DamagedDataException(name + " is " + attribute.describe() + ", not one number")
                        .at(node.toString());
            } else if (attribute != null) {
                return OptionalDouble.of(attribute.asDouble());
            }
        }
        return OptionalDouble.empty();
    }

    private boolean hasReference() {
        return Stream.of("beta_gamma_ref", "gamma_ref", "pt_ref")
                .anyMatch(name -> species.findAttribute(name).isPresent());
    }

    private Column ofOneParticle(String path, Component component) {
        ParticleRecord record = species.record(recordOf(path));
        Column value = stored(path, record, component);
        Component weights = find("weighting");
        if (weights == null
                || record.name().equals("weighting")
                || number("macroWeighted", record, component).orElse(0) == 0) {
            return value;
        }
        OptionalDouble stated = number("weightingPower", record, component);
        double power = stated.orElse(EXTENSIVE.contains(record.name()) ? 1 : 0);
        if (stated.isEmpty()) {
            value.assuming(record.name() + " has no weightingPower; " + (int) power + " is assumed");
        }
        if (power == 0) {
            return value;
        }
        if (weighting == null) {
            weighting = absolute("weighting");
        }
        return value.over(
                power == 1 ? weighting : weighting.with(new Constant(power, ""), "", Operation.POWER), value.unit());
    }

    private Column stored(String path, ParticleRecord record, Component component) {
        if (component.type().isComplex()) {
            throw new UnsupportedFeatureException("the values are complex; load the component itself")
                    .at(component.toString());
        }
        String stated = record.unitDimension().toString();
        String unit = unitOf(record, component, stated);
        Optional<Attribute> constant = component.constant();
        Column column = constant.isPresent()
                ? new Constant(constant.get().asDouble() * component.unitSI(), unit)
                : new Column.Stored(checked(component), unit);
        if (!hasNear("unitDimension", record, component) && stated.isEmpty() && !unit.isEmpty()) {
            column.assuming(record.name() + " has no unitDimension; " + unit + " is assumed");
        } else if (!unit.equals(stated) && !unit.equals("rad") && !hasReference()) {
            column.assuming(record.name() + " is stated " + (stated.isEmpty() ? "as a pure number" : "in " + stated)
                    + "; " + unit + " is assumed");
        }
        boolean scalable = !unit.isEmpty() || !component.type().isInteger();
        return hasNear("unitSI", record, component) || !scalable
                ? column
                : column.assuming(path + " has no unitSI; 1 is assumed");
    }

    private String unitOf(ParticleRecord record, Component component, String stated) {
        String name = record.name().replaceFirst("Offset$", "");
        String usual = USUAL_UNITS.getOrDefault(name, "");
        if (name.equals("position") && Set.of("theta", "phi").contains(component.name())) {
            return "rad";
        }
        if (name.equals("momentum") && isRelative()) {
            return "";
        }
        // Warp and FBPIC state a length for the mass.
        if (name.equals("mass")) {
            return usual;
        }
        boolean unstated = !hasNear("unitDimension", record, component)
                || component.unitSI() != 1
                || name.equals("charge")
                || (name.equals("position") && hasReference());
        return stated.isEmpty() && unstated ? usual : stated;
    }

    /** Returns the charge states of BeamPhysics, which are whole numbers. */
    public Column chargeStates(String path) {
        Component component = requireNonNull(find(path));
        return component
                .constant()
                .<Column>map(value -> new Constant(value.asDouble(), ""))
                .orElseGet(() -> new Column.Stored(checked(component), ""));
    }

    private static boolean hasNear(String name, ParticleRecord record, Component component) {
        return component.findAttribute(name).isPresent()
                || record.findAttribute(name).isPresent();
    }

    private static Optional<String> text(Node node) {
        return node.findAttribute("speciesType")
                .filter(type -> type.type() == DataType.STRING && type.count() == 1)
                .map(Attribute::asString);
    }

    private @Nullable Component find(String path) {
        String recordName = recordOf(path);
        ParticleRecord record = species.findRecord(recordName).orElse(null);
        if (record == null || path.endsWith("/")) {
            return null;
        }
        String component = path.equals(recordName) ? "" : path.substring(recordName.length() + 1);
        return record.componentNames().contains(component) ? record.component(component) : null;
    }

    private static String offsetOf(String path) {
        return recordOf(path) + "Offset" + path.substring(recordOf(path).length());
    }

    private static String recordOf(String path) {
        return path.indexOf('/') < 0 ? path : path.substring(0, path.indexOf('/'));
    }
}
