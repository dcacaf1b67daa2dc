package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A node of a container, with what has been parsed of it. Races only parse twice. */
final class ParsedNode {
    /** Groups shared inside shared groups multiply the paths; no real file comes near this many. */
    private static final int MAX_NESTED_ALIASES = 10_000;

    final StoredNode node;
    final @Nullable ParsedNode parent;
    volatile @Nullable Map<String, Attribute> attributes;
    volatile @Nullable List<String> childNames;
    private final Links links;
    private final int depth;
    private final int aliases;

    /** What the nodes of one container know of its links, to refuse structures that never end. */
    static final class Links {
        /** For each group, the parent and the name under which it was met first. */
        final LruCache<Object, List<Object>> first = new LruCache<>(1 << 20);

        private final AtomicInteger nestedAliases = new AtomicInteger();
    }

    ParsedNode(StoredGroup root, Links links) {
        this(root, null, links, false);
    }

    private ParsedNode(StoredNode node, @Nullable ParsedNode parent, Links links, boolean alias) {
        this.node = node;
        this.parent = parent;
        this.links = links;
        depth = parent == null ? 0 : parent.depth + 1;
        aliases = (parent == null ? 0 : parent.aliases) + (alias ? 1 : 0);
    }

    /** Parses a child; null if there is none of this name. */
    @Nullable
    ParsedNode child(String name) {
        StoredNode stored = node instanceof StoredGroup group ? group.child(name) : null;
        if (stored == null) {
            return null;
        }
        NodePaths.checkDepth(depth + 1);
        ParsedNode child = new ParsedNode(stored, this, links, isAlias(stored, name));
        if (child.aliases > 1 && links.nestedAliases.incrementAndGet() > MAX_NESTED_ALIASES) {
            throw new UnsupportedFeatureException(
                    "links inside linked groups lead to over " + MAX_NESTED_ALIASES + " paths");
        }
        return child;
    }

    List<String> listChildren() {
        return node instanceof StoredGroup group ? sorted(group.childNames()) : List.of();
    }

    private boolean isAlias(StoredNode child, String name) {
        Object target = child instanceof StoredGroup ? child.linkTarget() : null;
        if (target == null) {
            return false;
        }
        for (ParsedNode above = this; above != null; above = above.parent) {
            if (target.equals(above.node.linkTarget())) {
                throw new UnsupportedFeatureException("the link " + name + " leads back to a group above it");
            }
        }
        List<Object> link = List.of(requireNonNull(node.linkTarget()), name);
        List<Object> first = links.first.get(target);
        if (first == null) {
            links.first.put(target, link, 160);
        }
        return first != null && !first.equals(link);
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
}
