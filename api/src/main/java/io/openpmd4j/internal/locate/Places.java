package io.openpmd4j.internal.locate;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.archive.ArchiveStorage;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.remote.HttpSource;
import io.openpmd4j.internal.remote.RemoteStorage;
import io.openpmd4j.internal.remote.UrlProvider;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the storage of a URL, or of a path that passes through an archive. A plain local path never comes here. */
final class Places {
    private static final int MAX_SEARCH_DEPTH = 16;

    private Places() {}

    /** Returns the storage of the innermost archive that the path names by its extension, or else that of the path. */
    static ReadableStorage toRead(Path path, Options options) {
        ReadableStorage storage = path instanceof UrlPath ? server(path, options) : Storages.of(path);
        try {
            for (Path step : stepsTo(path)) {
                if (Locator.hasArchiveName(String.valueOf(step.getFileName()))) {
                    storage = enter(storage, step, options);
                }
            }
            return storage;
        } catch (RuntimeException e) {
            throw Cleanup.after(e, storage::release);
        }
    }

    /** Returns the same storage if what has an archive's name is a directory or a series. */
    private static ReadableStorage enter(ReadableStorage storage, Path named, Options options) {
        ReadableStorage inner = ArchiveStorage.open(storage, named, options.storage());
        if (inner == null
                && storage.fileStatus(named).kind() == Kind.FILE
                && Formats.byContent(storage, named) == null) {
            throw new DamagedDataException("it has the name of an archive, but does not start like one; it may be a"
                            + " failed download, or a later part of a split archive")
                    .at(named.toString());
        }
        return inner != null ? inner : storage;
    }

    /** Returns what to add to the error for a name that an archive lacks. Its top folder is easily forgotten. */
    static String hint(ReadableStorage storage) {
        try {
            List<String> found =
                    storage instanceof ArchiveStorage archive ? seriesBelow(archive, archive.root()) : List.of();
            return found.isEmpty() ? "" : "; the archive has " + Messages.list(found);
        } catch (OpenPmdException unreadable) {
            return "";
        }
    }

    /** Opens the file at or above a path, if its content is an archive. Download links often have no extension. */
    static @Nullable ReadableStorage unnamedArchive(ReadableStorage storage, Path path, Options options) {
        for (Path step = path; step != null; step = step.getParent()) {
            Kind kind;
            try {
                kind = storage.fileStatus(step).kind();
            } catch (StorageException forbidden) {
                // This is only a guess, and the caller has the better error.
                return null;
            }
            if (kind != Kind.ABSENT) {
                return ArchiveStorage.open(storage, step, options.storage());
            }
        }
        return null;
    }

    /** Refuses a path that cannot be written for lying in an archive or on a web server. */
    static void requireWritable(Path path) {
        if (path instanceof UrlPath url && isHttp(url)) {
            throw new UnsupportedFeatureException("a web server is only read; write to a local path or to s3://")
                    .at(path.toString());
        }
        for (Path step : stepsTo(path)) {
            if (Locator.hasArchiveName(String.valueOf(step.getFileName()))
                    && (path instanceof UrlPath
                            || (!step.equals(path) && Storages.of(step).kind(step) == Kind.FILE))) {
                throw ArchiveStorage.onlyRead().at(path.toString());
            }
        }
    }

    /** Returns the object store in which a series is written, or refuses what cannot be committed there. */
    static ReadableStorage toWrite(Path path, Options options, Format format) {
        if (options.rank().count() > 1) {
            throw new UnsupportedFeatureException("ranks meet on a file system that they share; write there and"
                            + " convert, or let each process write iterations of its own")
                    .at(path.toString());
        }
        if (FilePattern.parse(path) == null && !format.growsByNewFiles()) {
            throw new UnsupportedFeatureException("an object cannot grow, so one " + format.name()
                            + " container cannot take iterations there; put %T in the name, or write Zarr")
                    .at(path.toString());
        }
        return provider((UrlPath) path).toWrite((UrlPath) path, options.storage(), format.marker());
    }

    /** Returns the series anywhere below a directory of an archive, since those are usually packed with their folders. */
    static List<String> seriesBelow(ReadableStorage storage, Path directory) {
        List<String> found = new ArrayList<>();
        if (storage instanceof ArchiveStorage archive) {
            search(archive, directory, "", found);
            if (found.size() > 1) {
                // Input decks and settings in the same syntax lie in the other folders.
                List<String> real = new ArrayList<>(found);
                real.removeIf(name -> !name.contains("%T") && FolderScan.isForeign(storage, directory.resolve(name)));
                return real.isEmpty() ? found : real;
            }
            return found;
        }
        return FolderScan.seriesIn(storage, directory);
    }

    private static void search(ArchiveStorage archive, Path directory, String prefix, List<String> found) {
        FolderScan.seriesIn(archive, directory).forEach(name -> found.add(prefix + name));
        for (String name : archive.list(directory).stream().sorted().toList()) {
            boolean hidden = name.startsWith(".") || name.equals("__MACOSX");
            if (!hidden
                    && Formats.byExtension(name) == null
                    && prefix.split("/", -1).length <= MAX_SEARCH_DEPTH
                    && archive.isDirectory(directory.resolve(name))) {
                search(archive, directory.resolve(name), prefix + name + "/", found);
            }
        }
    }

    static ReadableStorage server(Path path, Options options) {
        UrlPath url = (UrlPath) path;
        return isHttp(url)
                ? new RemoteStorage(new HttpSource(options.storage()), options.storage())
                : provider(url).toRead(options.storage());
    }

    private static UrlProvider provider(UrlPath url) {
        for (UrlProvider provider : ServiceLoader.load(UrlProvider.class, UrlProvider.class.getClassLoader())) {
            if (provider.scheme().equals(url.scheme())) {
                return provider;
            }
        }
        if (url.scheme().equals("s3")) {
            throw new UnsupportedFeatureException(
                            "S3 is not on the class path; add the dependency io.openpmd4j:openpmd4j-storage-s3")
                    .at(url.toString());
        }
        throw new MisuseException("it is a URL, and nothing here reads " + url.scheme()
                        + "://; use http, https or s3, or start with ./ if a directory has that name")
                .at(url.toString());
    }

    private static boolean isHttp(UrlPath url) {
        return url.scheme().equals("http") || url.scheme().equals("https");
    }

    /** Returns the path and those above it, outermost first. */
    private static List<Path> stepsTo(Path path) {
        List<Path> steps = new ArrayList<>();
        for (Path step = path; step != null && step.getFileName() != null; step = step.getParent()) {
            steps.add(0, step);
        }
        return steps;
    }
}
