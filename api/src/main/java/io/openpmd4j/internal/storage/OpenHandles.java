package io.openpmd4j.internal.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Finds writers that take no lock of ours, from what Linux shows of the files that processes have open. */
public final class OpenHandles {
    private OpenHandles() {}

    /** Returns a process that has one of the paths, or a file below one, open for writing. Elsewhere than on Linux, none. */
    public static OptionalLong writerOf(List<Path> paths) {
        Set<Path> watched = new HashSet<>();
        for (Path path : paths) {
            try {
                watched.add(path.toRealPath());
            } catch (IOException e) {
                watched.add(path.toAbsolutePath());
            }
        }
        return ProcessHandle.allProcesses()
                .mapToLong(ProcessHandle::pid)
                .filter(pid -> writes(pid, watched))
                .findFirst();
    }

    private static boolean writes(long pid, Set<Path> watched) {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc", Long.toString(pid), "fd"))) {
            return descriptors.anyMatch(descriptor -> isWritable(descriptor, watched));
        } catch (IOException | UncheckedIOException goneOrNotOurs) {
            return false;
        }
    }

    private static boolean isWritable(Path descriptor, Set<Path> watched) {
        try {
            for (Path above = Files.readSymbolicLink(descriptor); above != null; above = above.getParent()) {
                if (watched.contains(above)) {
                    // The link's own permissions give the mode in which the file was opened.
                    return Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                            .contains(java.nio.file.attribute.PosixFilePermission.OWNER_WRITE);
                }
            }
            return false;
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
