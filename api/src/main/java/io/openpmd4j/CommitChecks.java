package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.EdPic;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.EdPicDefaults;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rules;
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
    static void complete(ScopeHandle iteration, List<Mesh> meshes, Collection<ParticleSpecies> allSpecies) {
        for (Mesh mesh : meshes) {
            componentsOf(mesh.tree, mesh.tree.writable(mesh.path));
        }
        List<SpeciesCount> counted = new ArrayList<>();
        for (ParticleSpecies species : allSpecies) {
            counted.add(new SpeciesCount(
                    species.path, checkedCount(species), species.declaredCount().orElse(0) == 0));
        }
        EdPic edPic = iteration.series.edPic;
        if (edPic != null && !meshes.isEmpty()) {
            addEdPic(edPic, meshes);
        }
        Iterator<SpeciesCount> counts = counted.iterator();
        for (ParticleSpecies species : allSpecies) {
            addPositionOffset(species);
            if (edPic != null) {
                addEdPic(edPic, species);
            }
            sizeConstants(species, counts.next().count());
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
            ParticleRecord position = species.record("position");
            ParticleRecord offset = species.createRecord("positionOffset");
            for (String axis : position.componentNames()) {
                offset.createConstant(axis, BaseRecord.ZERO);
            }
            // ED-PIC wants these on every record, and an offset scales like its position.
            for (String name : List.of("macroWeighted", "weightingPower")) {
                position.findAttribute(name).ifPresent(value -> offset.set(name, value));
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

    private static void addEdPic(EdPic methods, List<Mesh> meshes) {
        int axes = 0;
        for (Mesh mesh : meshes) {
            axes = Math.max(axes, mesh.grid().rank());
            EdPicDefaults.missing(methods, Rules.PIC_MESH, mesh.attributes(), axes)
                    .forEach(mesh::set);
        }
        Group folder = new Group(meshes.get(0).tree, NodePaths.parent(meshes.get(0).path));
        EdPicDefaults.missing(methods, Rules.PIC_MESHES, folder.attributes(), axes)
                .forEach(folder::set);
    }

    private static void addEdPic(EdPic methods, ParticleSpecies species) {
        EdPicDefaults.missing(methods, Rules.PIC_SPECIES, species.attributes(), 0)
                .forEach(species::set);
        if (species.findRecord("weighting").isEmpty()) {
            species.createRecord("weighting").setConstant(1);
        }
        for (ParticleRecord record : species.records()) {
            EdPicDefaults.missingInRecord(record.name(), record.attributes()).forEach(record::set);
        }
    }

    private static void sizeConstants(ParticleSpecies species, long count) {

        for (DraftNode component : allComponents(species)) {
            if (!component.isDataset()) {
                species.tree
                        .changes()
                        .setAttribute(component.path(), ConstantLayout.SHAPE, ConstantLayout.shape(count));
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
