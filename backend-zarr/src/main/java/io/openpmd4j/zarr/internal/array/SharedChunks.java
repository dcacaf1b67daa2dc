package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.zarr.internal.document.Members;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells whether an edit that overwrites some of an array can keep its other files. */
public final class SharedChunks {
    private SharedChunks() {}

    /** Returns whether the stored array's files are also valid files of an array with this declaration. */
    public static boolean arePossible(DatasetSpec spec, ArrayLayout stored, Members metadata) {
        Tiling tiling = Tiling.of(spec);
        return stored.fillsWithZero()
                && Arrays.equals(tiling.file(), stored.grid().chunkShape())
                && formOf(metadata.list("codecs"))
                        .equals(formOf(new Members(ArrayLayout.describe(spec, tiling)).list("codecs")));
    }

    /** Returns what a decoder must know of a list of codecs. The level of a compressor is no part of that. */
    private static List<Object> formOf(List<?> codecs) {
        List<Object> form = new ArrayList<>();
        for (Object entry : codecs) {
            Members codec = Members.ofExtension(entry, "a codec");
            Members configuration = codec.object("configuration");
            String name = codec.text("name");
            form.add(name);
            if (name.equals("bytes")) {
                form.add(configuration.choice("endian", "little", "big"));
            } else if (name.equals("sharding_indexed")) {
                form.add(List.of(
                        configuration.list("chunk_shape"),
                        formOf(configuration.list("codecs")),
                        formOf(configuration.list("index_codecs")),
                        configuration.choice("index_location", "end", "start")));
            }
        }
        return form;
    }
}
