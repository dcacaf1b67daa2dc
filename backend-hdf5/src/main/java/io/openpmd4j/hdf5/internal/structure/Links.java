package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The links of one group, in any of the three forms that HDF5 has for them. Thread-safe. */
public interface Links {
    /**
     * Finds the form from the group's header.
     *
     * <pre>
     * symbol table message: tree:address  heap:address
     * link info message:    version:u8  flags:u8  [lastCreationOrder:u64]  heap:address  nameIndex:address
     * </pre>
     */
    static Links of(Hdf5File file, ObjectHeader group) {
        Message info = group.find(Message.LINK_INFO);
        if (info != null) {
            Cursor in = file.cursor(info.bytes(), "link info");
            in.version(0, 0);
            in.skip((in.u8() & 1) != 0 ? 8 : 0);
            long heap = in.address();
            return heap == Hdf5File.UNDEFINED
                    ? new CompactLinks(file, group)
                    : new DenseLinks(file, heap, in.address());
        }
        Message table = group.find(Message.SYMBOL_TABLE);
        if (table == null) {
            throw new DamagedDataException("the HDF5 object at address " + group.address() + " is not a group");
        }
        Cursor in = file.cursor(table.bytes(), "symbol table");
        return new SymbolTable(file, in.address(), in.address());
    }

    List<Link> list();

    @Nullable
    Link find(byte[] name);

    default @Nullable Link find(String name) {
        byte[] utf8 = name.getBytes(StandardCharsets.UTF_8);
        Link link = find(utf8);
        byte[] other = link == null ? NameText.otherSpelling(name, utf8) : null;
        return other == null ? link : find(other);
    }
}
