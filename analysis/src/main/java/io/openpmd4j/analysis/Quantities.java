package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;

import io.openpmd4j.Component;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Column.Constant;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the names of particle quantities mean for one species: the physics between the stored records and SI values. */
final class Quantities {
    private static final List<String> DERIVED =
            List.of("x y z r t px py pz p ux uy uz vx vy vz xp yp gamma energy kineticEnergy w charge mass".split(" "));
    private static final String MOMENTUM = UnitDimension.MOMENTUM.toString();
    private static final Column C = new Constant(SPEED_OF_LIGHT, "m/s");

    final ParticleSpecies species;
    final OptionalDouble givenMass;
    final OptionalDouble givenCharge;
    private final Map<String, Column> columns = new HashMap<>();

    /** Says what the species lacks. It is caught here, where the quantity that was asked for is known. */
    private static final class Lacking extends Exception {
        final String what;

        Lacking(String what) {
            super(what, null, false, false);
            this.what = what;
        }
    }

    Quantities(ParticleSpecies species, OptionalDouble givenMass, OptionalDouble givenCharge) {
        this.species = species;
        this.givenMass = givenMass;
        this.givenCharge = givenCharge;
    }

    /** Returns a quantity that must be available. */
    synchronized Column get(String name) {
        try {
            return column(name);
        } catch (Lacking e) {
            throw new MisuseException(
                            (DERIVED.contains(name)
                                    ? name + " cannot be computed: " + e.what
                                    : "there is no quantity '" + name + "'; there are: " + String.join(", ", names())))
                    .at(species.toString());
        }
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

    /** Returns the derived quantities that are available, and then the stored ones. */
    List<String> names() {
        Set<String> names =
                new LinkedHashSet<>(DERIVED.stream().filter(this::has).toList());
        for (ParticleRecord record : species.records()) {
            for (String component : record.componentNames()) {
                names.add(component.isEmpty() ? record.name() : record.name() + "/" + component);
            }
        }
        names.remove("id");
        return new ArrayList<>(names);
    }

    Component ids() {
        return checked(species.record("id").scalar());
    }

    boolean isMassless() {
        return has("mass") && get("mass") instanceof Constant mass && mass.value == 0;
    }

    private Column column(String name) throws Lacking {
        Column column = columns.get(name);
        if (column == null) {
            column = make(name);
            columns.put(name, column);
        }
        return column;
    }

    private Column make(String name) throws Lacking {
        if (name.equals("id")) {
            throw new MisuseException("a double cannot hold every id; use ids() and withIds()").at(species.toString());
        }
        boolean given =
                (name.equals("mass") && givenMass.isPresent()) || (name.equals("charge") && givenCharge.isPresent());
        if (!given && find(name) != null) {
            return absolute(name);
        }
        return switch (name) {
            case "x", "y", "z" -> column("position/" + name);
            case "r" ->
                find("position/r") != null ? column("position/r") : column("x").with(column("y"), "m", Operation.NORM);
            case "t" -> column("time");
            case "px", "py", "pz" -> column("momentum/" + name.substring(1));
            case "p" -> totalMomentum();
            case "ux", "uy", "uz" -> normalised(column("p" + name.substring(1)));
            case "vx", "vy", "vz" -> column("p" + name.substring(1)).with(totalEnergy(), "m/s", Operation.VELOCITY);
            case "xp", "yp" -> column("p" + name.charAt(0)).over(column("pz"), "");
            case "gamma" -> gamma();
            case "energy" -> totalEnergy();
            case "kineticEnergy" -> column("p").with(column("mass"), "J", Operation.KINETIC_ENERGY);
            case "w" -> weight();
            case "mass" ->
                new Constant(
                        givenMass.isPresent()
                                ? givenMass.getAsDouble()
                                : type("mass").mass(),
                        "kg");
            case "charge" ->
                new Constant(
                        givenCharge.isPresent()
                                ? givenCharge.getAsDouble()
                                : type("charge").charge(),
                        "C");
            default -> throw new Lacking("the species has no " + name);
        };
    }

    /** Returns a stored quantity with its offset record added, such as {@code positionOffset} to {@code position}. */
    private Column absolute(String path) throws Lacking {
        int slash = path.indexOf('/');
        String offset = slash < 0 ? path + "Offset" : path.substring(0, slash) + "Offset" + path.substring(slash);
        Column value = ofOneParticle(path);
        if (find(offset) == null) {
            return value;
        }
        Column added = ofOneParticle(offset);
        return added instanceof Constant constant && constant.value == 0 ? value : value.plus(added);
    }

    /** Returns a stored quantity with macro-weighting undone. */
    private Column ofOneParticle(String path) throws Lacking {
        Component component = find(path);
        if (component == null) {
            throw new Lacking("the species has no " + path);
        }
        ParticleRecord record = species.record(recordOf(path));
        Column value = stored(component, unitOf(record));
        double power = number(record, "macroWeighted") == 0 ? 0 : number(record, "weightingPower");
        if (power == 0 || record.name().equals("weighting") || find("weighting") == null) {
            return value;
        }
        Column w = column("weighting");
        return value.over(power == 1 ? w : w.with(new Constant(power, ""), "", Operation.POWER), value.unit());
    }

    private Column stored(Component component, String unit) {
        if (component.type().isComplex()) {
            throw new UnsupportedFeatureException("the values are complex; load the component itself")
                    .at(component.toString());
        }
        Optional<Attribute> constant = component.constant();
        return constant.isPresent()
                ? new Constant(constant.get().asDouble() * component.unitSI(), unit)
                : new Column.Stored(checked(component), unit);
    }

    /**
     * Returns the real particles in a macroparticle. The {@code weight} of BeamPhysics is the size of its charge; a bunch
     * without that record shares its {@code totalCharge} evenly.
     */
    private Column weight() throws Lacking {
        if (find("weighting") != null) {
            return column("weighting");
        }
        Column weight;
        if (find("weight") != null) {
            weight = column("weight");
        } else if (number(species, "totalCharge") != 0 && species.count() > 0) {
            double unit = species.findAttribute("chargeUnitSI").isPresent() ? number(species, "chargeUnitSI") : 1;
            weight = new Constant(Math.abs(number(species, "totalCharge") * unit) / (double) species.count(), "C");
        } else {
            return new Constant(1, "");
        }
        boolean isCharge = weight.unit().equals("C")
                || species.findAttribute("speciesType").isPresent();
        return isCharge && has("charge") ? weight.with(column("charge"), "", Operation.PARTICLES) : weight;
    }

    private Column totalMomentum() throws Lacking {
        if (species.findRecord("momentum").isEmpty()) {
            throw new Lacking("the species has no momentum");
        }
        List<String> names = species.record("momentum").componentNames();
        Column total = new Constant(0, MOMENTUM);
        for (String name : names) {
            Column next = column(name.isEmpty() ? "momentum" : "momentum/" + name);
            // The first of several needs no root: the next step squares it.
            total = names.size() > 1 && name.equals(names.get(0)) ? next : total.with(next, MOMENTUM, Operation.NORM);
        }
        return total;
    }

    private Column normalised(Column momentum) throws Lacking {
        return isMassless() ? momentum : momentum.over(column("mass").times(C, MOMENTUM), "");
    }

    private Column gamma() throws Lacking {
        if (isMassless()) {
            throw new Lacking("the species is massless");
        }
        return column("p").with(column("mass"), "", Operation.GAMMA);
    }

    private Column totalEnergy() throws Lacking {
        return column("p").with(column("mass"), "J", Operation.ENERGY);
    }

    private SpeciesType type(String wanted) throws Lacking {
        Optional<String> name = species.findAttribute("speciesType")
                .filter(type -> type.type() == DataType.STRING && type.count() == 1)
                .map(Attribute::asString);
        return name.flatMap(SpeciesType::named)
                .orElseThrow(() -> new Lacking("the species has no " + wanted + " record and "
                        + name.map(type -> "the unknown speciesType '" + type + "'")
                                .orElse("no speciesType")
                        + ", so its " + wanted + " must be given"));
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

    private Component checked(Component component) {
        if (!component.box().equals(Box.whole(species.count()))) {
            throw new DamagedDataException("it has the shape " + Arrays.toString(component.shape())
                            + ", but the species has " + species.count() + " particles")
                    .at(component.toString());
        }
        return component;
    }

    private static String recordOf(String path) {
        return path.indexOf('/') < 0 ? path : path.substring(0, path.indexOf('/'));
    }

    /** Many writers leave the dimension of the standard's own records at zero. */
    private static String unitOf(ParticleRecord record) {
        String stated = record.unitDimension().toString();
        return !stated.isEmpty()
                ? stated
                : switch (record.name()) {
                    case "position" -> "m";
                    case "momentum" -> MOMENTUM;
                    case "time" -> "s";
                    case "mass" -> "kg";
                    case "charge" -> "C";
                    default -> "";
                };
    }

    private static double number(Node node, String name) {
        Optional<Attribute> attribute = node.findAttribute(name);
        if (attribute.isPresent()
                && (attribute.get().type() == DataType.STRING || attribute.get().count() != 1)) {
            throw new DamagedDataException(name + " is " + attribute.get().describe() + ", not one number")
                    .at(node.toString());
        }
        return attribute.map(Attribute::asDouble).orElse(0.0);
    }
}
