package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.EdPic;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.schema.EdPicDefaults;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the new meshes and species of a commit the attributes of ED-PIC that they lack. Callers hold the handler's monitor. */
final class EdPicCompletion {
    // Null until a commit needs those of the stored iterations.
    private @Nullable Methods ofMeshes;
    private @Nullable Methods ofSpecies;

    /** The attributes for the meshes or the species of some names, and those for any other. */
    private record Methods(Map<String, Map<String, Attribute>> byName, Map<String, Attribute> common) {
        Map<String, Attribute> of(Node node) {
            return byName.getOrDefault(node.name(), common);
        }
    }

    /** @param stated null for the methods of the latest stored iteration that has any */
    EdPicCompletion(@Nullable EdPic stated) {
        ofMeshes = stated == null ? null : new Methods(Map.of(), stated.attributes());
        ofSpecies = ofMeshes;
    }

    void apply(Iteration iteration) {
        List<Mesh> meshes =
                iteration.meshes().stream().filter(EdPicCompletion::isNew).toList();
        if (!meshes.isEmpty()) {
            if (ofMeshes == null) {
                ofMeshes = stored(iteration.series(), Iteration::meshes, "fieldSolver");
            }
            complete(meshes, ofMeshes);
        }
        for (ParticleSpecies species : iteration.species()) {
            if (isNew(species)) {
                if (ofSpecies == null) {
                    ofSpecies = stored(iteration.series(), Iteration::species, "particlePush");
                }
                complete(species, ofSpecies);
            }
        }
    }

    private static void complete(List<Mesh> meshes, Methods methods) {
        int axes = 0;
        for (Mesh mesh : meshes) {
            axes = Math.max(axes, mesh.grid().rank());
            EdPicDefaults.missing(methods.of(mesh), Rules.PIC_MESH, mesh.attributes(), axes)
                    .forEach(mesh::set);
        }
        Group folder = folderOf(meshes.get(0));
        EdPicDefaults.missing(methods.common(), Rules.PIC_MESHES, folder.attributes(), axes)
                .forEach(folder::set);
    }

    private static void complete(ParticleSpecies species, Methods methods) {
        if (methods.of(species).isEmpty()) {
            return;
        }
        EdPicDefaults.missing(methods.of(species), Rules.PIC_SPECIES, species.attributes(), 0)
                .forEach(species::set);
        // A BeamPhysics bunch has its weights under another name.
        if (species.findRecord("weighting").isEmpty()
                && species.findRecord("weight").isEmpty()) {
            species.createRecord("weighting").setConstant(1);
        }
        for (ParticleRecord record : species.records()) {
            // What some writers put on the components must not be overruled.
            Map<String, Attribute> stated = new HashMap<>();
            record.tree.writable(record.path).walk().forEach(node -> stated.putAll(node.attributes()));
            EdPicDefaults.missingInRecord(record.name(), stated).forEach(record::set);
        }
    }

    /** Returns the methods of the latest iteration whose meshes or species have a certain attribute. */
    private static Methods stored(Series series, Function<Iteration, List<? extends Node>> nodesOf, String mark) {
        List<Iteration> all = series.iterations();
        for (int position = all.size() - 1; position >= 0; position--) {
            try {
                Methods methods = methodsOf(nodesOf.apply(all.get(position)));
                if (methods.byName().values().stream().anyMatch(attributes -> attributes.containsKey(mark))) {
                    return methods;
                }
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                // A killed run may end in a broken iteration, and the one before it serves as well.
            }
        }
        return new Methods(Map.of(), Map.of());
    }

    private static Methods methodsOf(List<? extends Node> nodes) {
        Map<String, Map<String, Attribute>> byName = new HashMap<>();
        Map<String, Attribute> common = new HashMap<>();
        for (Node node : nodes) {
            Map<String, Attribute> attributes = new HashMap<>(folderOf(node).attributes());
            attributes.putAll(node.attributes());
            if (byName.isEmpty()) {
                common.putAll(attributes);
            }
            common.entrySet().retainAll(attributes.entrySet());
            byName.put(node.name(), attributes);
        }
        return new Methods(byName, common);
    }

    private static Group folderOf(Node node) {
        return new Group(node.tree, NodePaths.parent(node.path));
    }

    private static boolean isNew(Node node) {
        DraftNode draft = node.tree.draft("").find(node.path);
        return draft != null && draft.changes() == null;
    }
}
