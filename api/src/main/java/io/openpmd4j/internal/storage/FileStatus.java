package io.openpmd4j.internal.storage;

import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;

/**
 * What a storage says of a path at one moment.
 *
 * @param key the same for as long as the path names the same file, such as its inode; a later file may get it again
 * @param modified the time of the last change, in a unit of the storage's own
 */
public record FileStatus(Kind kind, long key, long size, long modified) {
    public static final FileStatus ABSENT = new FileStatus(Kind.ABSENT, 0, 0, 0);

    /** What a path names; symbolic links are followed. */
    public enum Kind {
        /** The storage has answered that there is no such file. It never stands for a failure to look. */
        ABSENT,
        FILE,
        DIRECTORY,
        /** A pipe, a socket or a device, which must not be opened. */
        OTHER
    }

    static FileStatus of(BasicFileAttributes attributes) {
        Object key = attributes.fileKey();
        return new FileStatus(
                attributes.isRegularFile() ? Kind.FILE : attributes.isDirectory() ? Kind.DIRECTORY : Kind.OTHER,
                key != null ? key.hashCode() : attributes.creationTime().toMillis(),
                attributes.size(),
                attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }

    /** Returns a number that differs once the file was changed or replaced. */
    public long fingerprint() {
        long odd = 0x9e3779b97f4a7c15L;
        return ((key * odd + size) * odd + modified) * odd + kind.name().hashCode();
    }
}
