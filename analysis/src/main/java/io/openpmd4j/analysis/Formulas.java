package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;
import static io.openpmd4j.analysis.internal.SpeciesRecords.MOMENTUM;
import static io.openpmd4j.analysis.internal.SpeciesRecords.number;

import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Column.Constant;
import io.openpmd4j.analysis.internal.Lacking;
import io.openpmd4j.analysis.internal.Operation;
import io.openpmd4j.analysis.internal.SpeciesRecords;
import io.openpmd4j.analysis.internal.SpeciesType;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The physics that leads from the stored records of one species to each quantity of a real particle, in SI units. */
final class Formulas {
    private static final Column C = new Constant(SPEED_OF_LIGHT, "m/s");

    private final Quantities quantities;
    private final SpeciesRecords records;
    private final ParticleSpecies species;
    private final Quantities.Given given;

    Formulas(Quantities quantities, SpeciesRecords records) {
        this.quantities = quantities;
        this.records = records;
        species = quantities.species;
        given = quantities.given;
    }

    Column make(String name) throws Lacking {
        if (name.equals("id")) {
            throw new MisuseException("a double cannot hold every id; use ids() and withIds()").at(species.toString());
        }
        if (!name.equals("mass") && !name.equals("charge") && records.hasAnyOf(name)) {
            Column stored = records.absolute(name);
            return name.matches("momentum/[xy]") && isConvertible()
                    ? stored.times(referenceMomentum(), MOMENTUM)
                    : stored;
        }
        return switch (name) {
            case "x", "y", "z" -> column("position/" + name);
            case "r" ->
                records.has("position/r")
                        ? column("position/r")
                        : column("x").with(column("y"), column("x").unit(), Operation.NORM);
            case "t" -> time();
            case "px", "py", "pz" -> momentum(name.substring(1));
            case "p" -> totalMomentum();
            case "ux", "uy", "uz" ->
                quantities.isMassless()
                        ? column("p" + name.substring(1))
                        : inSi("p" + name.substring(1), MOMENTUM)
                                .over(column("mass").times(C, MOMENTUM), "");
            case "vx", "vy", "vz" ->
                records.has("velocity/" + name.substring(1))
                        ? column("velocity/" + name.substring(1))
                        : inSi("p" + name.substring(1), MOMENTUM).with(inSi("energy", "J"), "m/s", Operation.VELOCITY);
            case "xp", "yp", "zp" -> quantities.frame().slope(name.substring(0, 1));
            case "gamma" -> gamma();
            case "energy" ->
                records.has("totalEnergy") ? column("totalEnergy") : ofMomentumAndMass("J", Operation.ENERGY);
            case "kineticEnergy" -> ofMomentumAndMass("J", Operation.KINETIC_ENERGY);
            case "w" -> weight();
            case "mass" -> mass();
            case "charge" -> charge();
            default -> throw new Lacking("the species has no " + name);
        };
    }

    /** Returns a quantity for a formula that needs a unit. Many writers leave the dimension at zero. */
    private Column inSi(String name, String unit) throws Lacking {
        Column column = column(name);
        if (column.unit().equals(unit)) {
            return column;
        }
        if (unit.equals(MOMENTUM) && records.isRelative()) {
            throw new Lacking("its momenta are relative to a reference particle, and cannot be converted");
        }
        if (!column.unit().isEmpty()) {
            throw new Lacking(name + " is in " + column.unit() + ", not " + unit);
        }
        return column.scaled(1, unit)
                .assuming((unit.equals(MOMENTUM) ? "momentum" : name) + " is stated as a pure number; " + unit
                        + " is assumed for what follows from it");
    }

    /** ImpactX stores ct among the positions. */
    private Column time() throws Lacking {
        if (records.has("time") || !records.has("position/t")) {
            return records.has("time") || !records.has("timeOffset") ? column("time") : column("timeOffset");
        }
        Column stored = column("position/t");
        return records.isRelative() && stored.unit().equals("m") ? stored.over(C, "s") : stored;
    }

