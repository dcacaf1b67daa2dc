package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The links of a large group, as a B-tree over symbol nodes with the names in a local heap. libhdf5 finds a name here in
 * microseconds, and openPMD-api lists such a group a hundred times faster than one in the newer dense form.
 *
 * <p>A change never touches a stored node: the path from the root to the leaf is written anew. The exception is that
 * nodes point to their neighbours. Readers do not follow those pointers, but libhdf5 does when it deletes a link, so
 * {@link #relink} corrects them once the new nodes are published.
 */
final class SymbolTableWriter {
    private final FileSpace space;
    private final NodeSizes sizes;
    private final NameHeap names;
    private final ByteSink sink = new ByteSink(1024);
    private BranchNode root;
    private long heapAddress;

    /** The symbol nodes in memory: those that the last write changed, since the next is likely to change them again. */
    private List<SymbolNode> loaded = new ArrayList<>();

    /** The nodes whose stored pointers to their neighbours may be out of date. */
    private final List<BranchNode> toRelink = new ArrayList<>();

    SymbolTableWriter(FileSpace space, NodeSizes sizes) {
        this.space = space;
        this.sizes = sizes;
        names = new NameHeap();
        root = new BranchNode(0);
        heapAddress = FileSpace.UNDEFINED;
    }

    /** Adopts a stored table, reading its names and its branches. */
    SymbolTableWriter(FileSpace space, NodeSizes sizes, long treeAddress, long heapAddress) {
        this.space = space;
        this.sizes = sizes;
        this.heapAddress = heapAddress;
        names = NameHeap.read(space.direct(), heapAddress);
        root = readBranch(treeAddress, -1, new HashMap<>(), new HashSet<>());
    }

    boolean hasSeveralLeaves() {
        return root.level > 0 || root.size() > 1;
    }

    /** Adds a hard or a soft link, or replaces the one of its name. */
    void put(Link link) {
        TableNode upper = insert(root, link, true);
        if (upper != null) {
            BranchNode top = new BranchNode(root.level + 1);
            top.children.add(root);
            top.children.add(upper);
            top.updateLastName();
            root = top;
        }
    }

    @Nullable
    Link get(byte[] name) {
        TableNode node = root;
        while (node instanceof BranchNode branch && branch.size() > 0) {
            node = branch.children.get(branch.childFor(name, names));
        }
        if (node instanceof SymbolNode leaf) {
            load(leaf);
            for (int entry = 0; entry < leaf.size(); entry++) {
                if (names.compare(name, leaf.nameAt(entry)) == 0) {
                    return leaf.linkAt(entry, names);
                }
            }
        }
        return null;
    }

    /** Visits all links in the order of their names. */
    void forEach(Consumer<Link> action) {
        forEach(root, action);
    }

    /**
     * Stores what has changed, and adds the symbol table message (tree, heap) to a header.
     *
     * @param willGrow whether to leave room for more names
     */
    void write(Header header, boolean willGrow) {
        if (root.isChanged()) {
            List<SymbolNode> leaves = new ArrayList<>();
            List<BranchNode> branches = new ArrayList<>();
            space.align();
            writeLeaves(root, leaves, branches);
            writeBranches(branches);
            heapAddress = names.write(space, willGrow);
            keepOnly(leaves);
        }
        header.message(Message.SYMBOL_TABLE).u64(root.address).u64(heapAddress);
        header.endMessage();
    }

    /** Corrects the pointers between published neighbours, and returns the number of nodes that needed it. */
    int relink() {
        int corrected = 0;
        for (BranchNode node : toRelink) {
            if (!node.isChanged() && node.relink(space.direct())) {
                corrected++;
            }
        }
        toRelink.clear();
        return corrected;
    }

    /** Returns the new right neighbour, if the node had to be split. */
    private @Nullable TableNode insert(TableNode node, Link link, boolean rightmost) {
        boolean atEnd = rightmost && names.compare(link.nameBytes(), node.lastName) > 0;
        int capacity;
        if (node instanceof BranchNode branch) {
            capacity = sizes.groupChildren();
            if (branch.size() == 0) {
                branch.children.add(new SymbolNode(sizes.symbols()));
            }
            int position = branch.childFor(link.nameBytes(), names);
            TableNode upper = insert(branch.children.get(position), link, atEnd);
            if (upper != null) {
                branch.children.add(position + 1, upper);
            }
            branch.updateLastName();
        } else {
            capacity = sizes.symbols();
            SymbolNode leaf = (SymbolNode) node;
            load(leaf);
            leaf.put(link, names);
        }
        node.address = FileSpace.UNDEFINED;
        // Names that come in order leave full nodes behind.
        return node.size() <= capacity ? null : node.split(atEnd ? capacity : node.size() / 2);
    }

    private void load(SymbolNode leaf) {
        if (!leaf.isLoaded()) {
            leaf.load(space.direct(), sizes.symbols(), names);
            loaded.add(leaf);
        }
    }

    private void keepOnly(List<SymbolNode> leaves) {
        List<SymbolNode> kept = leaves.size() <= 4 ? leaves : List.of();
        loaded.addAll(leaves);
        for (SymbolNode leaf : loaded) {
            if (!kept.contains(leaf)) {
                leaf.unload();
            }
        }
        loaded = new ArrayList<>(kept);
    }

    private void forEach(TableNode node, Consumer<Link> action) {
        if (node instanceof BranchNode branch) {
            for (TableNode child : branch.children) {
                forEach(child, action);
            }
        } else if (node instanceof SymbolNode leaf) {
            load(leaf);
            for (int entry = 0; entry < leaf.size(); entry++) {
                action.accept(leaf.linkAt(entry, names));
            }
        }
    }

    private void writeLeaves(BranchNode branch, List<SymbolNode> leaves, List<BranchNode> branches) {
        branches.add(branch);
        for (TableNode child : branch.children) {
            if (!child.isChanged()) {
                continue;
            }
            if (child instanceof SymbolNode leaf) {
                leaf.encode(sizes.symbols(), sink);
                leaf.address = space.append(sink);
                leaves.add(leaf);
            } else {
                writeLeaves((BranchNode) child, leaves, branches);
            }
        }
    }

    private void writeBranches(List<BranchNode> branches) {
        int nodeBytes = BranchNode.bytes(sizes.groupChildren());
        long address = space.reserve((long) nodeBytes * branches.size());
        for (BranchNode branch : branches) {
            branch.address = address;
            address += nodeBytes;
        }
        for (BranchNode branch : branches) {
            branch.encode(sizes.groupChildren(), sink);
            space.file().write(sink.view(), branch.address);
            if (branch.left != null) {
                toRelink.add(branch.left);
            }
            if (branch.right != null) {
                toRelink.add(branch.right);
            }
        }
    }

    /** Neighbours are found through the parents, since a killed writer may have left the stored pointers stale. */
    private BranchNode readBranch(long address, int level, Map<Integer, BranchNode> lastOfLevel, Set<Long> seen) {
        ByteBuffer bytes = Signatures.read(space.direct(), address, BranchNode.bytes(sizes.groupChildren()), "TREE");
        BranchNode branch = new BranchNode(Byte.toUnsignedInt(bytes.get(5)));
        int count = bytes.getChar(6);
        boolean fitsParent = level < 0 ? count > 0 || branch.level == 0 : count > 0 && branch.level == level;
        if (bytes.get(4) != 0 || count > sizes.groupChildren() || !fitsParent || !seen.add(address)) {
            throw new DamagedDataException("the B-tree node at byte " + address + ", of type " + bytes.get(4)
                    + " and level " + branch.level + " with " + count + " children, does not fit into its group");
        }
        branch.address = address;
        branch.storedLeft = bytes.getLong(BranchNode.SIBLINGS_OFFSET);
        branch.storedRight = bytes.getLong(BranchNode.SIBLINGS_OFFSET + 8);
        branch.left = lastOfLevel.put(branch.level, branch);
        if (branch.left != null) {
            branch.left.right = branch;
        }
        bytes.position(BranchNode.KEYS_OFFSET + 8);
        for (int i = 0; i < count; i++) {
            long child = bytes.getLong();
            int lastName = names.checked(bytes.getLong());
            if (child < 0 || child >= space.end()) {
                throw new DamagedDataException("the B-tree node at byte " + address + " points beyond the file's end");
            }
            branch.children.add(
                    branch.level == 0
                            ? new SymbolNode(child, lastName)
                            : readBranch(child, branch.level - 1, lastOfLevel, seen));
        }
        branch.updateLastName();
        toRelink.add(branch);
        return branch;
    }
}
