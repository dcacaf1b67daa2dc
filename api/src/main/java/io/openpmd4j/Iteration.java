package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Grid;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.DraftTree;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The meshes and particles of one step of a simulation.
 *
 * <p>A new or {@linkplain Series#editIteration edited} iteration must end with {@link #commit} or {@link #discard}; readers see it whole or not at all. One that is
 * only read holds nothing, and need not be closed.
 */
public final class Iteration extends Node implements AutoCloseable {
    private final ScopeHandle seriesRoot;
    private final List<Mesh> newMeshes = new ArrayList<>();
    private final Map<String, ParticleSpecies> newSpecies = new LinkedHashMap<>();

    /** The species of an edit that were there before it, by path, once the caller has asked for them. */
    private final Map<String, ParticleSpecies> storedSpecies = new LinkedHashMap<>();

    /** The records that were created in species which a copy has brought. */
    final List<ParticleRecord> addedToCopies = new ArrayList<>();

    Iteration(ScopeHandle tree, ScopeHandle seriesRoot) {
        super(tree, "");
        this.seriesRoot = seriesRoot;
        tree.iteration = this;
    }

    /** Returns the series that this iteration is in. */
    public Series series() {
        return requireNonNull(tree.series.owner);
    }

    /** Returns whether the iteration is being written, and has been neither committed nor discarded. */
    public boolean isOpen() {
        return tree.isBeingWritten();
    }

    /** Returns the index, which is unsigned. */
    public long index() {
        return tree.scope.index();
    }

    /** Returns the name of the iteration's group: its index, unless the file pads it or uses names. */
    @Override
    public String name() {
        return NodePaths.name(pathInFile());
    }

    /** Returns the path of the iteration's group below {@link #root}, such as {@code data/100}. */
    public String pathInFile() {
        return tree.isBeingWritten() && tree.edit() == null
                ? NodePaths.join(NodePaths.DATA, Long.toUnsignedString(index()))
                : tree.queryStored("", ScopeView::prefix);
    }

    /** Returns the iteration as a plain group, for what the standard does not cover. */
    public Group group() {
        return new Group(tree, "");
    }

    /** As {@link Series#rankTable}, from the file that holds this iteration. */
    public List<String> rankTable() {
        return root().rankTable();
    }

    /** Returns the root of the file that holds this iteration. In a file-based series each file has its own. */
    public Group root() {
        return new Group(
                tree.isBeingWritten()
                        ? seriesRoot
                        : ScopeHandle.stored(tree.series, new Scope(Scope.Kind.ROOT_OF_ITERATION, index())),
                "");
    }

    /**
     * Returns whether the iteration opens, with all its groups and the end of each dataset. That finds what a killed writer or
     * a full disk leaves; {@code Check} can read every value. The damage is added to {@link Series#problems}.
     */
    public boolean isWhole() {
        try {
            return tree.queryStored("", view -> view.isWhole(""));
        } catch (DamagedDataException listedAsProblem) {
            return false;
        } catch (UnsupportedFeatureException noDamage) {
            return true;
        }
    }

    /** Returns the time, in units of {@link #timeUnitSI}. */
    public double time() {
        return number("time", 0);
    }

    /** Sets the time, in units of {@link #timeUnitSI}; 0 by default. */
    public Iteration setTime(double time) {
        set("time", time);
        return this;
    }

    /** Returns the time step that led to this iteration, in units of {@link #timeUnitSI}. */
    public double dt() {
        return number("dt", 1);
    }

    /** Sets the time step that led to this iteration; 1 by default. */
    public Iteration setDt(double dt) {
        set("dt", dt);
        return this;
    }

    /** Returns the seconds in one unit of time. */
    public double timeUnitSI() {
        return number("timeUnitSI", 1);
    }

    /** Sets the seconds in one unit of time; 1 by default. */
    public Iteration setTimeUnitSI(double seconds) {
        set("timeUnitSI", seconds);
        return this;
    }

    /** Returns the meshes, without parsing them. */
    public List<Mesh> meshes() {
        return tree.query("", view -> {
            SeriesLayout layout = layout(view);
            List<Mesh> meshes = new Node.Listing<>();
            for (String meshPath : RecordFinder.meshes(view, layout).values()) {
                meshes.add(new Mesh(tree, meshPath, layout.fieldMaps()));
            }
            return meshes;
        });
    }

    /** Returns a mesh that must exist. */
    public Mesh mesh(String name) {
        return findMesh(name)
                .orElseThrow(() -> tree.miss(
                        "", "mesh", name, meshes().stream().map(Node::name).toList()));
    }

    /** Returns a mesh, if it exists. */
    public Optional<Mesh> findMesh(String name) {
        return tree.query("", view -> {
            SeriesLayout layout = layout(view);
            String folder = RecordFinder.meshFolder(view, layout);
            return folder != null && Children.has(view, folder, name) && RecordFinder.isMesh(view, layout, folder, name)
                    ? Optional.of(new Mesh(tree, NodePaths.join(folder, name), layout.fieldMaps()))
                    : Optional.empty();
        });
    }

    /** Returns the particle species, without parsing their records. */
    public List<ParticleSpecies> species() {
        return tree.query("", view -> {
            List<ParticleSpecies> all = new Node.Listing<>();
            for (Map.Entry<String, String> found :
                    RecordFinder.species(view, layout(view)).entrySet()) {
                all.add(speciesAt(view, found.getValue(), found.getKey()));
            }
            return all;
        });
    }

    /** Returns a particle species that must exist. */
    public ParticleSpecies species(String name) {
        return findSpecies(name)
                .orElseThrow(() -> tree.miss(
                        "", "species", name, species().stream().map(Node::name).toList()));
    }

    /** Returns a particle species, if it exists. */
    public Optional<ParticleSpecies> findSpecies(String name) {
        return tree.query("", view -> {
            SeriesLayout layout = layout(view);
            String folder = RecordFinder.speciesFolder(view, layout);
            if (folder == null || folder.isEmpty() || RecordFinder.holdsRecords(view, folder)) {
                return Optional.ofNullable(RecordFinder.species(view, layout).get(name))
                        .map(found -> speciesAt(view, found, name));
            }
            return Children.has(view, folder, name)
                    ? Optional.of(speciesAt(view, NodePaths.join(folder, name), name))
                    : Optional.empty();
        });
    }

    /** Creates a mesh on a grid. */
    public Mesh createMesh(String name, Grid grid) {
        synchronized (tree.series.handler) {
            String folder = RootDefaults.folder(seriesRoot, tree, RootDefaults.MESHES);
            Mesh mesh = Mesh.create(tree, folder, name, grid, RootDefaults.isVersion2(seriesRoot));
            newMeshes.add(mesh);
            return mesh;
        }
    }

    /** Creates a species of {@code count} particles. */
    public ParticleSpecies createSpecies(String name, long count) {
        if (count < 0) {
            throw tree.misuse("", "the species " + name + " cannot have " + count + " particles");
        }
        return createSpecies(name, OptionalLong.of(count));
    }

    /** Creates a species whose size is not known yet: its components start empty, and grow by {@link Dataset#append}. */
    public ParticleSpecies createSpecies(String name) {
        return createSpecies(name, OptionalLong.empty());
    }

    private ParticleSpecies createSpecies(String name, OptionalLong count) {
        synchronized (tree.series.handler) {
            String folder = RootDefaults.folder(seriesRoot, tree, RootDefaults.PARTICLES);
            ParticleSpecies species = new ParticleSpecies(tree, tree.changes().createGroup(folder, name), name, count);
            newSpecies.put(name, species);
            return species;
        }
    }

    /**
     * Ends the iteration and flushes, unless commits are batched or written in the background. It is refused, and the
     * iteration stays open, if a species' components differ in length or something required is missing.
     */
    public void commit() {
        synchronized (tree.series.handler) {
            Draft draft = tree.draft("");
            if (!tree.series.options.plainTree() && draft.top().isChanged()) {
                RootDefaults.addFolders(seriesRoot, tree);
            }
            if (draft.hasRemovals()) {
                newMeshes.removeIf(mesh -> draft.find(mesh.path) == null);
                newSpecies.values().removeIf(species -> draft.find(species.path) == null);
                addedToCopies.removeIf(record -> draft.find(record.path) == null);
            }
            for (ParticleSpecies species : storedSpecies.values()) {
                CommitChecks.completeStored(species);
            }
            CommitChecks.complete(tree, newMeshes, newSpecies.values(), addedToCopies);
            Edit edit = tree.edit();
            if (edit != null) {
                edit.completeOverwritten();
            }
            tree.end(true);
            if (edit != null && tree.series.backend.encoding() != Encoding.FILE) {
                draft.rootChanges().forEach(change -> change.applyTo(seriesRoot.draft("")));
            }
        }
    }

    /** Ends the iteration without storing it. A new one leaves its index free, and an edit leaves what was stored. */
    public void discard() {
        synchronized (tree.series.handler) {
            if (!tree.isBeingWritten()) {
                tree.draft("");
            }
            tree.end(false);
        }
    }

    /**
     * Does nothing if the iteration has ended or is only read. Otherwise it discards the iteration and throws:
     * try-with-resources cannot see an exception, so this is what keeps a half-written iteration out of the file.
     */
    @Override
    public void close() {
        synchronized (tree.series.handler) {
            if (tree.isBeingWritten()) {
                tree.end(false);
                if (!tree.series.handler.hasFailed()) {
                    throw tree.misuse(
                            "",
                            "the iteration was closed while open, and is discarded; call commit() or discard() first");
                }
            }
        }
    }

    private SeriesLayout layout(Tree view) {
        Edit edit = tree.edit();
        return view instanceof ScopeView stored
                ? stored.layout()
                : edit != null ? edit.layout() : RootDefaults.layout(seriesRoot);
    }

    private ParticleSpecies speciesAt(Tree view, String speciesPath, String name) {
        if (view instanceof DraftTree draft && draft.node(speciesPath).changes() != null) {
            // It keeps its number of particles, whichever records go and come.
            return storedSpecies.computeIfAbsent(
                    speciesPath, key -> new ParticleSpecies(tree, key, name, storedCount(key)));
        }
        if (!(view instanceof DraftTree draft)) {
            return new ParticleSpecies(tree, speciesPath, name, OptionalLong.empty());
        }
        ParticleSpecies created = newSpecies.get(name);
        return created != null ? created : copiedSpecies(draft, speciesPath, name);
    }

    /** Returns a species that came by way of the plain tree. Its number of particles is settled unless its position can grow. */
    private ParticleSpecies copiedSpecies(DraftTree draft, String speciesPath, String name) {
        DraftNode position = draft.node(speciesPath).children().get("position");
        List<DraftNode> arrays = position == null
                ? List.of()
                : position.walk().stream().filter(DraftNode::isDataset).toList();
        boolean settled = !arrays.isEmpty()
                && arrays.stream().noneMatch(array -> array.spec().growable());
        ParticleSpecies species = new ParticleSpecies(
                tree,
                speciesPath,
                name,
                settled ? OptionalLong.of(RecordFinder.particleCount(draft, speciesPath)) : OptionalLong.empty());
        species.copied = true;
        return species;
    }

    private OptionalLong storedCount(String speciesPath) {
        try {
            return OptionalLong.of(
                    tree.queryStored(speciesPath, stored -> RecordFinder.particleCount(stored, speciesPath)));
        } catch (DamagedDataException | UnsupportedFeatureException thrownWhenTheCallerAsks) {
            return OptionalLong.empty();
        }
    }
}
