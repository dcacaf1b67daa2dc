package io.openpmd4j.internal.archive;

import com.google.common.base.Utf8;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree of an archive's entries. Their names are only ever keys in it, and never those of files on the disk. */
final class Contents {
    private static final int NODE_BYTES = 200;

    private final Node root = new Node();
    private long bytes;

    /** A directory, unless it has an entry or a fault. */
    static final class Node {
        private Map<String, Node> children = Map.of();

        @Nullable
        Entry entry;

        /** Why it cannot be read. */
        @Nullable
        String fault;

        List<String> names() {
            return List.copyOf(children.keySet());
        }
    }

    static UnsupportedFeatureException tooManyEntries() {
        return new UnsupportedFeatureException("the archive has more entries than this heap can list; give Java more");
    }

    void addDirectory(String name) {
        obtain(name);
    }

    /** Of two entries with one name the later counts, as it does when the archive is unpacked. */
    void addFile(String name, Entry entry) {
        Node node = obtain(name);
        if (node != null && node != root) {
            node.entry = entry;
            node.fault = null;
        }
    }

    void addUnreadable(String name, String fault) {
        Node node = obtain(name);
        if (node != null && node != root) {
            node.entry = null;
            node.fault = fault;
        }
    }

    void addSymbolicLink(String name) {
        addUnreadable(name, "it is a symbolic link, and none is followed in an archive; name what it leads to");
    }

    /** Returns the node of a name, or an unreadable one on the way there. */
    @Nullable
    Node find(List<String> names) {
        Node node = root;
        for (int i = 0; i < names.size() && node != null && node.fault == null; i++) {
            Node exact = node.children.get(names.get(i));
            // macOS stores an accent apart from its letter, and no keyboard types it so.
            node = exact != null ? exact : node.children.get(Normalizer.normalize(names.get(i), Normalizer.Form.NFD));
        }
        return node;
    }

    /** Decodes a name as UTF-8 if it is that. Replacing what is not would give different entries one name. */
    static String decode(byte[] name, Charset otherwise) {
        return new String(name, Utf8.isWellFormed(name) ? StandardCharsets.UTF_8 : otherwise);
    }

    /** Splits an entry's name, which counts from the archive's root even if it is absolute. */
    static List<String> split(String name) {
        List<String> names = new ArrayList<>(List.of(name.split("/", -1)));
        names.removeIf(part -> part.isEmpty() || part.equals("."));
        return names;
    }

    /** Returns null for a name that would lead out of the archive, or that no path can have. */
    private @Nullable Node obtain(String name) {
        List<String> names = split(name);
        if (names.contains("..") || name.indexOf(0) >= 0) {
            return null;
        }
        Node node = root;
        for (String part : names) {
            if (node.children.isEmpty()) {
                node.children = new HashMap<>(4);
            }
            bytes += node.children.containsKey(part) ? 0 : NODE_BYTES + part.length();
            if (bytes > MemoryBudget.heapShare(4)) {
                throw tooManyEntries();
            }
            node = node.children.computeIfAbsent(part, unused -> new Node());
        }
        return node;
    }
}
