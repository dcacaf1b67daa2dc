package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What a commit does to make an iteration valid: the checks that must wait until then, and the last defaults. */
final class CommitChecks {
    private CommitChecks() {}

    /** Checks everything before changing anything, so that a refused commit can be fixed and tried again. */
    static void complete(
            ScopeHandle iteration,
            List<Mesh> meshes,
            Collection<ParticleSpecies> allSpecies,
            List<ParticleRecord> addedToCopies) {
        for (Mesh mesh : meshes) {
            componentsOf(mesh.tree, mesh.tree.writable(mesh.path));
        }
        List<SpeciesCount> counted = new ArrayList<>();
        for (ParticleSpecies species : allSpecies) {
            counted.add(new SpeciesCount(
                    species.path, checkedCount(species), species.declaredCount().orElse(0) == 0));
        }
        for (ParticleRecord record : addedToCopies) {
            requireLength(record);
        }
        for (ParticleSpecies species : allSpecies) {
            addPositionOffset(species);
        }
        if (iteration.series.edPic != null) {
            iteration.series.edPic.apply(requireNonNull(iteration.iteration));
        }
        Iterator<SpeciesCount> counts = counted.iterator();
        for (ParticleSpecies species : allSpecies) {
            sizeConstants(iteration, allComponents(species), counts.next().count());
        }
        for (ParticleRecord record : addedToCopies) {
            sizeConstants(iteration, componentsOf(iteration, iteration.writable(record.path)), record.species.count());
        }
        Conformance conformance = iteration.series.conformance;
        if (conformance != null) {
            conformance.checkCommit(iteration);
        }
        iteration.series.backend.countSpecies(iteration.scope.index(), counted);
    }

    /** Completes what an edit has added to a stored species. What was there stays, whether or not it is valid. */
    static void completeStored(ParticleSpecies species) {
        ScopeHandle tree = species.tree;
        DraftNode group = tree.draft("").find(species.path);
        if (group == null || group.changes() == null) {
            return;
        }
        for (DraftNode record : group.children().values()) {
            boolean added = record.changes() == null
                    || record.children().values().stream().anyMatch(child -> child.changes() == null);
            if (added && !NodePaths.name(record.path()).equals(RecordFinder.PATCHES)) {
                for (DraftNode component : componentsOf(tree, record)) {
                    if (component.changes() == null && !component.isDataset()) {
                        tree.changes()
                                .setAttribute(
                                        component.path(), ConstantLayout.SHAPE, ConstantLayout.shape(species.count()));
                    }
                }
            }
        }
        if (group.isChanged() && species.patchesEnd > 0 && species.patchesEnd > species.count()) {
            throw tree.misuse(
                    species.path,
                    "a patch ends at particle " + species.patchesEnd + ", but there are " + species.count());
        }
    }

    private static long checkedCount(ParticleSpecies species) {
        ScopeHandle tree = species.tree;
        DraftNode group = tree.writable(species.path);
        if (!group.children().containsKey("position")) {
            throw tree.misuse(species.path, "a species needs the record position");
        }
        OptionalLong count = species.declaredCount();
        String source = "the species was created with";
        for (DraftNode component : allComponents(species)) {
            if (component.isDataset()) {
                Box shape = component.spec().shape();
                if (count.isEmpty()) {
                    count = OptionalLong.of(shape.count());
                    source = component.path() + " has";
                }
                if (shape.rank() != 1 || shape.count() != count.getAsLong()) {
                    throw tree.misuse(
                            component.path(),
                            "it has " + shape.count() + " particles, but " + source + " " + count.getAsLong());
                }
            }
        }
        if (count.isEmpty()) {
            throw tree.misuse(
                    species.path,
                    "all its components are constant, so it must be created with its number of particles");
        }
        if (species.patchesEnd > count.getAsLong()) {
            throw tree.misuse(
                    species.path,
                    "a patch ends at particle " + species.patchesEnd + ", but there are " + count.getAsLong());
        }
        return count.getAsLong();
    }

    private static void addPositionOffset(ParticleSpecies species) {
        Map<String, DraftNode> records = species.tree.writable(species.path).children();
        if (!records.containsKey("positionOffset")) {
            DraftNode position = requireNonNull(records.get("position"));
            ParticleRecord offset = species.createRecord("positionOffset");
            for (String axis : ConstantLayout.isComponent(position)
                    ? List.of(BaseRecord.SCALAR)
                    : position.children().keySet()) {
                offset.createConstant(axis, BaseRecord.ZERO);
            }
            // ED-PIC wants these on every record, and an offset scales like its position.
            for (String name : List.of("macroWeighted", "weightingPower")) {
                Attribute value = position.attributes().get(name);
                if (value != null) {
                    offset.set(name, value);
                }
            }
        } else {
            species.tree.unchecked |= !requireNonNull(records.get("position"))
                    .children()
                    .keySet()
                    .equals(requireNonNull(records.get("positionOffset"))
                            .children()
                            .keySet());
        }
    }

    private static void requireLength(ParticleRecord record) {
        long count = record.species.count();
        for (DraftNode component : componentsOf(record.tree, record.tree.writable(record.path))) {
            if (component.isDataset() && !component.spec().shape().equals(Box.whole(count))) {
                throw record.tree.misuse(
                        component.path(),
                        "it has " + component.spec().shape().count() + " particles, but the species has " + count);
            }
        }
    }

    private static void sizeConstants(ScopeHandle iteration, Collection<DraftNode> components, long count) {
        for (DraftNode component : components) {
            if (!component.isDataset()) {
                iteration.changes().setAttribute(component.path(), ConstantLayout.SHAPE, ConstantLayout.shape(count));
            }
        }
    }

    private static List<DraftNode> allComponents(ParticleSpecies species) {
        List<DraftNode> components = new ArrayList<>();
        for (Map.Entry<String, DraftNode> record :
                species.tree.writable(species.path).children().entrySet()) {
            if (!record.getKey().equals(RecordFinder.PATCHES)) {
                components.addAll(componentsOf(species.tree, record.getValue()));
            }
        }
        return components;
    }

    private static Collection<DraftNode> componentsOf(ScopeHandle tree, DraftNode record) {
        if (ConstantLayout.isComponent(record)) {
            return List.of(record);
        }
        if (record.children().isEmpty()) {
            throw tree.misuse(record.path(), "the record has no component");
        }
        return record.children().values();
    }
}
