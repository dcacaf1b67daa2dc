package io.openpmd4j.testdata;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file system in memory that knows what has been synced, so that it can show what a kill or a power cut would leave.
 *
 * <p>Power loss keeps a file's content as of its last sync, and a directory's entries as of its last sync. Of the
 * changes since, any may survive, except that changes to one name or of one file's name keep their order.
 */
public final class SimulatedDisk implements WritableStorage {
    /** A write within one sector is atomic, unless it extends the file. */
    private static final int SECTOR = 512;

    private final Path top;
    private final Inode root = new Inode(true);
    private final List<Relink> unsyncedLinks = new ArrayList<>();
    private final Set<Path> locks = new HashSet<>();
    private Observer observer = (operation, torn) -> {};
    private long operations;
    private long fullFrom = Long.MAX_VALUE;

    /** Called before each change, and for a write that can tear once more in its middle. */
    public interface Observer {
        void before(String operation, boolean torn);
    }

    private static final class Inode {
        private static final AtomicLong NUMBERS = new AtomicLong();

        final long number = NUMBERS.incrementAndGet();
        long changes;
        final boolean directory;
        final Map<String, Inode> entries = new TreeMap<>();
        final Map<String, Inode> syncedEntries = new TreeMap<>();
        final List<UnaryOperator<byte[]>> unsynced = new ArrayList<>();
        /** Never changed in place, so that snapshots can share it. */
        byte[] content = {};

        byte[] syncedContent = {};

        Inode(boolean directory) {
            this.directory = directory;
        }
    }

    private record Slot(Inode directory, String name) {}

    /** A creation, a deletion or a rename. */
    private record Relink(
            Inode inode, @Nullable Slot from, @Nullable Slot to) {
        List<Slot> slots() {
            return Stream.of(from, to).filter(Objects::nonNull).toList();
        }

        void apply(Function<Inode, Map<String, Inode>> entries) {
            if (from != null) {
                entries.apply(from.directory).remove(from.name);
            }
            if (to != null) {
                entries.apply(to.directory).put(to.name, inode);
            }
        }
    }

    /** Makes an empty disk whose one directory is {@code top}. */
    public SimulatedDisk(Path top) {
        this.top = top.toAbsolutePath();
    }

    public synchronized void observe(Observer newObserver) {
        observer = newObserver;
    }

    /** The number of changes and syncs so far. */
    public synchronized long operations() {
        return operations;
    }

    /** From this operation on, whatever needs room or a sync fails; a write does so after its first half. */
    public synchronized void fillUpAt(long operation) {
        fullFrom = operation;
    }

    /** Returns the disk as the death of the process would leave it now. */
    public synchronized SimulatedDisk afterKill() {
        return copy(inode -> inode.entries, inode -> inode.content);
    }

    /** Returns one of the states that a power cut could leave now; each unsynced change survives with this chance. */
    public synchronized SimulatedDisk afterPowerLoss(Random random, double chance) {
        Map<Inode, Map<String, Inode>> entries = new HashMap<>();
        Function<Inode, Map<String, Inode>> entriesOf =
                inode -> entries.computeIfAbsent(inode, key -> new TreeMap<>(key.syncedEntries));
        withPredecessors(link -> random.nextDouble() < chance).forEach(link -> link.apply(entriesOf));
        return copy(entriesOf, inode -> {
            byte[] content = inode.syncedContent;
            for (UnaryOperator<byte[]> change : inode.unsynced) {
                content = random.nextDouble() < chance ? change.apply(content) : content;
            }
            return content;
        });
    }

    /** Copies all files into a real directory, for other programs to read. */
    public synchronized void exportTo(Path directory) {
        export(root, directory);
    }

    @Override
    public synchronized FileStatus status(Path path) {
        Inode inode = find(path);
        return inode == null
                ? FileStatus.ABSENT
                : new FileStatus(
                        inode.directory ? Kind.DIRECTORY : Kind.FILE,
                        inode.number,
                        inode.content.length,
                        inode.changes);
    }

