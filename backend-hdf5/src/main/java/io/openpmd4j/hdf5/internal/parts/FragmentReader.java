package io.openpmd4j.hdf5.internal.parts;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.resource.HandlePool;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads fragments back, with few files open. Thread-safe. */
final class FragmentReader implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 32;

    private final FormatContext context;
    private final ReadableFile hdf5;
    private final HandlePool<String, ReadableFile> others;

    FragmentReader(FormatContext context, Path directory, ReadableFile hdf5) {
        this.context = context;
        this.hdf5 = hdf5;
        others = new HandlePool<>(
                MAX_OPEN_FILES, name -> context.storage().openToRead(directory.resolve(name)), ReadableFile::close);
    }

    /** Returns values that are read when they are copied. The codec is needed for a fragment that is encoded. */
    BoxValues valuesOf(Fragment fragment, DataType type, @Nullable Codec codec) {
        return new BoxValues() {
            @Override
            public DataType type() {
                return type;
            }

            @Override
            public Box box() {
                return fragment.box();
            }

            @Override
            public void copyTo(Slab target) {
                Box wanted = fragment.box().intersection(target.box());
                if (wanted.count() > 0 && fragment.isEncoded()) {
                    decode(fragment, requireNonNull(codec), target.part(wanted));
                } else if (wanted.count() > 0) {
                    read(fragment, target.part(wanted));
                }
            }
        };
    }

    @Override
    public void close() {
        others.close();
    }

    private void read(Fragment fragment, Slab target) {
        if (fragment.file().isEmpty()) {
            context.rawReader().read(hdf5, List.of(fragment.array()), target);
            return;
        }
        try (var lease = others.borrow(fragment.file())) {
            context.rawReader().read(lease.get(), List.of(fragment.array()), target);
        }
    }

    private void decode(Fragment fragment, Codec codec, Slab target) {
        Box chunk = fragment.array().box();
        try (PooledBuffer encoded = PooledBuffer.heap(fragment.encodedBytes());
                PooledBuffer elements = PooledBuffer.heap(ChunkCache.bytesOf(chunk, target.type()))) {
            hdf5.read(encoded.buffer(), fragment.array().position());
            codec.decode(encoded.buffer().flip(), elements.buffer());
            if (elements.buffer().hasRemaining()) {
                throw new DamagedDataException("the chunk " + chunk + " that another writer has stored is too short");
            }
            Slab.ofBytes(target.type(), chunk, elements.buffer().flip()).copyTo(target);
        }
    }
}
