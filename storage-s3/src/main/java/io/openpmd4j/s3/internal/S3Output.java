package io.openpmd4j.s3.internal;

import static io.openpmd4j.internal.storage.Storages.LOCAL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.remote.RemoteStorage;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.s3.internal.Uploads.Item;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A series in S3, as its writer sees it. The hidden names beside the series lie in a local {@link Scratch}, where formats write
 * as they do anywhere. Renaming one to a visible name uploads it.
 *
 * <p>The directory of parts has both: what this process has written, over what others have {@linkplain #share shared}. Renaming
 * a shared file leaves a note in its new place, and the server later copies it.
 */
final class S3Output implements WritableStorage {
    private static final String COPY_NOTE = "~copy";
    private static final int MAX_COMPARED_BYTES = 1 << 20;

    private final RemoteStorage remote;
    private final Publisher publisher;
    private final Scratch scratch;
    private final UrlPath series;
    private final UrlPath home;

    S3Output(RemoteStorage remote, Publisher publisher, Scratch scratch, UrlPath series) {
        this.remote = remote;
        this.publisher = publisher;
        this.scratch = scratch;
        this.series = series;
        home = (UrlPath) Staging.parentOf(series);
    }

    /** A writer looks at its container before each commit, and then learns what other writers have done. */
    @Override
    public FileStatus status(Path path) {
        if (path.equals(series)) {
            remote.refresh();
        }
        return isLocal(path) ? LOCAL.status(local(path)) : remote.status(path);
    }

    @Override
    public FileStatus fileStatus(Path file) {
        return isLocal(file) ? LOCAL.status(local(file)) : remote.fileStatus(file);
    }

    @Override
    public FileStatus currentStatus(Path file) {
        return isLocal(file) ? LOCAL.status(local(file)) : remote.currentStatus(file);
    }

    @Override
    public List<String> list(Path directory) {
        if (!isInParts(directory)) {
            return isHidden(directory) ? LOCAL.list(local(directory)) : remote.list(directory);
        }
        remote.refresh();
        Set<String> names = new LinkedHashSet<>(remote.list(directory));
        if (isLocal(directory)) {
            names.addAll(LOCAL.list(local(directory)));
        }
        return List.copyOf(names);
    }

    @Override
    public ReadableFile openToRead(Path file) {
        return isLocal(file) ? new Staged(LOCAL.openToRead(local(file)), file) : remote.openToRead(file);
    }

    @Override
    public WritableFile openToWrite(Path file) {
        return new Staged(LOCAL.openToWrite(toChange(file)), file);
    }

    @Override
    public WritableFile create(Path file) {
        return new Staged(LOCAL.create(toChange(file)), file);
    }

    @Override
    public void createDirectory(Path directory) {
        LOCAL.createDirectory(toChange(directory));
    }

    @Override
    public List<Path> createDirectories(Path directory) {
        if (isHidden(directory)) {
            LOCAL.createDirectories(toChange(directory));
        }
        return List.of();
    }

    @Override
    public void rename(Path from, Path to) {
        if (isInParts(from) && !isLocal(from)) {
            try (WritableFile note = create(to.resolveSibling(to.getFileName() + COPY_NOTE));
                    ReadableFile shared = remote.openToRead(from)) {
                note.write(UTF_8.encode(shared.size() + " " + ((UrlPath) from).key()), 0);
            }
        } else if (isHidden(to)) {
            LOCAL.rename(toChange(from), toChange(to));
        } else {
            Path built = toChange(from);
            try {
                publish(built, (UrlPath) to, from.equals(Staging.beside(to)));
            } finally {
                remote.refresh();
            }
            LOCAL.deleteTree(built);
        }
    }

    private void publish(Path built, UrlPath target, boolean container) {
        List<Item> items = new ArrayList<>();
        collect(built, target, items);
        if (LOCAL.kind(built) == Kind.DIRECTORY) {
            publisher.createDirectory(target, items);
        } else if (container) {
            publisher.createFile(items.get(0));
        } else {
            if (!publisher.uploads().upload(items.get(0), seenVersion(target)) && !hasContent(target, built)) {
                throw new StorageException("another writer has changed it meanwhile").at(target.toString());
            }
        }
    }

    private @Nullable String seenVersion(UrlPath object) {
        return remote.fileStatus(object).kind() == Kind.FILE ? S3Source.eTagIn(remote.tagOf(object)) : null;
    }

    /** The writers of one series often make the same change to its root. */
    private boolean hasContent(UrlPath object, Path file) {
        remote.refresh();
        try (ReadableFile theirs = remote.openToRead(object);
                ReadableFile ours = LOCAL.openToRead(file)) {
            return ours.size() == theirs.size()
                    && ours.size() <= MAX_COMPARED_BYTES
                    && ours.read(0, ours.size()).equals(theirs.read(0, ours.size()));
        }
    }

    private void collect(Path built, UrlPath target, List<Item> items) {
        FileStatus status = LOCAL.status(built);
        String name = String.valueOf(built.getFileName());
        if (status.kind() == Kind.DIRECTORY) {
            for (String child : LOCAL.list(built)) {
                collect(built.resolve(child), (UrlPath) target.resolve(child), items);
            }
        } else if (name.endsWith(COPY_NOTE)) {
            try (ReadableFile note = LOCAL.openToRead(built)) {
                ByteBuffer text = note.read(0, note.size());
                String[] sizeAndKey = UTF_8.decode(text).toString().split(" ", 2);
                items.add(new Item(
                        (UrlPath) target.resolveSibling(name.substring(0, name.length() - COPY_NOTE.length())),
                        home.resolve("/" + sizeAndKey[1]),
                        Long.parseLong(sizeAndKey[0])));
            }
        } else {
            items.add(new Item(target, built, status.size()));
        }
    }

    @Override
    public void share(Path directory, String prefix) {
        List<Item> items = new ArrayList<>();
        List<String> names = LOCAL.list(toChange(directory)).stream()
                .filter(name -> name.startsWith(prefix))
                .toList();
        names.forEach(name -> collect(local(directory).resolve(name), (UrlPath) directory.resolve(name), items));
        publisher.uploads().inParallel(items, item -> {
            if (item.isLarge()) {
                publisher.createFile(item);
            } else {
                uploadOver(item);
            }
        });
        names.forEach(name -> LOCAL.deleteTree(local(directory).resolve(name)));
        remote.refresh();
    }

    /** Of several attempts at a part, the last counts. */
    private void uploadOver(Item item) {
        if (!publisher.uploads().upload(item, null)) {
            remote.refresh();
            // If this fails too, a still later attempt has got there, and counts.
            publisher.uploads().upload(item, seenVersion(item.target()));
        }
    }

    /** A visible directory goes whole, and at once for its readers. */
    @Override
    public void delete(Path path) {
        if (isHidden(path)) {
            LOCAL.deleteTree(local(path));
        }
        try {
            if (isInParts(path)) {
                publisher.deleteBelow((UrlPath) path, () -> {});
            } else if (!isHidden(path) && remote.fileStatus(path).kind() == Kind.FILE) {
                publisher.deleteFile((UrlPath) path);
            } else if (!isHidden(path) && remote.kind(path) == Kind.DIRECTORY) {
                publisher.deleteDirectory((UrlPath) path);
            }
        } finally {
            remote.refresh();
        }
    }

    @Override
    public List<Path> clearUploads(String start, Predicate<String> isName) {
        scratch.clearAbandoned();
        try {
            return List.copyOf(publisher.clearClaims(home, start, isName));
        } finally {
            remote.refresh();
        }
    }

    @Override
    public void replace(Path stage, Predicate<String> isContainer, Runnable build) {
        new Replacement(publisher, (UrlPath) stage, isContainer).run(build);
    }

    @Override
    public int finishReplacing(Path stage, Predicate<String> isContainer) {
        try {
            return new Replacement(publisher, (UrlPath) stage, isContainer).recover();
        } finally {
            remote.refresh();
        }
    }

    /** Any number of writers may be at work; each iteration has one winner. */
    @Override
    public Lock lock(Path lockFile) {
        return () -> {};
    }

    @Override
    public void syncDirectory(Path directory) {}

    /** Each upload carries a token of its own. */
    @Override
    public void touch(Path file) {}

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        remote.prefetch(ranges.stream().filter(range -> !isLocal(range.file())).toList());
    }

    @Override
    public void release() {
        remote.release();
        scratch.delete();
    }

    private String firstName(Path path) {
        return path.startsWith(home) && !path.equals(home)
                ? path.getName(home.getNameCount()).toString()
                : "";
    }

    private boolean isHidden(Path path) {
        return Staging.isHidden(firstName(path));
    }

    private boolean isInParts(Path path) {
        return isHidden(path) && firstName(path).endsWith(Staging.PARTS);
    }

    private boolean isLocal(Path path) {
        return isHidden(path) && (!isInParts(path) || LOCAL.kind(local(path)) != Kind.ABSENT);
    }

    private Path local(Path path) {
        return scratch.path().resolve(home.relativize(path).toString());
    }

    private Path toChange(Path path) {
        if (!isHidden(path)) {
            throw new UnsupportedFeatureException("an object in S3 cannot be changed in place or renamed; convert the"
                            + " series to a local one, change that, and convert it back")
                    .at(path.toString());
        }
        scratch.create();
        if (isInParts(path)) {
            LOCAL.createDirectories(Staging.parentOf(local(path)));
        }
        return local(path);
    }

    /** A local file under its name in the series. Syncing it would be in vain, since only its upload counts. */
    private static final class Staged extends ForwardingFile {
        private final Path name;

        Staged(ReadableFile file, Path name) {
            super(file);
            this.name = name;
        }

        @Override
        public Path path() {
            return name;
        }

        @Override
        public void sync() {}
    }
}
