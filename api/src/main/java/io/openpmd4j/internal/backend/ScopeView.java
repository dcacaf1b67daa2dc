package io.openpmd4j.internal.backend;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The stored tree of one scope, which keeps the nodes that it has parsed. All of them descend from one top, so a view
 * never mixes two copies of an iteration. Thread-safe.
 */
public final class ScopeView implements Tree {
    /** Beyond this the view forgets all nodes but those on the way to the latest. */
    private static final int MAX_BYTES = 1 << 20;

    private static final int NODE_BYTES = 400;
    private static final int NAME_BYTES = 64;

    private final OpenContainer container;
    private final Scope scope;
    private final String prefix;
    private final ParsedNode top;
    private final long identity;
    private final Map<String, ParsedNode> nodes = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong kept = new AtomicLong();
    private volatile long reported;

    ScopeView(OpenContainer container, Scope scope, String prefix, ParsedNode top, long identity) {
        this.container = container;
        this.scope = scope;
        this.prefix = prefix;
        this.top = top;
        this.identity = identity;
        nodes.put("", top);
    }

    /** The path of the scope's top in its container. */
    public String prefix() {
        return prefix;
    }

    /** The layout of the scope's container. */
    public SeriesLayout layout() {
        return container.layout();
    }

    /** See {@link StoredGroup#identity}; 0 for a root. */
    public long identity() {
        return identity;
    }

    @Override
    public Kind kind(String path) {
        ParsedNode parsed = find(path);
        return parsed == null ? Kind.ABSENT : parsed.node instanceof StoredDataset ? Kind.DATASET : Kind.GROUP;
    }

    @Override
    public Map<String, Attribute> attributes(String path) {
        ParsedNode parsed = existing(path);
        Map<String, Attribute> known = parsed.attributes;
        if (known == null) {
            known = Collections.unmodifiableMap(parsed.node.attributes());
            parsed.attributes = known;
            long size = 0;
            for (Attribute value : known.values()) {
                size += 2 * NAME_BYTES
                        + (long) value.count()
                                * Math.max(value.type().size(), value.type() == DataType.STRING ? NAME_BYTES : 0);
            }
            grew(size, parsed);
        }
        return known;
    }

    @Override
    public List<String> childNames(String path) {
        ParsedNode parsed = existing(path);
        List<String> known = parsed.childNames;
        if (known == null) {
            known = parsed.listChildren();
            // The list of iterations is asked for once, and would be the bulk of what a series keeps.
            if (scope.kind() == Scope.Kind.ITERATION || known.size() <= 1024) {
                parsed.childNames = known;
                grew((long) NAME_BYTES * known.size(), parsed);
            }
        }
        return known;
    }

    @Override
    public Box shape(String path) {
        return dataset(path).shape();
    }

    @Override
    public void tolerate(String path, String message) {
        container.report(Problem.warning(container.place(scope, path), message));
    }

    @Override
    public boolean losesTextLists() {
        return container.losesTextLists();
    }

    public StoredDataset dataset(String path) {
        if (existing(path).node instanceof StoredDataset dataset) {
            return dataset;
        }
        throw new DamagedDataException("a group stands where a dataset was");
    }

    /** Loads a box of a dataset of strings. */
    public Values readStrings(String path, Box box) {
        StoredDataset dataset = dataset(path);
        if (dataset.type() != DataType.STRING || !dataset.shape().contains(box)) {
            throw new DamagedDataException("the dataset was replaced while it was being read");
        }
        List<byte[]> strings =
                box.count() == 0 ? List.of() : dataset.readStrings(box).strings();
        requireIntact();
        return Values.of(DataType.STRING, strings);
    }

    /** See {@link StoredGroup#whyFixed}. */
    public @Nullable String whyFixed(String path) {
        ParsedNode parent = path.isEmpty() ? top.parent : existing(NodePaths.parent(path));
        return parent != null && parent.node instanceof StoredGroup group
                ? group.whyFixed(NodePaths.name(path.isEmpty() ? prefix : path))
                : null;
    }

    /** See {@link StoredGroup#inheritsFrom}. */
    public OptionalLong inheritsFrom() {
        return top.node instanceof StoredGroup group ? group.inheritsFrom() : OptionalLong.empty();
    }

