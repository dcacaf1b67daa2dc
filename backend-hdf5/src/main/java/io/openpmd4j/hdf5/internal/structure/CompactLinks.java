package io.openpmd4j.hdf5.internal.structure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links that are messages of the group's own header. Some writers put thousands there, hence the map. */
final class CompactLinks implements Links {
    /** Most groups have fewer, and comparing those is faster than hashing them. */
    private static final int MAX_SCANNED = 16;

    private final List<Link> links = new ArrayList<>();
    private final Map<ByteBuffer, Link> byName = new HashMap<>();

    CompactLinks(Hdf5File file, ObjectHeader group) {
        for (Message message : group.messages()) {
            if (message.type() == Message.LINK) {
                links.add(Link.parse(file.cursor(message.bytes(), "link")));
            }
        }
        for (int i = MAX_SCANNED; i < links.size(); i++) {
            byName.putIfAbsent(ByteBuffer.wrap(links.get(i).nameBytes()), links.get(i));
        }
    }

    @Override
    public List<Link> list() {
        return links;
    }

    @Override
    public @Nullable Link find(byte[] name) {
        for (int i = 0; i < Math.min(MAX_SCANNED, links.size()); i++) {
            if (Arrays.equals(links.get(i).nameBytes(), name)) {
                return links.get(i);
            }
        }
        return byName.get(ByteBuffer.wrap(name));
    }
}
