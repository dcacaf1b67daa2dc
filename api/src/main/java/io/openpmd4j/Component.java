package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.schema.GridFinder;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.Tree;
import java.util.Arrays;
import java.util.Optional;

/** One component of a mesh or a particle record: a dataset with a unit, or a constant that loads like one. */
public final class Component extends Dataset {
    private final BaseRecord record;

    Component(BaseRecord record, String path) {
        super(record.tree, path);
        this.record = record;
    }

    /** Returns the component's name; empty for that of a scalar record. */
    @Override
    public String name() {
        return path.equals(record.path) ? "" : super.name();
    }

    /** Returns the one value of a constant component, as a scalar; nothing if it is stored as an array. */
    public Optional<Attribute> constant() {
        return Optional.ofNullable(content().constant());
    }

    /** Returns the factor from stored values to SI. */
    public double unitSI() {
        return tree.query(path, view -> RecordFinder.unitSI(view, path, record.path));
    }

    /** Sets the factor from stored values to SI; 1 by default. */
    public Component setUnitSI(double factor) {
        set("unitSI", factor);
        return this;
    }

    /** Returns where a mesh component lies in its cell, as a fraction of the cell along each of the grid's axes. */
    public double[] position() {
        requireMesh();
        Box shape = box();
        return tree.query(path, view -> GridFinder.position(view, path, record.path, shape));
    }

    /** Sets where a mesh component lies in its cell, from 0 up to but without 1 on each axis; 0 by default. */
    public Component setPosition(double... fractions) {
        int axes = position().length;
        if (fractions.length != axes || Arrays.stream(fractions).anyMatch(f -> !(f >= 0 && f < 1))) {
            throw tree.misuse(
                    path, "the position needs " + axes + " fractions in [0, 1), not " + Arrays.toString(fractions));
        }
        set("position", Attribute.of(fractions));
        return this;
    }

    @Override
    Content describe(Tree view) {
        if (view.kind(path) == Tree.Kind.DATASET) {
            Content stored = super.describe(view);
            if (stored.type() == DataType.STRING) {
                throw new UnsupportedFeatureException(
                        "a component holds numbers, but this is a dataset of strings; only the plain tree shows it");
            }
            return stored;
        }
        Attribute value = RecordFinder.constantValue(view, path);
        return new Content(value.type(), record.constantShape(view, path), value);
    }

    private void requireMesh() {
        if (!(record instanceof Mesh)) {
            throw tree.misuse(path, "only the components of a mesh have a position in a cell");
        }
    }
}