    @Override
    public synchronized void touch(Path file) {
        existing(file, false).changes++;
    }

    @Override
    public boolean changesInPlace() {
        return true;
    }

    @Override
    public synchronized List<String> list(Path directory) {
        return new ArrayList<>(existing(directory, true).entries.keySet());
    }

    @Override
    public synchronized WritableFile openToRead(Path file) {
        return new OpenFile(file, existing(file, false));
    }

    @Override
    public WritableFile openToWrite(Path file) {
        return openToRead(file);
    }

    @Override
    public synchronized WritableFile create(Path file) {
        return new OpenFile(file, add(file, false));
    }

    @Override
    public synchronized void createDirectory(Path directory) {
        add(directory, true);
    }

    @Override
    public synchronized void rename(Path from, Path to) {
        Inode inode = find(from);
        Inode replaced = find(to);
        if (inode == null
                || (replaced != null && (replaced.directory != inode.directory || !replaced.entries.isEmpty()))) {
            throw new StorageException("cannot rename " + from + " to " + to);
        }
        begin("rename to", to, true);
        relink(new Relink(inode, slot(from), slot(to)));
    }

    @Override
    public synchronized boolean link(Path file, Path name) {
        if (find(name) != null) {
            return false;
        }
        Inode inode = existing(file, false);
        begin("link", name, true);
        relink(new Relink(inode, null, slot(name)));
        return true;
    }

    @Override
    public synchronized void delete(Path path) {
        Inode inode = find(path);
        if (inode != null) {
            if (!inode.entries.isEmpty()) {
                throw new StorageException("cannot delete " + path + ": the directory is not empty");
            }
            begin("delete", path, false);
            relink(new Relink(inode, slot(path), null));
        }
    }

    @Override
    public synchronized void syncDirectory(Path directory) {
        Inode inode = existing(directory, true);
        begin("sync", directory, true);
        for (Relink link :
                withPredecessors(candidate -> candidate.slots().stream().anyMatch(slot -> slot.directory == inode))) {
            link.apply(parent -> parent.syncedEntries);
            unsyncedLinks.remove(link);
        }
    }

    @Override
    public synchronized @Nullable Lock lock(Path lockFile) {
        if (!locks.add(lockFile)) {
            return null;
        }
        return new Lock() {

            @Override
            public void close() {
                synchronized (SimulatedDisk.this) {
                    locks.remove(lockFile);
                }
            }
        };
    }

    @Override
    public synchronized boolean isLocked(Path lockFile) {
        return locks.contains(lockFile);
    }

    private void begin(String operation, Path path, boolean needsRoom) {
        observer.before(operation + " " + path, false);
        if (operations++ >= fullFrom && needsRoom) {
            throw new StorageException("cannot " + operation + " " + path + ": No space left on device");
        }
    }

    private Inode add(Path path, boolean directory) {
        if (find(path) != null) {
            throw new StorageException("cannot create " + path + ": it exists already");
        }
        Slot slot = slot(path);
        begin("create", path, true);
        Inode inode = new Inode(directory);
        relink(new Relink(inode, null, slot));
        return inode;
    }

    private void relink(Relink link) {
        link.apply(parent -> parent.entries);
        unsyncedLinks.add(link);
    }

    /** Returns the chosen unsynced links, in order, with the earlier ones that they cannot overtake. */
    private List<Relink> withPredecessors(Predicate<Relink> chosen) {
        Deque<Relink> links = new ArrayDeque<>();
        Set<Object> touched = new HashSet<>();
        for (int i = unsyncedLinks.size() - 1; i >= 0; i--) {
            Relink link = unsyncedLinks.get(i);
            if (chosen.test(link)
                    || touched.contains(link.inode)
                    || link.slots().stream().anyMatch(touched::contains)) {
                links.addFirst(link);
                touched.add(link.inode);
                touched.addAll(link.slots());
            }
        }
        return List.copyOf(links);
    }

