package io.openpmd4j.internal.locate;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.settings.Artifacts;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out which series a path means, and which format it has. What is ambiguous is refused, with the candidates. */
public final class Locator {
    private static final String ANY_EXTENSION = ".%E";

    private Locator() {}

    /** Parses a path or a URL, giving our own error for one that the platform cannot represent. */
    public static Path pathOf(String text) {
        try {
            Path url = text.contains("://") ? UrlPath.parse(text) : null;
            return url != null ? url : Storages.restoreUrl(Path.of(text));
        } catch (InvalidPathException e) {
            throw new MisuseException("'" + text + "' is no valid path: " + e.getReason(), e);
        }
    }

    /** Locates a stream; null if the name is not that of one, or holds a stored series all the same. */
    public static @Nullable Location toStream(Path path, Options options) {
        Format format = Formats.byStreamExtension(String.valueOf(path.getFileName()));
        if (format == null || !options.backend().orElse(format.name()).equals(format.name())) {
            return null;
        }
        if (!isPlain(Storages.restoreUrl(path))) {
            // Its contact file would let a server or an archive choose where this process connects.
            return null;
        }
        if (FilePattern.parse(path) != null) {
            throw new UnsupportedFeatureException("one stream carries all iterations, so its name takes no %T")
                    .at(path.toString());
        }
        ReadableStorage storage = Storages.of(path);
        try {
            if (storage.kind(path) != Kind.ABSENT && Formats.byContent(storage, path) != null) {
                return null;
            }
        } catch (StorageException leftToTheStream) {
            // The file may belong to another user, or to a writer that has just ended.
        }
        return new Location(storage, format, path, null);
    }

    /** Locates a series that must exist: a container, a pattern, or a directory that holds one series. */
    public static Location toRead(Path named, Options options) {
        Path given = Storages.restoreUrl(named);
        if (toStream(given, options) != null) {
            throw new MisuseException("it is a stream, which gives each iteration once; read it with a Follower,"
                            + " or with the commands ls and convert")
                    .at(given.toString());
        }
        return toRead(isPlain(given) ? Storages.of(given) : Places.toRead(given, options), given, options);
    }

