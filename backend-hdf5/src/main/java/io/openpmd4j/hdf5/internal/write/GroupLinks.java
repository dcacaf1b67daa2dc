package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The links of a group: messages in its header while they are few, and a {@link SymbolTableWriter} otherwise. */
final class GroupLinks {
    /** libhdf5 searches the messages one by one. */
    private static final int MAX_IN_HEADER = 32;

    private final FileSpace space;
    private final NodeSizes sizes;
    private final List<Link> inHeader = new ArrayList<>();
    private @Nullable SymbolTableWriter table;

    GroupLinks(FileSpace space, NodeSizes sizes) {
        this.space = space;
        this.sizes = sizes;
    }

    /** Continues a stored symbol table. */
    GroupLinks(FileSpace space, NodeSizes sizes, SymbolTableWriter table) {
        this(space, sizes);
        this.table = table;
    }

    /** Adds a link whose name is new. */
    void add(Link link) {
        if (table != null) {
            table.put(link);
        } else {
            inHeader.add(link);
        }
    }

    /** Adds a link, or replaces the one of its name. */
    void put(Link link) {
        if (inHeader.size() > MAX_IN_HEADER) {
            useTable();
        }
        int position = positionOf(link.nameBytes());
        if (position < 0) {
            add(link);
        } else {
            inHeader.set(position, link);
        }
    }

    @Nullable
    Link get(byte[] name) {
        if (table != null) {
            return table.get(name);
        }
        int position = positionOf(name);
        return position < 0 ? null : inHeader.get(position);
    }

    /** Removes links by building the table anew, which also leaves their names behind. */
    void removeIf(Predicate<Link> unwanted) {
        inHeader.removeIf(unwanted);
        if (table != null) {
            SymbolTableWriter rest = new SymbolTableWriter(space, sizes);
            table.forEach(link -> {
                if (!unwanted.test(link)) {
                    rest.put(link);
                }
            });
            table = rest;
        }
    }

    /** Changes to a symbol table, unless there is a link to another file, which only a message can hold. */
    void useTable() {
        if (table != null) {
            return;
        }
        for (Link link : inHeader) {
            if (link.type() != Link.HARD && link.type() != Link.SOFT) {
                return;
            }
        }
        table = new SymbolTableWriter(space, sizes);
        if (!inHeader.isEmpty()) {
            inHeader.sort((first, second) -> Arrays.compareUnsigned(first.nameBytes(), second.nameBytes()));
            inHeader.forEach(table::put);
            inHeader.clear();
        }
    }

    /** Stores what lies outside the header, and adds the messages that make the header a group's. */
    void write(Header header, boolean willGrow) {
        if (inHeader.size() > MAX_IN_HEADER) {
            useTable();
        }
        if (table != null) {
            table.write(header, willGrow);
            return;
        }
        header.storageInfo(Message.LINK_INFO, FileSpace.UNDEFINED, FileSpace.UNDEFINED);
        header.message(Message.GROUP_INFO).u16(0);
        header.endMessage();
        for (Link link : inHeader) {
            LinkMessages.put(link, header);
        }
    }

    /** See {@link SymbolTableWriter#relink}. */
    int relink() {
        return table == null ? 0 : table.relink();
    }

    private int positionOf(byte[] name) {
        for (int position = 0; position < inHeader.size(); position++) {
            if (Arrays.equals(inHeader.get(position).nameBytes(), name)) {
                return position;
            }
        }
        return -1;
    }
}
