package io.openpmd4j.spark.internal.write;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Longs;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.spark.internal.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The series that a job writes to. Tasks write a new iteration in place. What joins a stored iteration, or goes to a backend
 * with one writer, they write to a hidden series beside it, from which the driver copies it.
 */
final class Destination implements AutoCloseable {
    private final Series series;
    private final boolean replaces;
    private final Set<Long> staged = new HashSet<>();
    private @Nullable Path stagePath;
    private @Nullable Series stage;

    /** With {@code replaces}, a mesh or a species takes the place of one with its name. */
    Destination(Series series, boolean replaces) {
        this.series = series;
        this.replaces = replaces;
    }

    /** Refuses meshes or species that an iteration has already. */
    void requireRoom(long index, Collection<String> names, boolean ofCells) {
        if (!replaces && series.hasIteration(index)) {
            Iteration stored = series.iteration(index);
            for (String name : names) {
                if (find(stored, name, ofCells).isPresent()) {
                    throw new MisuseException("it has " + name + " already; to replace it, use the mode overwrite"
                                    + " with the option partitionOverwriteMode set to dynamic")
                            .at(stored.toString());
                }
            }
        }
    }

    SharedIteration share(long index) {
        if (!series.hasIteration(index) && series.capabilities().writesInParallel()) {
            return series.shareIteration(index);
        }
        if (stage == null) {
            if (!Settings.isLocal(series.path().toString())) {
                throw new UnsupportedFeatureException(
                                "on a server, Spark writes only iterations that are new, in HDF5, BP5 or Zarr")
                        .at(series.toString());
            }
            stagePath = series.path().resolveSibling(".openpmd-spark-" + UUID.randomUUID());
            stage = Series.create(stagePath.resolve("rows_%T.bp5"));
        }
        staged.add(index);
        return stage.shareIteration(index);
    }

    /** Returns the options of a shared iteration's parts. */
    Options optionsOfParts(long index) {
        return staged.contains(index) ? Options.defaults() : series.options();
    }

    /** Completes the shared iterations, which are all committed. */
    void finish() {
        if (stage != null) {
            stage.iterations().forEach(this::copy);
            stage.removeIterations(Longs.toArray(staged));
            staged.clear();
        }
    }

    private void copy(Iteration rows) {
        long index = rows.index();
        boolean stored = series.hasIteration(index);
        try (Iteration target = stored ? series.editIteration(index) : series.createIteration(index)) {
            if (stored) {
                rows.meshes().forEach(mesh -> add(Copy.of(mesh), target, mesh.name(), true));
                rows.species().forEach(each -> add(Copy.of(each), target, each.name(), false));
            } else {
                Copy.of(rows).into(target);
            }
            target.commit();
        }
    }

    @Override
    public void close() {
        try {
            if (stage != null) {
                stage.close();
            }
        } finally {
            deleteStage();
        }
    }

    private void add(Copy copy, Iteration target, String name, boolean ofCells) {
        if (replaces) {
            find(target, name, ofCells).ifPresent(old -> target.group().remove(old.path()));
        }
        copy.into(target);
    }

    private void deleteStage() {
        try {
            if (stagePath != null && Files.exists(stagePath)) {
                MoreFiles.deleteRecursively(stagePath, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new StorageException("cannot delete it: " + e, e).at(String.valueOf(stagePath));
        }
    }

    private static Optional<? extends Node> find(Iteration iteration, String name, boolean ofCells) {
        return ofCells ? iteration.findMesh(name) : iteration.findSpecies(name);
    }
}