    private Column momentum(String axis) throws Lacking {
        if (axis.equals("z") && isConvertible() && records.has("momentum/t")) {
            Column rest = column("p");
            for (String across : List.of("px", "py")) {
                rest = quantities.has(across) ? rest.with(column(across), MOMENTUM, Operation.LEG) : rest;
            }
            return rest;
        }
        if (species.findRecord("momentum").isEmpty() && records.has("velocity/" + axis)) {
            return column("velocity/" + axis)
                    .over(length("velocity"), "")
                    .times(column("p"), column("p").unit());
        }
        return column("momentum/" + axis);
    }

    private Column totalMomentum() throws Lacking {
        if (records.isRelative()) {
            if (!isConvertible() || !records.has("momentum/t")) {
                throw new Lacking("its momenta are relative to a reference particle, and cannot be converted");
            }
            // momentum/t is the energy below the reference particle's, over that one's momentum times c.
            double betaGamma = referenceBetaGamma();
            Column excess = column("momentum/t")
                    .scaled(-betaGamma, "")
                    .plus(new Constant(betaGamma * betaGamma / (Math.hypot(1, betaGamma) + 1), ""));
            Column squared = excess.times(excess.plus(new Constant(2, "")), "");
            return squared.with(new Constant(0.5, ""), "", Operation.POWER)
                    .times(column("mass").times(C, MOMENTUM), MOMENTUM);
        } else if (species.findRecord("momentum").isPresent()) {
            return length("momentum");
        } else if (records.has("totalMomentum")) {
            return column("totalMomentum");
        } else if (records.has("totalEnergy") || (records.has("energy") && quantities.isMassless())) {
            return inSi("energy", "J")
                    .over(C, MOMENTUM)
                    .with(column("mass").times(C, MOMENTUM), MOMENTUM, Operation.LEG);
        } else if (records.has("velocity/z")
                && quantities.has("mass")
                && !quantities.isMassless()
                && length("velocity").unit().equals("m/s")) {
            Column speed = length("velocity");
            return speed.over(C.with(speed, "m/s", Operation.LEG), "")
                    .times(column("mass").times(C, MOMENTUM), MOMENTUM);
        }
        throw new Lacking("the species has no momentum");
    }

    private Column length(String record) throws Lacking {
        List<String> cartesian =
                Direction.AXES.stream().map(axis -> record + "/" + axis).toList();
        List<String> paths = cartesian.stream().allMatch(records::has) ? cartesian : records.pathsOf(record);
        Column total = new Constant(0, MOMENTUM);
        for (String path : paths) {
            Column next = column(path);
            // The first of several needs no root: the next step squares it.
            total = paths.size() > 1 && path.equals(paths.get(0))
                    ? next
                    : total.with(next, next.unit(), Operation.NORM);
        }
        return total;
    }

    private boolean isConvertible() {
        return records.isRelative() && referenceBetaGamma() > 0 && quantities.has("mass") && !records.has("momentum/z");
    }

    private Column referenceMomentum() throws Lacking {
        return column("mass").scaled(referenceBetaGamma() * SPEED_OF_LIGHT, MOMENTUM);
    }

    private double referenceBetaGamma() {
        double gamma =
                number("gamma_ref", species).orElse(-number("pt_ref", species).orElse(Double.NaN));
        return number("beta_gamma_ref", species).orElse(Math.sqrt((gamma - 1) * (gamma + 1)));
    }

