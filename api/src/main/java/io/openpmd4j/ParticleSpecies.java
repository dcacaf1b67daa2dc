package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.EdPic;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.schema.EdPicDefaults;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A set of particles, with records that have one element for each. */
public final class ParticleSpecies extends Node {
    /** The records whose dimension the standard and its ED-PIC extension fix. */
    private static final Map<String, Attribute> USUAL_DIMENSIONS = Map.of(
            "position", Attribute.of(UnitDimension.LENGTH.powers()),
            "positionOffset", Attribute.of(UnitDimension.LENGTH.powers()),
            "momentum", Attribute.of(UnitDimension.MOMENTUM.powers()),
            "charge", Attribute.of(UnitDimension.CHARGE.powers()),
            "mass", Attribute.of(UnitDimension.MASS.powers()));

    private final String name;
    private final OptionalLong declaredCount;

    ParticleSpecies(ScopeHandle tree, String path, String name, OptionalLong declaredCount) {
        super(tree, path);
        this.name = name;
        this.declaredCount = declaredCount;
    }

    /** Returns the species' name; in a file with no species level, its {@code speciesType}. */
    @Override
    public String name() {
        return name;
    }

    /** Returns the iteration that this species is in. */
    public Iteration iteration() {
        return requireNonNull(tree.iteration);
    }

    /** Returns the number of particles. */
    public long count() {
        return tree.query(
                path,
                view -> declaredCount.isPresent() ? declaredCount.getAsLong() : RecordFinder.particleCount(view, path));
    }

    /** Returns the records' names. */
    public List<String> recordNames() {
        return tree.query(path, view -> RecordFinder.recordNames(view, path));
    }

    /** Returns the records. */
    public List<ParticleRecord> records() {
        List<ParticleRecord> records = new Listing<>();
        for (String record : recordNames()) {
            records.add(new ParticleRecord(this, NodePaths.join(path, record)));
        }
        return records;
    }

    /** Returns a record that must exist. */
    public ParticleRecord record(String recordName) {
        return findRecord(recordName).orElseThrow(() -> tree.miss(path, "record", recordName, recordNames()));
    }

    /** Returns a record, if it exists. */
    public Optional<ParticleRecord> findRecord(String recordName) {
        return !recordName.equals(RecordFinder.PATCHES)
                        && tree.query(path, view -> Children.has(view, path, recordName))
                ? Optional.of(new ParticleRecord(this, NodePaths.join(path, recordName)))
                : Optional.empty();
    }

    /**
     * Creates a record. The names {@code position}, {@code positionOffset}, {@code momentum}, {@code charge} and
     * {@code mass} get their unit dimension; any other starts as a pure number.
     */
    public ParticleRecord createRecord(String recordName) {
        BaseRecord.requireValidName(tree, path, recordName);
        if (recordName.equals(RecordFinder.PATCHES)) {
            throw tree.misuse(path, recordName + " is no record; use setPatches");
        }
        ParticleRecord record = new ParticleRecord(this, tree.changes().createGroup(path, recordName));
        record.set("unitDimension", USUAL_DIMENSIONS.getOrDefault(recordName, BaseRecord.NO_DIMENSION));
        record.set("timeOffset", BaseRecord.ZERO);
        if (copied) {
            synchronized (tree.series.handler) {
                iteration().addedToCopies.add(record);
            }
        }
        return record;
    }

    /** Loads the patches; none if the species has none. */
    public List<Patch> patches() {
        return Patches.load(this);
    }

    /** Stores the patches, once. They must name the same axes, and lie within the particles by the time of the commit. */
    public ParticleSpecies setPatches(List<Patch> patches) {
        Patches.store(this, patches);
        return this;
    }

    /** Records this species' own pusher, shape, deposition, interpolation and smoothing, in place of the {@linkplain Series#setEdPic series'}. */
    public ParticleSpecies setEdPic(EdPic methods) {
        EdPicDefaults.missing(methods.attributes(), Rules.PIC_SPECIES, Map.of(), 0)
                .forEach(this::set);
        return this;
    }

    OptionalLong declaredCount() {
        return declaredCount;
    }

    /** The end of the last patch that this view has stored; guarded by the handler's monitor. */
    long patchesEnd;

    /** Whether it is new in an open iteration, and was not made by {@code createSpecies}. */
    boolean copied;
}
