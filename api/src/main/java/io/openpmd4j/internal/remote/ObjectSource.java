package io.openpmd4j.internal.remote;

import io.openpmd4j.internal.storage.UrlPath;
import java.io.IOException;
import java.util.List;

/**
 * The requests that reading needs of a server. Each call is one attempt: an {@link IOException} says that another may succeed,
 * and an {@code OpenPmdException} that none will. Thread-safe.
 */
public interface ObjectSource {
    /** Asks for a range of a file. The reply may hold less, or all of the file. */
    Reply get(UrlPath file, long position, long length) throws IOException;

    /** Returns whether a path at which there is no file is a directory. */
    boolean isDirectory(UrlPath path) throws IOException;

    /** Returns the names in a directory. */
    List<String> list(UrlPath directory) throws IOException;

    /** Whether {@link #list} always works, and leaves nothing out. */
    boolean listsAll();
}