    /**
     * Returns the real particles in a macroparticle. The {@code weight} of BeamPhysics is the size of its charge; a bunch
     * without that record shares its {@code totalCharge} evenly.
     */
    private Column weight() throws Lacking {
        if (records.has("weighting")) {
            return column("weighting");
        }
        Column weight;
        double total =
                records.has("weight") ? 0 : number("totalCharge", species).orElse(0);
        if (records.has("weight")) {
            weight = column("weight");
        } else if (total != 0 && species.count() > 0) {
            OptionalDouble unit = number("chargeUnitSI", species);
            weight = new Constant(Math.abs(total * unit.orElse(1)) / (double) species.count(), "C");
            if (unit.isEmpty()) {
                weight.assuming("the species has no chargeUnitSI; 1 is assumed");
            }
        } else {
            return new Constant(1, "");
        }
        boolean isCharge = weight.unit().equals("C") || records.speciesType().isPresent();
        return isCharge && quantities.has("charge") ? weight.with(column("charge"), "", Operation.PARTICLES) : weight;
    }

    private Column gamma() throws Lacking {
        if (quantities.isMassless()) {
            throw new Lacking("the species is massless");
        }
        return ofMomentumAndMass("", Operation.GAMMA);
    }

    private Column ofMomentumAndMass(String unit, Operation operation) throws Lacking {
        return inSi("p", MOMENTUM).with(column("mass"), unit, operation);
    }

    private Column mass() throws Lacking {
        if (given.mass().isPresent()) {
            return new Constant(given.mass().getAsDouble(), "kg");
        }
        if (records.has("mass")) {
            return records.absolute("mass");
        }
        SpeciesType type = type().orElse(null);
        if (type == null || species.findAttribute("mass_ref").isPresent()) {
            return ofAttribute("mass", "kg");
        }
        Column mass = new Constant(type.mass(), "kg");
        if (!type.assumption().isEmpty()) {
            mass.assuming("the mass is taken from " + type.assumption());
        }
        if (!Double.isNaN(type.charge())) {
            return mass;
        }
        return quantities.has("charge")
                ? mass.plus(column("charge").scaled(-SpeciesType.ELECTRON_MASS / ELEMENTARY_CHARGE, "kg"))
                : mass.assuming("the charge state is unknown; the mass is that of the neutral particle");
    }

    private Column charge() throws Lacking {
        if (given.charge().isPresent()) {
            return new Constant(given.charge().getAsDouble(), "C");
        }
        // No charge in coulombs is a whole number but 0.
        if (records.isInteger("charge")) {
            return records.chargeStates("charge").scaled(ELEMENTARY_CHARGE, "C");
        }
        if (records.has("charge")) {
            return records.absolute("charge");
        }
        if (records.has("chargeState")) {
            return records.chargeStates("chargeState").scaled(ELEMENTARY_CHARGE, "C");
        }
        double named = type().map(SpeciesType::charge).orElse(Double.NaN);
        return Double.isNaN(named) || species.findAttribute("charge_ref").isPresent()
                ? ofAttribute("charge", "C")
                : new Constant(named, "C");
    }

    /** Tracking codes keep mass and charge as attributes of the species. */
    private Column ofAttribute(String name, String unit) throws Lacking {
        OptionalDouble ofReference = number(name + "_ref", species);
        if (ofReference.isPresent()) {
            return new Constant(ofReference.getAsDouble(), unit);
        }
        Optional<Attribute> plain =
                species.findAttribute(name).filter(value -> value.type().isFloat() && value.count() == 1);
        if (plain.isPresent()) {
            return new Constant(plain.get().asDouble(), unit)
                    .assuming("the species' attribute " + name + " is taken for that of one particle, in " + unit);
        }
        String type = records.speciesType()
                .map(text -> type().isPresent()
                        ? "the speciesType '" + text + "', which has no charge state"
                        : "the unknown speciesType '" + text + "'")
                .orElse("no speciesType");
        throw new Lacking("the species has no " + name + " record and " + type + ", so its " + name + " must be given");
    }

    private Optional<SpeciesType> type() {
        return records.speciesType().flatMap(SpeciesType::named);
    }

    /** Formulas share what they are made of, so that a batch computes it once. */
    private Column column(String name) throws Lacking {
        return quantities.column(name);
    }
}
