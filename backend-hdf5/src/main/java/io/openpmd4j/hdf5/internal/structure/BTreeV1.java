package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.internal.storage.ByteRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A version 1 B-tree (section III.A.1), which indexes a symbol table or the chunks of a dataset. Sibling pointers are
 * never followed: a killed writer may leave them stale. jhdf can only list a whole tree.
 *
 * <pre>"TREE"  type:u8  level:u8  children:u16  left:address  right:address  key (child:address  key)*</pre>
 */
public final class BTreeV1 {
    static final int GROUP = 0;
    public static final int CHUNKS = 1;

    private static final String NAME = "version 1 B-tree";
    private static final int ANY_LEVEL = -1;
    private static final int USUAL_NODE_BYTES = 4096;
    private static final int MAX_PREFETCHED_NODES = 1024;

    private final Hdf5File file;
    private final long root;
    private final int type;
    private final int keyBytes;
    private final int entryBytes;

    private record Node(int level, int children, Cursor entries) {}

    public BTreeV1(Hdf5File file, long root, int type, int keyBytes) {
        this.file = file;
        this.root = root;
        this.type = type;
        this.keyBytes = keyBytes;
        entryBytes = keyBytes + file.addressWidth();
    }

    /** Visits the entries of all leaves in order, each as a cursor over its left key and its child's address. */
    public void forEach(Consumer<Cursor> visitor) {
        if (file.storage().isRemote()) {
            prefetch(List.of());
        }
        forEachFetched(visitor);
    }

    /** The same, for a caller that has seen to the {@link #prefetch}. */
    void forEachFetched(Consumer<Cursor> visitor) {
        visit(root, ANY_LEVEL, new HashSet<>(), visitor);
    }

    /** Fetches the nodes of a remote tree, and some other ranges with the first of them. */
    void prefetch(List<ByteRange> others) {
        prefetchBelow(List.of(node(root, ANY_LEVEL)), others);
    }

    /** Fetches the tree a level at a time. The leaves of a group point to symbol nodes, and those of a dataset to its values. */
    private void prefetchBelow(List<Node> parents, List<ByteRange> others) {
        int level = parents.get(0).level();
        List<Long> addresses = new ArrayList<>();
        for (Node parent : level > 0 || type == GROUP ? parents : List.<Node>of()) {
            for (int i = 0; i < parent.children() && addresses.size() < MAX_PREFETCHED_NODES; i++) {
                addresses.add(entry(parent, i).seek(keyBytes).address());
            }
        }
        List<ByteRange> ranges = new ArrayList<>(others);
        for (long address : addresses) {
            ranges.add(file.rangeOf(address, USUAL_NODE_BYTES));
        }
        file.storage().prefetch(ranges);
        if (level > 0 && !addresses.isEmpty()) {
            List<Node> children = new ArrayList<>();
            for (long address : addresses) {
                children.add(node(address, level - 1));
            }
            prefetchBelow(children, List.of());
        }
    }

    /**
     * Returns the last entry whose left key comes before a target, or the first entry; null if the tree is empty.
     *
     * @param order reads a key and gives a negative number if it comes before the target
     */
    @Nullable
    public Cursor find(ToIntFunction<Cursor> order) {
        Node node = node(root, ANY_LEVEL);
        while (node.children() > 0) {
            int low = 0;
            int high = node.children() - 1;
            while (low < high) {
                int middle = (low + high + 1) >>> 1;
                if (order.applyAsInt(entry(node, middle)) < 0) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            Cursor entry = entry(node, low);
            if (node.level() == 0) {
                return entry;
            }
            node = node(entry.seek(keyBytes).address(), node.level() - 1);
        }
        return null;
    }

    private void visit(long address, int level, Set<Long> seen, Consumer<Cursor> visitor) {
        Node node = node(address, level);
        if (!seen.add(address)) {
            throw node.entries().damaged("the node at address " + address + " has two parents");
        }
        for (int i = 0; i < node.children(); i++) {
            if (node.level() == 0) {
                visitor.accept(entry(node, i));
            } else {
                visit(entry(node, i).seek(keyBytes).address(), node.level() - 1, seen, visitor);
            }
        }
    }

    private Cursor entry(Node node, int index) {
        return node.entries().seek((long) index * entryBytes).part(entryBytes, NAME);
    }

    private Node node(long address, int expectedLevel) {
        Cursor in = file.read(address, 8, NAME);
        in.expect("TREE");
        int storedType = in.u8();
        int level = in.u8();
        int children = in.u16();
        if (storedType != type || (expectedLevel != ANY_LEVEL && level != expectedLevel)) {
            throw in.damaged("the node at address " + address + " has the wrong type or level");
        }
        long first = address + 8 + 2L * file.addressWidth();
        return new Node(level, children, file.read(first, (long) children * entryBytes, NAME));
    }
}
