package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one Blosc 1 or Blosc 2 chunk. The Java bindings of c-blosc read no Blosc 2 and lack Arm and POWER builds.
 *
 * <pre>
 * chunk      {@link BloscHeader}  [extension]  start:i32[blocks]  block...
 * extension  filter:u8[6]  codec:u8[2]  filter parameter:u8[6]  reserved:u8  flags:u8
 * block      one stream; or, if it is split and of full size, one for each byte of an element
 * stream     size:i32  bytes     size 0: zeros; negative: a run of the byte -size; the raw size: not compressed
 * </pre>
 */
final class BloscDecoder {
    private static final int NEWEST_VERSION = 5;
    private static final int FILTER_SLOTS = 6;
    private static final int FILTER_PARAMETERS_AT = 24;
    private static final int EXTENSION_FLAGS_AT = 31;
    private static final int USES_DICTIONARY = 0x01;
    private static final int INSTRUMENTED = 0x80;
    private static final int DELTA = 3;
    private static final int TRUNCATION = 4;

    private enum Filter {
        NONE,
        BYTE_SHUFFLE,
        BIT_SHUFFLE
    }

    private final byte[] in;
    private final int start;
    private final BloscHeader header;
    private @Nullable ArrayCodec compressor;
    private boolean delta;

    private BloscDecoder(byte[] in, int start, BloscHeader header) {
        this.in = in;
        this.start = start;
        this.header = header;
    }

