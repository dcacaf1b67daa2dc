package io.openpmd4j.hdf5.internal.link;

import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.List;

/**
 * Where an object was found.
 *
 * @param path the names that lead to it from the root of its file
 */
public record ObjectRef(FileView view, String path) {
    public FormatContext context() {
        return view.context();
    }

    public Hdf5File file() {
        return view.file();
    }

    public String place() {
        return file().storage().path() + (path.isEmpty() ? "" : ", /" + path);
    }

    public void report(Problem.Severity severity, String message) {
        context().problems().accept(new Problem(severity, place(), message));
    }

    public Object linkTarget(ObjectHeader header) {
        return List.of(file().storage().path(), header.address());
    }

    ObjectRef child(String name) {
        return new ObjectRef(view, NodePaths.join(path, name));
    }
}
