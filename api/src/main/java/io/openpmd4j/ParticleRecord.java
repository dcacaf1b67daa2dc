package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.DraftTree;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.DatasetOptions;

/** A quantity that every particle of a species has, such as its position. */
public final class ParticleRecord extends BaseRecord {
    final ParticleSpecies species;

    ParticleRecord(ParticleSpecies species, String path) {
        super(species.tree, path);
        this.species = species;
    }

    /** Creates a component with one element for each particle, or with the name {@link #SCALAR} the only one. */
    public Component createComponent(String name, DataType type) {
        return createComponent(name, type, DatasetOptions.defaults());
    }

    /** Creates a component with options of its own. */
    public Component createComponent(String name, DataType type, DatasetOptions options) {
        return newArray(name, type, new long[] {species.declaredCount().orElse(0)}, options);
    }

    /** Creates the only component of a scalar record. */
    public Component createScalar(DataType type) {
        return createComponent(SCALAR, type);
    }

    /** Creates the only component of a scalar record, with options of its own. */
    public Component createScalar(DataType type, DatasetOptions options) {
        return createComponent(SCALAR, type, options);
    }

    /** Creates a component that is the same for all particles and takes no space; the value's type is the element type. */
    public Component createConstant(String name, Attribute value) {
        return newConstant(name, value, null);
    }

    /** Makes this a scalar float64 record that is the same for all particles. */
    public Component setConstant(double value) {
        return createConstant(SCALAR, Attribute.of(value));
    }

    /**
     * Says how values relate to those of one real particle, as the ED-PIC extension has it.
     *
     * @param macroWeighted whether the values are those of a whole macroparticle
     * @param power the power of the weighting with which the quantity scales
     */
    public ParticleRecord setWeighting(boolean macroWeighted, double power) {
        set("macroWeighted", Attribute.of(DataType.UINT32, macroWeighted ? 1 : 0));
        set("weightingPower", power);
        return this;
    }

    @Override
    public ParticleRecord setUnitDimension(UnitDimension dimension) {
        super.setUnitDimension(dimension);
        return this;
    }

    @Override
    public ParticleRecord setTimeOffset(double offset) {
        super.setTimeOffset(offset);
        return this;
    }

    @Override
    Box constantShape(Tree view, String componentPath) {
        if (path.startsWith(NodePaths.join(species.path, RecordFinder.PATCHES) + "/")) {
            return RecordFinder.constantShape(view, componentPath, path);
        }
        return view instanceof DraftTree
                ? Box.whole(species.count())
                : RecordFinder.particleConstantShape(view, componentPath, species.path);
    }
}
