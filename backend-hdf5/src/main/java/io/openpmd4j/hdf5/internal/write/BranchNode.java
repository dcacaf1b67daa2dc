package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.WritableFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version 1 B-tree node of a {@link SymbolTableWriter} (III.A.1). Its keys are the heap offsets of names.
 *
 * <pre>"TREE"  type:u8=0  level:u8  count:u16  left:u64  right:u64  key:u64  (child:u64  key:u64)[capacity]</pre>
 */
final class BranchNode extends TableNode {
    static final int SIBLINGS_OFFSET = 8;
    static final int KEYS_OFFSET = 24;

    /** The children of a node of level 0 are symbol nodes. */
    final int level;

    final List<TableNode> children = new ArrayList<>();

    @Nullable
    BranchNode left;

    @Nullable
    BranchNode right;

    /** The neighbours' addresses as the stored node has them. */
    long storedLeft = FileSpace.UNDEFINED;

    long storedRight = FileSpace.UNDEFINED;

    BranchNode(int level) {
        this.level = level;
    }

    static int bytes(int capacity) {
        return KEYS_OFFSET + 8 + 16 * capacity;
    }

    @Override
    int size() {
        return children.size();
    }

    /** Returns the position of the child that a name belongs to. */
    int childFor(byte[] name, NameHeap names) {
        int low = 0;
        int high = children.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (names.compare(name, children.get(middle).lastName) > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    void updateLastName() {
        lastName = children.isEmpty() ? 0 : children.get(children.size() - 1).lastName;
    }

    @Override
    BranchNode split(int keep) {
        BranchNode upper = new BranchNode(level);
        List<TableNode> moved = children.subList(keep, children.size());
        upper.children.addAll(moved);
        moved.clear();
        updateLastName();
        upper.updateLastName();
        upper.left = this;
        upper.right = right;
        if (right != null) {
            right.left = upper;
        }
        right = upper;
        return upper;
    }

    /** Encodes the node, once it, its children and its neighbours have their addresses. */
    void encode(int capacity, ByteSink sink) {
        storedLeft = addressOf(left);
        storedRight = addressOf(right);
        sink.rewind(0).text("TREE").u8(0).u8(level).u16(children.size());
        sink.u64(storedLeft).u64(storedRight).u64(left == null ? 0 : left.lastName);
        for (TableNode child : children) {
            sink.u64(child.address).u64(child.lastName);
        }
        sink.padTo(bytes(capacity));
    }

    /** Corrects the stored node's pointers to its neighbours in place, and returns whether they were out of date. */
    boolean relink(WritableFile file) {
        if (storedLeft == addressOf(left) && storedRight == addressOf(right)) {
            return false;
        }
        storedLeft = addressOf(left);
        storedRight = addressOf(right);
        file.write(new ByteSink(16).u64(storedLeft).u64(storedRight).view(), address + SIBLINGS_OFFSET);
        return true;
    }

    private static long addressOf(@Nullable BranchNode node) {
        return node == null ? FileSpace.UNDEFINED : node.address;
    }
}
