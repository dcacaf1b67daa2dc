package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.List;

/**
 * Where an object was found.
 *
 * @param view tells this view of the file from earlier and later ones, in which an address may hold other bytes
 * @param path the names that lead to it from the root
 */
record ObjectRef(FormatContext context, Hdf5File file, Object view, String path) {
    ObjectRef child(String name) {
        return new ObjectRef(context, file, view, NodePaths.join(path, name));
    }

    void report(Problem.Severity severity, String message) {
        context.problems()
                .accept(new Problem(severity, file.storage().path() + (path.isEmpty() ? "" : ", /" + path), message));
    }

    Object linkTarget(ObjectHeader header) {
        return List.of(file.storage().path(), header.address());
    }
}
