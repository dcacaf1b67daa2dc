package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;

/**
 * Names the file of a chunk after its cell in the grid, as in {@code c/0/3} or {@code 0.3}. Zarr-Java's encodings are not
 * used: they run a stream for every key, and give no name to the only chunk of a Zarr 2 scalar.
 *
 * @param prefixed whether a key starts with {@code c}, as it does by default in Zarr 3
 * @param slashes whether slashes separate the parts of a key, and not dots
 */
record ChunkKeys(boolean prefixed, boolean slashes) {
    static ChunkKeys ofV3(Members metadata) {
        Members encoding = Members.ofExtension(metadata.get("chunk_key_encoding"), "chunk_key_encoding");
        String name = encoding.text("name");
        return switch (name) {
            case "default" ->
                new ChunkKeys(true, !encoding.object("configuration").choice("separator", "/", "."));
            case "v2" -> new ChunkKeys(false, encoding.object("configuration").choice("separator", ".", "/"));
            default ->
                throw new UnsupportedFeatureException(
                        "the Zarr chunk key encoding " + Json.quote(name) + " is not supported");
        };
    }

    static ChunkKeys ofV2(Members metadata) {
        return new ChunkKeys(false, metadata.choice("dimension_separator", ".", "/"));
    }

    /** Returns the path of a chunk below the array's directory, name by name. */
    String[] of(long[] cell) {
        if (cell.length == 0) {
            return new String[] {prefixed ? "c" : "0"};
        }
        StringBuilder key = new StringBuilder(prefixed ? "c." : "").append(cell[0]);
        for (int axis = 1; axis < cell.length; axis++) {
            key.append('.').append(cell[axis]);
        }
        return slashes ? key.toString().split("\\.", -1) : new String[] {key.toString()};
    }
}
