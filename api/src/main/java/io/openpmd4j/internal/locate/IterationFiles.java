package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.IndexSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The files of a file-based series at one moment, at eight bytes each where they are padded alike. */
public final class IterationFiles {
    private final FilePattern pattern;
    private final IndexSet indices;
    private final Map<Long, String> oddNames;

    private IterationFiles(FilePattern pattern, IndexSet indices, Map<Long, String> oddNames) {
        this.pattern = pattern;
        this.indices = indices;
        this.oddNames = oddNames;
    }

    /** Lists the directory, which need not exist. Two files with one index are an error. */
    public static IterationFiles scan(ReadableStorage storage, FilePattern pattern) {
        List<String> entries = entries(storage, pattern);
        List<String> names = new ArrayList<>(entries.size());
        long[] found = new long[entries.size()];
        // A leading zero shows the padding; the widest is taken.
        int widest = 0;
        for (String name : entries) {
            OptionalLong index = pattern.indexOf(name);
            if (index.isPresent()) {
                found[names.size()] = index.getAsLong();
                names.add(name);
                widest = pattern.isPadded(name) ? Math.max(widest, pattern.digitsOf(name)) : widest;
            }
        }
        found = Arrays.copyOf(found, names.size());
        FilePattern padded = pattern.padding() > 0 ? pattern : pattern.withPadding(widest);
        Map<Long, String> oddNames = new HashMap<>();
        for (int i = 0; i < found.length && padded.padding() > 0; i++) {
            String name = names.get(i);
            int digits = pattern.digitsOf(name);
            if (pattern.isPadded(name) ? digits != padded.padding() : digits < padded.padding()) {
                oddNames.put(found[i], name);
            }
        }
        IndexSet indices = new IndexSet(found);
        long[] sorted = oddNames.isEmpty() ? new long[0] : indices.toArray();
        for (int i = 1; i < sorted.length; i++) {
            long index = sorted[i];
            if (index == sorted[i - 1]) {
                List<String> twins = names.stream()
                        .filter(name -> pattern.indexOf(name).orElseThrow() == index)
                        .sorted()
                        .toList();
                throw new MisuseException(pattern.directory().resolve(pattern.name()) + " is ambiguous: "
                        + String.join(" and ", twins) + " are both iteration " + Long.toUnsignedString(index)
                        + "; give the padding, as in %06T");
            }
        }
        return new IterationFiles(padded, indices, oddNames);
    }

    /** Returns the names in the pattern's directory that match it. */
    public static List<String> matchingNames(ReadableStorage storage, FilePattern pattern) {
        List<String> names = new ArrayList<>();
        for (String name : entries(storage, pattern)) {
            if (pattern.indexOf(name).isPresent()) {
                names.add(name);
            }
        }
        return names;
    }

    private static List<String> entries(ReadableStorage storage, FilePattern pattern) {
        // A web server that lists nothing may deny the directory too, and its listing says what to do then.
        return !storage.listsAll() || storage.kind(pattern.directory()) == Kind.DIRECTORY
                ? storage.list(pattern.directory())
                : List.of();
    }

    /** The pattern with the padding that the files have, for new ones to follow. */
    public FilePattern pattern() {
        return pattern;
    }

    /** The indices; a writer adds and removes them as it goes. */
    public IndexSet indices() {
        return indices;
    }

    public Path fileOf(long index) {
        String odd = oddNames.isEmpty() ? null : oddNames.get(index);
        return odd != null ? pattern.directory().resolve(odd) : pattern.fileOf(index);
    }
}
