package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.IndexSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
        List<String> names = matchingNames(storage, pattern);
        FilePattern padded = pattern.padding() > 0 ? pattern : pattern.withPadding(paddingOf(pattern, names));
        long[] found = new long[names.size()];
        Map<Long, String> oddNames = new HashMap<>();
        for (int i = 0; i < found.length; i++) {
            String name = names.get(i);
            found[i] = pattern.indexOf(name).orElseThrow();
            int digits = pattern.digitsOf(name);
            boolean zeros = digits > 1 && name.charAt(pattern.prefix().length()) == '0';
            if (zeros ? digits != padded.padding() : digits < padded.padding()) {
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
        // A web server that lists nothing may deny the directory too, and its listing says what to do then.
        if (!storage.listsAll() || storage.kind(pattern.directory()) == Kind.DIRECTORY) {
            for (String name : storage.list(pattern.directory())) {
                if (pattern.indexOf(name).isPresent()) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    /** A leading zero shows the padding; the widest is taken. */
    private static int paddingOf(FilePattern pattern, List<String> names) {
        int padding = 0;
        for (String name : names) {
            if (pattern.digitsOf(name) > 1 && name.charAt(pattern.prefix().length()) == '0') {
                padding = Math.max(padding, pattern.digitsOf(name));
            }
        }
        return padding;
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
