package io.openpmd4j.hdf5.internal.write;

/**
 * How many entries the nodes of a file's version 1 B-trees have room for: twice the specification's K values.
 *
 * @param symbols links in a symbol node
 * @param groupChildren children of a node in a group's tree
 * @param chunkChildren children of a node in a chunk index
 */
record NodeSizes(int symbols, int groupChildren, int chunkChildren) {
    static final NodeSizes DEFAULT = new NodeSizes(8, 32, 64);
}
