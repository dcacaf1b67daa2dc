package io.openpmd4j.zarr.internal;

import io.openpmd4j.internal.format.StoredDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A store with the one array {@code a}, whose document and chunks a test writes itself. */
record OneArray(Path store) {
    static final String BYTES = "{\"name\": \"bytes\", \"configuration\": {\"endian\": \"little\"}}";

    /** Four uint8 in one chunk, whose key is {@code c.0}. */
    static final String V3 = """
            {"zarr_format": 3, "node_type": "array", "shape": [4], "data_type": "uint8", "fill_value": 0,
             "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [4]}},
             "chunk_key_encoding": {"name": "default", "configuration": {"separator": "."}},
             "codecs": [%s]}""".formatted(BYTES);

    /** Four uint8 in one chunk, whose key is {@code 0}. */
    static final String V2 = """
            {"zarr_format": 2, "shape": [4], "chunks": [4], "dtype": "|u1", "fill_value": 0, "order": "C",
             "filters": null, "compressor": null}""";

    /** Writes {@link #V3} or {@link #V2}, after replacing each text by the one that follows it. */
    static OneArray write(Path store, String template, String... replacements) throws IOException {
        String document = template;
        for (int i = 0; i < replacements.length; i += 2) {
            if (!document.contains(replacements[i])) {
                throw new IllegalArgumentException(replacements[i] + " is not in " + document);
            }
            document = document.replace(replacements[i], replacements[i + 1]);
        }
        Path array = Files.createDirectories(store.resolve("a"));
        if (template.equals(V3)) {
            Files.writeString(store.resolve("zarr.json"), "{\"zarr_format\": 3, \"node_type\": \"group\"}");
            Files.writeString(array.resolve("zarr.json"), document);
        } else {
            Files.writeString(store.resolve(".zgroup"), "{\"zarr_format\": 2}");
            Files.writeString(array.resolve(".zarray"), document);
        }
        return new OneArray(store);
    }

    /** Returns the entry of a shard with this inner shape and these inner codecs. */
    static String shard(String shape, String codecs) {
        return """
                {"name": "sharding_indexed",
                 "configuration": {"chunk_shape": %s, "codecs": [%s], "index_codecs": [%s]}}""".formatted(shape, codecs, BYTES);
    }

    OneArray withChunk(String key, byte[] bytes) throws IOException {
        Files.write(directory().resolve(key), bytes);
        return this;
    }

    Path directory() {
        return store.resolve("a");
    }

    /** Returns all elements as our reader gives them, little-endian. */
    byte[] read() {
        StoredDataset array = Stores.dataset(Stores.open(store), "a");
        return Stores.read(array, array.shape());
    }
}
