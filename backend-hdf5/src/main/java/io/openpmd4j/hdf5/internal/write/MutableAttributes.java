package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.NameText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a {@link MutableObject}, whose header is written again at each change. Those that stay as they are move to
 * continuation blocks, which all later headers share.
 */
final class MutableAttributes {
    /** Up to this much is repeated in each header. */
    private static final int MAX_REPEATED_BYTES = 1024;

    private final Map<ByteBuffer, byte[]> messages = new LinkedHashMap<>();
    private final Set<ByteBuffer> inHeader = new LinkedHashSet<>();
    private final Set<ByteBuffer> fresh = new HashSet<>();

    /** Each is less than half as large as the one before, unless it was split. */
    private final List<Block> blocks = new ArrayList<>();

    /** The addresses of messages that are too large for a header, by their identity. */
    private final IdentityHashMap<byte[], Long> hugeAddresses = new IdentityHashMap<>();

    /** The message that points to dense storage; null if there is none, or it is out of date. */
    private byte @Nullable [] dense;

    private int hugeCount;

    private record Block(Set<ByteBuffer> names, long address, int length) {}

    /** Adds an encoded message, or replaces the one of its name. */
    void put(byte[] message) {
        ByteBuffer name = ByteBuffer.wrap(Attributes.nameOf(message));
        byte[] earlier = messages.put(name, message);
        hugeCount += isHuge(message) ? 1 : 0;
        if (earlier != null) {
            release(name, earlier);
        }
        inHeader.add(name);
        fresh.add(name);
        dense = null;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each name wraps a whole array.
    void remove(String text) {
        for (ByteBuffer name : List.copyOf(messages.keySet())) {
            if (NameText.decode(name.array()).equals(text)) {
                release(name, requireNonNull(messages.remove(name)));
                inHeader.remove(name);
                dense = null;
            }
        }
    }

    /** Gives up the place of a message. Those that shared its block return to the header. */
    private void release(ByteBuffer name, byte[] message) {
        hugeCount -= isHuge(message) ? 1 : 0;
        hugeAddresses.remove(message);
        for (int i = 0; i < blocks.size(); i++) {
            if (blocks.get(i).names().contains(name)) {
                inHeader.addAll(blocks.remove(i).names());
                break;
            }
        }
    }

    /** Adds the attributes to a header. */
    void write(Header header) {
        if (hugeCount > 0) {
            writeDense(header);
        } else if (!messages.isEmpty()) {
            settle(header.space());
            // libhdf5 counts no attributes in a header without an attribute info message, even one that points nowhere.
            header.storageInfo(Message.ATTRIBUTE_INFO, FileSpace.UNDEFINED, FileSpace.UNDEFINED);
            putAll(inHeader, header);
            for (Block block : blocks) {
                header.message(Message.CONTINUATION).u64(block.address()).u64(block.length());
                header.endMessage();
            }
        }
        fresh.clear();
    }

    private void writeDense(Header header) {
        if (dense != null) {
            header.sink().bytes(dense);
            return;
        }
        int start = header.sink().size();
        DenseAttributes.put(messages.values(), hugeAddresses, header);
        dense = Arrays.copyOfRange(header.sink().toArray(), start, header.sink().size());
    }

    /** Moves what has not changed since the last header to a block, together with the blocks that are not much larger. */
    private void settle(FileSpace space) {
        long bytes = 0;
        for (ByteBuffer name : inHeader) {
            bytes += fresh.contains(name) ? 0 : requireNonNull(messages.get(name)).length;
        }
        if (bytes <= MAX_REPEATED_BYTES) {
            return;
        }
        Set<ByteBuffer> names = new LinkedHashSet<>(inHeader);
        names.removeAll(fresh);
        inHeader.retainAll(fresh);
        while (!blocks.isEmpty() && blocks.get(blocks.size() - 1).length() <= 2 * bytes) {
            Block joined = blocks.remove(blocks.size() - 1);
            names.addAll(joined.names());
            bytes += joined.length();
        }
        Header block = new Header(space);
        block.sink().text("OCHK");
        putAll(names, block);
        int length = Lookup3.append(block.sink()).size();
        blocks.add(new Block(names, space.append(block.sink()), length));
    }

    private void putAll(Set<ByteBuffer> names, Header header) {
        for (ByteBuffer name : names) {
            header.message(Message.ATTRIBUTE).bytes(requireNonNull(messages.get(name)));
            header.endMessage();
        }
    }

    private static boolean isHuge(byte[] message) {
        return message.length > Header.MAX_MESSAGE_BYTES;
    }
}
