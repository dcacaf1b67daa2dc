package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.settings.Artifacts;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The formats on the class path. */
public final class Formats {
    private static final List<Format> ALL = load();

    private Formats() {}

    private static List<Format> load() {
        List<Format> formats = new ArrayList<>();
        for (Format format : ServiceLoader.load(Format.class, Format.class.getClassLoader())) {
            formats.add(format);
        }
        return formats;
    }

    public static Format named(String name) {
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        Artifacts.refuseIfKnown(name);
        throw new MisuseException("there is no backend '" + name + "'; there are " + names());
    }

    static @Nullable Format byExtension(String fileName) {
        String extension = extensionOf(fileName);
        for (Format format : ALL) {
            if (format.extensions().contains(extension)) {
                return format;
            }
        }
        return null;
    }

    static @Nullable Format byStreamExtension(String fileName) {
        String extension = extensionOf(fileName);
        for (Format format : ALL) {
            if (format.isStreamExtension(extension)) {
                return format;
            }
        }
        return null;
    }

    /** Returns the format of an existing path, trying that of its extension first. */
    static @Nullable Format byContent(ReadableStorage storage, Path path) {
        Format likely = byExtension(String.valueOf(path.getFileName()));
        if (likely != null && likely.recognizes(storage, path)) {
            return likely;
        }
        for (Format format : ALL) {
            if (format != likely && format.recognizes(storage, path)) {
                return format;
            }
        }
        return null;
    }

    static String extensionOf(String fileName) {
        int dot = fileName.lastIndexOf('.');
        return dot < 0 ? "" : fileName.substring(dot + 1).toLowerCase(Locale.ROOT);
    }

    public static List<String> names() {
        return ALL.stream().map(Format::name).sorted().toList();
    }

    static List<String> extensions() {
        return ALL.stream()
                .map(format -> "." + format.extensions().get(0))
                .sorted()
                .toList();
    }
}
