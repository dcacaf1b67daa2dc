package io.openpmd4j.internal.backend;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves paths in one container, keeps the nodes last used, and refuses link structures that never end. */
final class NodeCache {
    private static final int CAPACITY = 256;
    private static final int MAX_DEPTH = 100;

    /** Groups shared inside shared groups multiply the paths; no real file comes near this many. */
    private static final int MAX_NESTED_ALIASES = 10_000;

    private final Entry root;
    private final Map<String, Entry> recent = lru(CAPACITY);
    private final Map<Object, Link> firstLinks = lru(16 * CAPACITY);
    private int nestedAliases;

    private record Link(@Nullable Object parent, String name) {}

    /** A node with what has been parsed of it. Races only parse twice. */
    static final class Entry {
        final StoredNode node;
        private final @Nullable Entry parent;
        private final int depth;
        private final int aliases;
        private volatile @Nullable Map<String, Attribute> attributes;
        private volatile @Nullable List<String> childNames;

        private Entry(StoredNode node, @Nullable Entry parent, boolean alias) {
            this.node = node;
            this.parent = parent;
            depth = parent == null ? 0 : parent.depth + 1;
            aliases = (parent == null ? 0 : parent.aliases) + (alias ? 1 : 0);
        }

        Map<String, Attribute> attributes() {
            Map<String, Attribute> known = attributes;
            if (known == null) {
                known = Collections.unmodifiableMap(node.attributes());
                attributes = known;
            }
            return known;
        }

        List<String> childNames() {
            List<String> known = childNames;
            if (known == null) {
                known = node instanceof StoredGroup group ? sorted(group.childNames()) : List.of();
                // The list of iterations is asked for once, and would be the bulk of what a series keeps.
                childNames = known.size() <= 4 * CAPACITY ? known : null;
            }
            return known;
        }
    }

    NodeCache(StoredGroup rootGroup) {
        root = new Entry(rootGroup, null, false);
    }

    @Nullable
    Entry find(String path) {
        if (path.isEmpty()) {
            return root;
        }
        synchronized (recent) {
            Entry known = recent.get(path);
            if (known != null) {
                return known;
            }
        }
        if (path.length() > 2 * MAX_DEPTH && path.chars().filter(c -> c == '/').count() >= MAX_DEPTH) {
            throw new UnsupportedFeatureException("groups are nested more than " + MAX_DEPTH + " deep");
        }
        Entry parent = find(NodePaths.parent(path));
        StoredNode node =
                parent != null && parent.node instanceof StoredGroup group ? group.child(NodePaths.name(path)) : null;
        if (parent == null || node == null) {
            return null;
        }
        synchronized (recent) {
            Entry entry = new Entry(node, parent, isAlias(node, parent, NodePaths.name(path)));
            if (entry.aliases > 1 && ++nestedAliases > MAX_NESTED_ALIASES) {
                throw new UnsupportedFeatureException(
                        "links inside linked groups lead to over " + MAX_NESTED_ALIASES + " paths");
            }
            recent.put(path, entry);
            if (entry.depth > 2) {
                // Keeps the group of iterations, which is costly to parse, however many nodes one iteration has.
                recent.get(path.substring(0, path.indexOf('/')));
            }
            return entry;
        }
    }

    private boolean isAlias(StoredNode node, Entry parent, String name) {
        Object identity = node instanceof StoredGroup ? node.identity() : null;
        if (identity == null) {
            return false;
        }
        for (Entry above = parent; above != null; above = above.parent) {
            if (identity.equals(above.node.identity())) {
                throw new UnsupportedFeatureException("the link " + name + " leads back to a group above it");
            }
        }
        Link link = new Link(parent.node.identity(), name);
        Link first = firstLinks.putIfAbsent(identity, link);
        return first != null && !(first.name.equals(name) && Objects.equals(first.parent, link.parent));
    }

    /** Numbers come first, in their own order, so that components 2 and 10 stand as people expect. */
    private static List<String> sorted(List<String> names) {
        String[] sorted = names.toArray(new String[0]);
        for (String name : sorted) {
            if (name.isEmpty() || name.indexOf('/') >= 0 || name.equals(".")) {
                throw new DamagedDataException("a group has a child with the impossible name '" + name + "'");
            }
        }
        Arrays.sort(sorted, (a, b) -> digits(a) != digits(b) ? Integer.compare(digits(a), digits(b)) : a.compareTo(b));
        return List.of(sorted);
    }

    private static int digits(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) < '0' || name.charAt(i) > '9') {
                return Integer.MAX_VALUE;
            }
        }
        return name.length();
    }

    private static <K, V> Map<K, V> lru(int capacity) {
        // Guava's cache costs more to set up than opening a small file does, and every file has one of these.
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > capacity;
            }
        };
    }
}