    private Slot slot(Path path) {
        return new Slot(existing(Staging.parentOf(path), true), String.valueOf(path.getFileName()));
    }

    private Inode existing(Path path, boolean directory) {
        Inode inode = find(path);
        if (inode == null || inode.directory != directory) {
            throw new StorageException("cannot open " + path + ": no such " + (directory ? "directory" : "file"));
        }
        return inode;
    }

    private @Nullable Inode find(Path path) {
        Inode inode = root;
        for (Path name : top.relativize(path.toAbsolutePath().normalize())) {
            if (inode != null && !name.toString().isEmpty()) {
                inode = inode.entries.get(name.toString());
            }
        }
        return inode;
    }

    private SimulatedDisk copy(Function<Inode, Map<String, Inode>> entries, Function<Inode, byte[]> content) {
        SimulatedDisk disk = new SimulatedDisk(top);
        copy(root, disk.root, entries, content);
        return disk;
    }

    private static void copy(
            Inode from, Inode to, Function<Inode, Map<String, Inode>> entries, Function<Inode, byte[]> content) {
        to.content = content.apply(from);
        to.syncedContent = to.content;
        entries.apply(from).forEach((name, child) -> {
            Inode twin = new Inode(child.directory);
            to.entries.put(name, twin);
            copy(child, twin, entries, content);
        });
        to.syncedEntries.putAll(to.entries);
    }

    private static void export(Inode inode, Path path) {
        try {
            if (inode.directory) {
                Files.createDirectories(path);
                inode.entries.forEach((name, child) -> export(child, path.resolve(name)));
            } else {
                Files.write(path, inode.content);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class OpenFile implements WritableFile {
        private final Path path;
        private final Inode inode;

        OpenFile(Path path, Inode inode) {
            this.path = path;
            this.inode = inode;
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            synchronized (SimulatedDisk.this) {
                return inode.content.length;
            }
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            synchronized (SimulatedDisk.this) {
                int count = (int) Math.max(0, Math.min(into.remaining(), inode.content.length - position));
                into.put(inode.content, count == 0 ? 0 : (int) position, count);
                return count;
            }
        }

        @Override
        public void write(ByteBuffer from, long position) {
            byte[] bytes = new byte[from.remaining()];
            from.get(bytes);
            int start = Math.toIntExact(position);
            synchronized (SimulatedDisk.this) {
                boolean grows = start + bytes.length > inode.content.length;
                int half = bytes.length > SECTOR || grows ? bytes.length / 2 : 0;
                begin("write", path, false);
                if (half > 0) {
                    change(content -> patched(content, start, bytes, 0, half));
                    observer.before("write " + path, true);
                }
                if (operations > fullFrom) {
                    throw new StorageException("cannot write " + path + ": No space left on device");
                }
                change(content -> patched(content, start, bytes, half, bytes.length));
            }
        }

        @Override
        public void setSize(long size) {
            synchronized (SimulatedDisk.this) {
                if (size != inode.content.length) {
                    begin("resize", path, size > inode.content.length);
                    change(content -> Arrays.copyOf(content, Math.toIntExact(size)));
                }
            }
        }

        @Override
        public void sync() {
            synchronized (SimulatedDisk.this) {
                begin("sync", path, true);
                inode.syncedContent = inode.content;
                inode.unsynced.clear();
            }
        }

        @Override
        public void close() {}

        private void change(UnaryOperator<byte[]> change) {
            inode.content = change.apply(inode.content);
            inode.changes++;
            inode.unsynced.add(change);
        }

        private static byte[] patched(byte[] content, int start, byte[] bytes, int from, int to) {
            byte[] result = Arrays.copyOf(content, Math.max(content.length, start + to));
            System.arraycopy(bytes, from, result, start + from, to - from);
            return result;
        }
    }
}
