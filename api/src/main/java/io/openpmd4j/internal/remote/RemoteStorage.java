package io.openpmd4j.internal.remote;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.remote.Blocks.Version;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.StorageOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of a server, as one series sees them. Every answer is kept, and a file is looked up by fetching its start. */
public final class RemoteStorage implements ReadableStorage {
    private static final int ENTRY_BYTES = 400;
    private static final FileStatus DIRECTORY = new FileStatus(Kind.DIRECTORY, 0, 0, 0);
    private static final Version NO_FILE = new Version(Kind.ABSENT, 0, "", true);

    private final ObjectSource source;
    private final Retries retries;
    private final Blocks blocks;
    private final LruCache<Path, Version> versions = new LruCache<>(8 << 20);
    private final LruCache<Path, Boolean> directories = new LruCache<>(4 << 20);
    private final LruCache<Path, List<String>> listings = new LruCache<>(8 << 20);

    /** For a file, the number of requests when it was last found unchanged. */
    private final LruCache<Path, Long> confirmed = new LruCache<>(1 << 20);

    public RemoteStorage(ObjectSource source, StorageOptions options) {
        this.source = source;
        retries = new Retries(options.retries());
        blocks = new Blocks(source, options, retries);
    }

    @Override
    public FileStatus status(Path path) {
        UrlPath url = url(path);
        Boolean directory = directories.get(url);
        if (directory != null && directory) {
            return DIRECTORY;
        }
        Version version = versionOf(url);
        if (version.kind() == Kind.FILE) {
            return statusOf(version);
        }
        if (isBelowFile(url)) {
            return FileStatus.ABSENT;
        } else if (directory == null) {
            directory = version.kind() == Kind.DIRECTORY || retries.run("look up", url, () -> source.isDirectory(url));
            directories.put(url, directory, ENTRY_BYTES);
        }
        if (!directory && version.kind() == Kind.OTHER) {
            throw Blocks.webPage().at(url.toString());
        }
        return directory ? DIRECTORY : FileStatus.ABSENT;
    }

    @Override
    public FileStatus fileStatus(Path file) {
        Version version = versionOf(url(file));
        if (version.kind() == Kind.OTHER) {
            throw Blocks.webPage().at(file.toString());
        }
        return statusOf(version);
    }

    /** It asks only if anything was fetched since it last did. */
    @Override
    public FileStatus currentStatus(Path file) {
        UrlPath url = url(file);
        long before = blocks.requests();
        Long last = confirmed.get(url);
        if (last == null || last != before) {
            note(url, blocks.fetch(new Blocks.Run(url, null, 0, 1), null));
            confirmed.put(url, before + 1, ENTRY_BYTES);
        }
        return fileStatus(url);
    }

    /** Returns what the server calls the version of a file that was last seen. */
    public String tagOf(Path file) {
        return versionOf(url(file)).tag();
    }

    @Override
    public ReadableFile openToRead(Path file) {
        Version version = versionOf(url(file));
        if (version.kind() == Kind.OTHER) {
            throw Blocks.webPage().at(file.toString());
        } else if (version.kind() != Kind.FILE) {
            throw new StorageException("cannot open: no such file").at(file.toString());
        }
        return new RemoteFile(blocks, url(file), version);
    }

    @Override
    public List<String> list(Path directory) {
        UrlPath url = url(directory);
        List<String> names = listings.get(url);
        if (names == null) {
            names = List.copyOf(retries.run("list", url, () -> source.list(url)));
            listings.put(url, names, ENTRY_BYTES + 80L * names.size());
        }
        return names;
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        Map<UrlPath, List<ByteRange>> byFile = new LinkedHashMap<>();
        for (ByteRange range : ranges) {
            byFile.computeIfAbsent(url(range.file()), file -> new ArrayList<>()).add(range);
        }
        List<Blocks.Run> runs = new ArrayList<>();
        byFile.forEach((file, wanted) -> {
            wanted.sort(Comparator.comparingLong(ByteRange::position));
            runs.addAll(blocks.plan(file, versions.get(file), wanted));
        });
        blocks.inParallel(runs, run -> note(run.file(), blocks.fetch(run, null)));
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public boolean listsAll() {
        return source.listsAll();
    }

    /** No server tells whether a writer is at work, so a follower waits for its timeout. */
    @Override
    public boolean isLocked(Path lockFile) {
        return true;
    }

    /** The blocks stay, since they belong to their versions. */
    @Override
    public void refresh() {
        List.of(versions, directories, listings, confirmed).forEach(LruCache::clear);
    }

    @Override
    public void release() {
        refresh();
        blocks.clear();
    }

    private Version versionOf(UrlPath file) {
        Version version = versions.get(file);
        if (version == null && isBelowFile(file)) {
            return NO_FILE;
        } else if (version == null) {
            version = blocks.fetch(new Blocks.Run(file, null, 0, ByteRange.HEAD_BYTES / Blocks.BLOCK_BYTES), null);
            note(file, version);
        }
        return version;
    }

    /** A download script sends its file whatever follows its name. In a bucket, a key can be a prefix as well. */
    private boolean isBelowFile(UrlPath path) {
        Path parent = path.getParent();
        Version above = parent == null || source.listsAll() ? null : versions.get(parent);
        return above != null && above.kind() == Kind.FILE;
    }

    /** Many servers know no directories, so a file vouches for those above it. */
    private void note(UrlPath file, Version version) {
        versions.put(file, version, ENTRY_BYTES);
        for (Path above = file.getParent(); above != null && version.kind() == Kind.FILE; above = above.getParent()) {
            directories.put(above, true, ENTRY_BYTES);
        }
    }

    private static FileStatus statusOf(Version version) {
        if (version.kind() != Kind.FILE) {
            return version.kind() == Kind.DIRECTORY ? DIRECTORY : FileStatus.ABSENT;
        }
        long hash = version.tag().chars().asLongStream().reduce(0, (sum, next) -> sum * 0x100000001b3L + next);
        return new FileStatus(Kind.FILE, hash, version.size(), 0);
    }

    private static UrlPath url(Path path) {
        if (path instanceof UrlPath url) {
            return (UrlPath) url.toRealPath();
        }
        throw new StorageException("a series on a server cannot refer to a local file").at(path.toString());
    }
}
