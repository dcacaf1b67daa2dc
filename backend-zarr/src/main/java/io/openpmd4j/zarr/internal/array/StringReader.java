package io.openpmd4j.zarr.internal.array;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one box of an array of strings, from the chunks that it touches. */
public final class StringReader {
    private static final int FIRST_ROOM = 64 << 10;

    private final ArrayLayout layout;
    private final StringEncoding encoding;
    private final StringBox target;
    private long bytes;

    public StringReader(ArrayLayout layout, Box box) {
        this.layout = layout;
        encoding = requireNonNull(layout.strings());
        target = new StringBox(box);
    }

    public StringBox read(ChunkFiles files) {
        byte[] fill = layout.fill().array();
        StringBox.requireRoom(target.box().count(), target.box().count() * fill.length);
        Collections.fill(target.strings(), fill);
        for (Box chunk : layout.grid().chunksOf(target.box())) {
            String[] key = layout.key(chunk);
            try (ReadableFile file = files.open(key)) {
                if (file == null) {
                    files.requireUnwritten(chunk);
                }
                read(file == null ? null : FileRange.whole(file), layout.pipeline(), chunk);
            } catch (OpenPmdException e) {
                throw e.at("chunk " + String.join("/", key));
            }
        }
        return target;
    }

    private void read(@Nullable FileRange stored, CodecPipeline pipeline, Box chunk) {
        if (stored == null) {
            return;
        }
        Sharding sharding = pipeline.sharding();
        if (sharding != null) {
            FileRange shard = pipeline.codecs().isEmpty()
                    ? stored
                    : FileRange.whole(new DecodedFile(stored.file().path(), decode(stored, pipeline, 0)));
            Sharding.Index index = sharding.readIndex(shard, chunk);
            for (Box inner : sharding.grid().chunksOf(chunk.intersection(target.box()))) {
                read(index.find(inner), sharding.inner(), inner);
            }
            return;
        }
        StringBox.requireRoom(chunk.count(), 0);
        ByteBuffer decoded = decode(stored, pipeline, chunk.count() * encoding.fieldBytes());
        List<byte[]> strings = encoding.decode(decoded, chunk.count(), pipeline.byteOrder());
        StringBox wanted = new StringBox(chunk, pipeline.axes().toRowMajor(chunk.extent(), strings))
                .in(chunk.intersection(target.box()));
        bytes += wanted.byteCount();
        StringBox.requireRoom(target.box().count(), bytes);
        wanted.copyTo(target);
    }

    /**
     * Strings of variable length leave the size of a chunk open, and a codec cannot tell too little room from damage. So it gets
     * more room until it has all that is allowed.
     *
     * @param size 0 if it is unknown
     */
    private static ByteBuffer decode(FileRange stored, CodecPipeline pipeline, long size) {
        StringBox.requireRoom(1, Math.max(size, stored.length()));
        boolean known = size > 0 || pipeline.codecs().isEmpty();
        long room = size > 0 ? size : known ? stored.length() : FIRST_ROOM + 8 * stored.length();
        // zstd shrinks a run of one byte by 2^15, and nothing more.
        long most = known ? room : Math.min(StringBox.MAX_BYTES, room << 12);
        for (; ; room *= 8) {
            ByteBuffer decoded = PooledBuffer.allocate((int) Math.min(room, most));
            try {
                stored.decode(pipeline.codecs(), decoded);
                return decoded.flip();
            } catch (DamagedDataException e) {
                if (room >= most) {
                    throw e;
                }
            }
        }
    }
}