    /** Returns the number of bytes produced. For any input, time and memory are bounded by the length and the room. */
    static int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        BloscHeader header = BloscHeader.read(ByteBuffer.wrap(in, from, length));
        if (header.storedSize() > length) {
            throw damaged("breaks off after " + length + " of " + header.storedSize() + " bytes");
        }
        if (header.version() > NEWEST_VERSION) {
            throw unsupported("format version " + header.version());
        }
        if (header.rawSize() > room) {
            throw ArrayCodec.tooLong("Blosc", room);
        }
        new BloscDecoder(in, from, header).decodeInto(out, to);
        return header.rawSize();
    }

    private void decodeInto(byte[] out, int to) {
        int rawSize = header.rawSize();
        if (rawSize == 0) {
            return;
        }
        int special = header.isExtended() ? in[start + EXTENSION_FLAGS_AT] >> 4 & 7 : 0;
        if (special != 0) {
            byte[] element = repeatedElement(special);
            for (int i = 0; i < rawSize; i++) {
                out[to + i] = element[i % element.length];
            }
        } else if (header.has(BloscHeader.UNCOMPRESSED)) {
            int stored = header.storedSize() - header.size();
            if (stored != rawSize) {
                throw damaged("holds " + stored + " uncompressed bytes, but its header says " + rawSize);
            }
            System.arraycopy(in, start + header.size(), out, to, rawSize);
        } else {
            decodeBlocks(out, to);
        }
    }

    private byte[] repeatedElement(int special) {
        int size = header.elementBytes();
        if (special == 1) {
            return new byte[1];
        } else if (special == 2 && (size == Float.BYTES || size == Double.BYTES)) {
            ByteBuffer nan = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
            return (size == Float.BYTES ? nan.putFloat(Float.NaN) : nan.putDouble(Double.NaN)).array();
        } else if (special == 3) {
            require(header.size(), size);
            return Arrays.copyOfRange(in, start + header.size(), start + header.size() + size);
        }
        throw unsupported(special == 4 ? "uninitialized values" : "the special value " + special);
    }

    /** Returns the shuffle, and notes whether delta comes before it. */
    private Filter filter() {
        if (!header.isExtended()) {
            if (header.has(BloscHeader.DELTA)) {
                throw unsupported("the delta filter");
            }
            if (header.has(BloscHeader.BIT_SHUFFLE)) {
                return Filter.BIT_SHUFFLE;
            }
            return header.has(BloscHeader.BYTE_SHUFFLE) ? Filter.BYTE_SHUFFLE : Filter.NONE;
        }
        int flags = in[start + EXTENSION_FLAGS_AT];
        if ((flags & (USES_DICTIONARY | INSTRUMENTED)) != 0) {
            throw unsupported((flags & USES_DICTIONARY) != 0 ? "a dictionary" : "an instrumented codec");
        }
        Filter found = Filter.NONE;
        for (int slot = 0; slot < FILTER_SLOTS; slot++) {
            int id = in[start + BloscHeader.BYTES + slot] & 0xff;
            // Truncated precision needs no undoing.
            if (id == 0 || id == TRUNCATION) {
                continue;
            }
            if (id == DELTA && !delta && found == Filter.NONE) {
                delta = true;
                continue;
            }
            if (found != Filter.NONE && id <= 2) {
                throw unsupported("several shuffles");
            }
            found = switch (id) {
                case 1 -> Filter.BYTE_SHUFFLE;
                case 2 -> Filter.BIT_SHUFFLE;
                case DELTA -> throw unsupported("delta after another filter");
                default -> throw unsupported("the filter " + id);
            };
            if (in[start + FILTER_PARAMETERS_AT + slot] != 0) {
                throw unsupported("a shuffle with a parameter");
            }
        }
        return found;
    }

    private void decodeBlocks(byte[] out, int to) {
        Filter filter = filter();
        int elementBytes = header.elementBytes();
        int blockSize = Math.min(header.blockSize(), header.rawSize());
        int blocks = (header.rawSize() - 1) / blockSize + 1;
        long tableEnd = header.size() + 4L * blocks;
        if (tableEnd > header.storedSize()) {
            throw damaged("of " + header.storedSize() + " bytes is too short for " + blocks + " blocks");
        }
        // Blosc 1 wrote chunks before it had the flag, so its rule applies as well.
        boolean split = !header.has(BloscHeader.UNSPLIT)
                && (header.version() > BloscHeader.BLOSC1_VERSION || BloscHeader.canSplit(blockSize, elementBytes));
        if (split && blockSize % elementBytes != 0) {
            throw damaged("splits blocks of " + blockSize + " bytes into " + elementBytes + " unequal streams");
        }
        try (PooledBuffer scratch = PooledBuffer.heap(filter == Filter.NONE ? 0 : blockSize)) {
            byte[] shuffled = scratch.buffer().array();
            long consumed = tableEnd;
            for (int block = 0; block < blocks; block++) {
                int target = to + block * blockSize;
                int size = Math.min(blockSize, header.rawSize() - block * blockSize);
                int streams = split && size == blockSize ? elementBytes : 1;
                int at = LittleEndian.getInt(in, start + header.size() + 4 * block);
                if (at < tableEnd || at > header.storedSize()) {
                    throw damaged("of " + header.storedSize() + " bytes has a block at byte " + at);
                }
                if (filter == Filter.NONE) {
                    consumed += decodeStreams(at, streams, out, target, size);
                } else {
                    consumed += decodeStreams(at, streams, shuffled, 0, size);
                    undo(filter, shuffled, out, target, size);
                }
                if (delta) {
                    undoDelta(out, to, target, size);
                }
                if (consumed > header.storedSize()) {
                    throw damaged("has blocks that overlap");
                }
            }
        }
    }

    /** The first block is XORed with its own words before, and each other one with the first block. */
    private void undoDelta(byte[] out, int first, int block, int size) {
        int elementBytes = header.elementBytes();
        int word = elementBytes % 8 == 0 ? 8 : elementBytes == 2 || elementBytes == 4 ? elementBytes : 1;
        int lag = block == first ? word : block - first;
        for (int i = block == first ? word : 0; i < size - size % word; i++) {
            out[block + i] ^= out[block + i - lag];
        }
    }

    private void undo(Filter filter, byte[] shuffled, byte[] out, int to, int size) {
        int elementBytes = header.elementBytes();
        if (filter == Filter.BYTE_SHUFFLE) {
            ByteShuffle.unshuffle(shuffled, 0, out, to, size, elementBytes);
        } else if (header.version() <= BloscHeader.BLOSC1_VERSION && size / elementBytes % 8 != 0) {
            // Blosc 1 leaves such a block alone.
            System.arraycopy(shuffled, 0, out, to, size);
        } else {
            BitShuffle.unshuffle(shuffled, 0, out, to, size, elementBytes);
        }
    }

    /** Returns the number of bytes consumed. */
    private int decodeStreams(int blockStart, int streams, byte[] out, int to, int blockSize) {
        int size = blockSize / streams;
        int at = blockStart;
        for (int target = to; target < to + blockSize; target += size) {
            require(at, 4);
            int stored = LittleEndian.getInt(in, start + at);
            at += 4;
            if (stored > 0) {
                require(at, stored);
                decompress(start + at, stored, out, target, size);
                at += stored;
                continue;
            }
            if (header.version() <= BloscHeader.BLOSC1_VERSION || stored < -255) {
                throw damaged("has a stream of " + stored + " bytes");
            }
            if (stored < 0) {
                require(at, 1);
                if ((in[start + at++] & 1) == 0) {
                    throw unsupported("a special stream that is no run");
                }
            }
            Arrays.fill(out, target, target + size, (byte) -stored);
        }
        return at - blockStart;
    }

    private void decompress(int from, int stored, byte[] out, int to, int size) {
        if (stored == size) {
            System.arraycopy(in, from, out, to, size);
            return;
        }
        int id = header.flags() >> BloscHeader.COMPRESSOR_SHIFT;
        int produced = switch (id) {
            case BloscHeader.BLOSCLZ -> BloscLz.decode(in, from, stored, out, to, size);
            case BloscHeader.SNAPPY -> OptionalCodecs.decodeSnappy(in, from, stored, out, to, size);
            default -> compressor(id).decode(in, from, stored, out, to, size);
        };
        if (produced != size) {
            throw damaged("has a stream that decodes to " + produced + " bytes; expected " + size);
        }
    }

    private ArrayCodec compressor(int id) {
        if (compressor == null) {
            compressor = switch (id) {
                case BloscHeader.LZ4 -> OptionalCodecs.lz4(1);
                case BloscHeader.ZLIB -> new DeflateCodec(1, false);
                case BloscHeader.ZSTD -> OptionalCodecs.zstd(1);
                default -> throw unsupported("a plug-in compressor");
            };
        }
        return compressor;
    }

    private void require(int at, int count) {
        if (count > header.storedSize() - at) {
            throw damaged("of " + header.storedSize() + " bytes has a stream that needs " + count + " at byte " + at);
        }
    }

    private static DamagedDataException damaged(String what) {
        return new DamagedDataException("Blosc chunk " + what);
    }

    private static UnsupportedFeatureException unsupported(String what) {
        return new UnsupportedFeatureException("Blosc chunk uses " + what
                + "; supported are blosclz, lz4, lz4hc, snappy, zlib and zstd, with delta and byte or bit shuffle");
    }
}
