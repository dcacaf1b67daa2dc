package io.openpmd4j.hdf5.internal.structure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links that are messages of the group's own header. Some writers put thousands there, hence the map. */
final class CompactLinks implements Links {
    private final List<Link> links = new ArrayList<>();
    private final Map<ByteBuffer, Link> byName = new HashMap<>();

    CompactLinks(Hdf5File file, ObjectHeader group) {
        for (Message message : group.messages()) {
            if (message.type() == Message.LINK) {
                Link link = Link.parse(file.cursor(message.bytes(), "link"));
                links.add(link);
                byName.putIfAbsent(ByteBuffer.wrap(link.nameBytes()), link);
            }
        }
    }

    @Override
    public List<Link> list() {
        return links;
    }

    @Override
    public @Nullable Link find(byte[] name) {
        return byName.get(ByteBuffer.wrap(name));
    }
}