    Scope scope() {
        return scope;
    }

    void reportLoss(String path, String message) {
        container.report(Problem.error(container.place(scope, path), message));
    }

    /** Throws if the values that were just read may be those of a later write. */
    void requireIntact() {
        container.requireIntact(top);
    }

    ParsedNode top() {
        return top;
    }

    /** Returns whether all nodes below a path can be parsed, and each dataset's last block can be read. */
    public boolean isWhole(String path) {
        try {
            if (existing(path).node instanceof StoredDataset dataset) {
                List<Block> blocks = dataset.blocks();
                if (!blocks.isEmpty() && dataset.type() == DataType.STRING) {
                    dataset.readStrings(
                            lastElement(blocks.get(blocks.size() - 1).box()));
                } else if (!blocks.isEmpty()) {
                    dataset.read(Slab.of(
                            lastElement(blocks.get(blocks.size() - 1).box()), Values.allocate(dataset.type(), 1)));
                }
                return true;
            }
            return childNames(path).stream().allMatch(name -> isWhole(NodePaths.join(path, name)));
        } catch (UnsupportedFeatureException noDamage) {
            return true;
        } catch (DamagedDataException e) {
            container.report(Problem.error(e.at(container.place(scope, path)).place(), e.reason()));
            return false;
        }
    }

    private static Box lastElement(Box block) {
        Box last = block;
        for (int axis = 0; axis < block.rank(); axis++) {
            last = last.withRange(axis, block.end(axis) - 1, 1);
        }
        return last;
    }

    /** The bytes that this view may come to before it reports again. */
    long footprint() {
        reported = Math.max(16 << 10, bytes.get() * 3 / 2);
        return reported + top.node.footprint();
    }

    /** Parses the node at a path afresh, and does not keep it. */
    @Nullable
    ParsedNode parse(String path) {
        if (path.isEmpty()) {
            return top;
        }
        NodePaths.checkDepth(0, path);
        ParsedNode parent = find(NodePaths.parent(path));
        return parent == null ? null : parent.child(NodePaths.name(path));
    }

    private @Nullable ParsedNode find(String path) {
        ParsedNode parsed = nodes.get(path);
        return parsed != null ? parsed : descendTo(path);
    }

    /** Parses and keeps the nodes from the nearest known one down. A recursion would take the JIT compiler far longer. */
    private @Nullable ParsedNode descendTo(String path) {
        NodePaths.checkDepth(0, path);
        ParsedNode parsed = null;
        int end = path.length();
        while (parsed == null) {
            end = path.lastIndexOf('/', end - 1);
            parsed = end < 0 ? top : nodes.get(path.substring(0, end));
        }
        while (parsed != null && end < path.length()) {
            int start = end + 1;
            end = path.indexOf('/', start);
            end = end < 0 ? path.length() : end;
            parsed = parsed.child(path.substring(start, end));
            if (parsed != null) {
                nodes.put(path.substring(0, end), parsed);
                grew(NODE_BYTES + parsed.node.footprint(), parsed);
            }
        }
        return parsed;
    }

    private ParsedNode existing(String path) {
        ParsedNode parsed = find(path);
        if (parsed == null) {
            throw new DamagedDataException("/" + NodePaths.join(prefix, path) + " is listed, but is not there");
        }
        return parsed;
    }

    private void grew(long added, ParsedNode latest) {
        long total = bytes.addAndGet(added);
        if (added > MAX_BYTES / 2) {
            // A large node, such as a dataset of many blocks, is costly to parse again; only the budget takes it.
            kept.addAndGet(added);
        } else if (total - kept.get() > MAX_BYTES) {
            nodes.entrySet()
                    .removeIf(entry -> !isAtOrAbove(entry.getValue(), latest)
                            && entry.getValue().node.footprint() <= MAX_BYTES / 2);
            bytes.set(kept.get());
        }
        if (total > reported) {
            container.keep(this);
        }
    }

    private static boolean isAtOrAbove(ParsedNode candidate, ParsedNode node) {
        ParsedNode above = node;
        while (above != null && above != candidate) {
            above = above.parent;
        }
        return above != null;
    }
}