    private static Location toRead(ReadableStorage storage, Path given, Options options) {
        try {
            return find(storage, withExtension(storage, given, options), options);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, storage::release);
        }
    }

    private static Location find(ReadableStorage storage, Path path, Options options) {
        FilePattern pattern = FilePattern.parse(path);
        if (pattern != null) {
            Format format = declaredFormat(path, options);
            if (format == null) {
                List<String> names = IterationFiles.matchingNames(storage, pattern);
                if (names.isEmpty()) {
                    throw noMatch(storage, pattern);
                }
                format = recognize(storage, pattern.directory().resolve(names.get(0)), options);
            }
            return new Location(storage, format, path, pattern);
        }
        Format named = Formats.byExtension(String.valueOf(path.getFileName()));
        if (named != null && storage.isRemote() && isRemoteDirectory(storage, named, path)) {
            return new Location(storage, recognize(storage, path, options), path, null);
        }
        Kind kind = storage.kind(path);
        boolean unknown = kind != Kind.ABSENT && named == null && Formats.byContent(storage, path) == null;
        if (kind == Kind.ABSENT || (kind == Kind.FILE && unknown)) {
            ReadableStorage archive = Places.unnamedArchive(storage, path, options);
            if (archive != null) {
                return toRead(archive, path, options);
            }
        }
        if (kind == Kind.ABSENT) {
            throw new StorageException(
                            "no such file or directory" + (isPlain(path) ? spellingHint(path) : Places.hint(storage)))
                    .at(path.toString());
        }
        if (kind == Kind.DIRECTORY && unknown) {
            List<String> candidates = isPlain(path) && storage.changesInPlace()
                    ? FolderScan.seriesIn(storage, path)
                    : Places.seriesBelow(storage, path);
            return find(storage, onlyCandidate(path, candidates), options);
        }
        return new Location(storage, recognize(storage, path, options), path, null);
    }

    /** Returns a remark on the marks of shells and of printf, which mean nothing in a name. */
    private static String spellingHint(Path path) {
        if (path.toString().startsWith("~")) {
            return "; only a shell knows ~, so spell out the home directory";
        }
        return String.valueOf(path.getFileName()).matches(".*(\\*|%\\d*[dt]).*")
                ? "; write %T for the iteration's index"
                : "";
    }

    /** Locates a series to create or to continue. Its format follows from the options or from its extension. */
    public static Location toWrite(Path named, Options options) {
        Path given = Storages.restoreUrl(named);
        boolean url = Storages.isUrl(given);
        requireWritable(given);
        ReadableStorage storage = url ? Places.server(given, options) : Storages.toWrite(given);
        Path path = withExtension(storage, given, options);
        FilePattern pattern = FilePattern.parse(path);
        Format format = declaredFormat(path, options);
        if (format == null || path.getFileName() == null) {
            refuseIfBackendMissing(path);
            boolean directory = !url && storage.kind(path) == Kind.DIRECTORY;
            throw new MisuseException("the extension names no backend; use one of " + Formats.extensions()
                            + (directory ? ", and name a series in this directory, such as data_%T.h5" : ""))
                    .at(path.toString());
        }
        return new Location(url ? Places.toWrite(path, options, format) : storage, format, path, pattern);
    }

    /** Returns whether a name's extension, or an option, says which format the series has. */
    public static boolean namesFormat(Path path, Options options) {
        return declaredFormat(path, options) != null;
    }

    /** Refuses a path in an archive or on a web server. */
    public static void requireWritable(Path path) {
        if (!isPlain(path)) {
            Places.requireWritable(path);
        }
    }

    /** Asks for the files of a container at once. Many servers know no directory, or refuse to say. */
    private static boolean isRemoteDirectory(ReadableStorage storage, Format format, Path path) {
        Location.prefetch(storage, format, path);
        return !format.marker().isEmpty()
                && (storage.fileStatus(path.resolve(format.marker())).kind() == Kind.FILE
                        || format.recognizes(storage, path));
    }

    /** Returns whether a path is no URL and has no archive's name in it, without a look at the disk. */
    private static boolean isPlain(Path path) {
        for (int i = 0; i < path.getNameCount(); i++) {
            if (hasArchiveName(path.getName(i).toString())) {
                return false;
            }
        }
        return !Storages.isUrl(path);
    }

    static boolean hasArchiveName(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.endsWith(".zip") || lower.endsWith(".tar") || lower.endsWith(".tar.gz") || lower.endsWith(".tgz");
    }

    /** Returns the encoding that a new series gets. */
    public static Encoding encodingOf(Location location, Options options) {
        List<Encoding> possible = location.pattern() != null
                ? List.of(Encoding.FILE)
                : location.format().encodings();
        Encoding encoding = options.encoding().orElse(possible.get(0));
        if (possible.contains(encoding)) {
            return encoding;
        }
        if (encoding == Encoding.FILE || location.pattern() != null) {
            throw new MisuseException("the " + encoding + " encoding needs a name "
                            + (encoding == Encoding.FILE ? "with" : "without") + " %T")
                    .at(location.path().toString());
        }
        throw new UnsupportedFeatureException(location.format().name() + " has no " + encoding + " encoding; use "
                        + possible.get(0) + ", or %T in the name for one file per iteration")
                .at(location.path().toString());
    }

    /** Returns the error for a pattern that matches nothing. */
    public static StorageException noMatch(ReadableStorage storage, FilePattern pattern) {
        String hint = "";
        if (storage.kind(pattern.directory()) == Kind.DIRECTORY) {
            List<String> present = FolderScan.seriesIn(storage, pattern.directory());
            hint = present.isEmpty() ? "" : "; the directory has " + Messages.list(present);
        }
        hint = hint.isEmpty() && !isPlain(pattern.directory()) ? Places.hint(storage) : hint;
        hint = hint.isEmpty() ? spellingHint(pattern.directory()) : hint;
        return new StorageException("no file matches" + hint)
                .at(pattern.directory().resolve(pattern.name()).toString());
    }

    private static @Nullable Format declaredFormat(Path path, Options options) {
        Optional<String> backend = options.backend();
        return backend.isPresent()
                ? Formats.named(backend.get())
                : Formats.byExtension(String.valueOf(path.getFileName()));
    }

    private static Format recognize(ReadableStorage storage, Path container, Options options) {
        Format format = options.backend().isPresent()
                ? Formats.named(options.backend().get())
                : Formats.byContent(storage, container);
        if (format != null) {
            return format;
        }
        Format named = Formats.byExtension(String.valueOf(container.getFileName()));
        if (named == null) {
            refuseIfBackendMissing(container);
            throw new DamagedDataException(container + " is in none of the formats " + Formats.names());
        }
        // Its own reader says best what is wrong with it.
        return named;
    }

    private static void refuseIfBackendMissing(Path path) {
        try {
            Artifacts.refuseIfKnown(Formats.extensionOf(String.valueOf(path.getFileName())));
        } catch (UnsupportedFeatureException e) {
            throw e.at(path.toString());
        }
    }

    /** Replaces {@code .%E} by the extension that is on disk, or else by that of the backend in the options. */
    private static Path withExtension(ReadableStorage storage, Path path, Options options) {
        String name = String.valueOf(path.getFileName());
        if (!name.endsWith(ANY_EXTENSION)) {
            return path;
        }
        String stem = name.substring(0, name.length() - ANY_EXTENSION.length());
        FilePattern pattern = FilePattern.parse(path.resolveSibling(stem));
        Path directory = Staging.parentOf(path);
        Set<String> candidates = new TreeSet<>();
        for (String file : storage.kind(directory) == Kind.DIRECTORY ? storage.list(directory) : List.<String>of()) {
            Format format = Formats.byExtension(file);
            if (format != null && options.backend().orElse(format.name()).equals(format.name())) {
                String fileStem = file.substring(0, file.lastIndexOf('.'));
                if (pattern == null
                        ? fileStem.equals(stem)
                        : pattern.indexOf(fileStem).isPresent()) {
                    candidates.add(stem + file.substring(fileStem.length()));
                }
            }
        }
        if (candidates.isEmpty() && options.backend().isPresent()) {
            candidates.add(stem + "."
                    + Formats.named(options.backend().get()).extensions().get(0));
        }
        if (candidates.isEmpty()) {
            throw new StorageException("no file matches, and no backend is named in the options").at(path.toString());
        }
        if (candidates.size() > 1) {
            throw new MisuseException(path + " is ambiguous; name one of " + Messages.list(candidates));
        }
        return path.resolveSibling(candidates.iterator().next());
    }

    private static Path onlyCandidate(Path directory, List<String> candidates) {
        if (candidates.isEmpty()) {
            throw new StorageException("the directory holds no file with one of the extensions " + Formats.extensions())
                    .at(directory.toString());
        }
        if (candidates.size() > 1) {
            throw new MisuseException(directory + " holds several series; name one of " + Messages.list(candidates));
        }
        return directory.resolve(candidates.get(0));
    }
}
