package io.openpmd4j.hdf5.internal.write;

/** A node of a {@link SymbolTableWriter}. It holds the names after its left neighbour's last name, up to its own. */
abstract sealed class TableNode permits SymbolNode, BranchNode {
    /** Where the node is stored as it is now; undefined from a change until it has been written again. */
    long address = FileSpace.UNDEFINED;

    /** The heap offset of the greatest name that belongs here. */
    int lastName;

    final boolean isChanged() {
        return address == FileSpace.UNDEFINED;
    }

    abstract int size();

    /** Moves all but the first {@code keep} entries to a new right neighbour. */
    abstract TableNode split(int keep);
}
