package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.AttributeMessages;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.Superblock;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that is to be continued, whoever wrote it. It refuses what the writer could not keep consistent. */
final class ExistingFile {
    private static final int PAGED_STRATEGY = 1;

    private final ReadableFile storage;
    private final Hdf5File file;
    private final Superblock superblock;
    private NodeSizes sizes;

    /**
     * A group or a dataset, taken apart so that a changed copy can be written.
     *
     * @param attributes the attribute messages
     * @param links null for a dataset
     * @param others the messages that a copy carries over as they are
     */
    record StoredObject(List<byte[]> attributes, @Nullable GroupLinks links, List<Message> others) {}

    ExistingFile(ReadableFile storage) {
        this.storage = storage;
        file = Hdf5File.of(storage);
        superblock = file.superblock();
        if (superblock.writeFlagSet()) {
            throw new UnsupportedFeatureException("libhdf5 has the file open for writing, or was killed while it had;"
                    + " once no program is writing, run h5clear --status --increment");
        }
        if (superblock.position() != 0) {
            throw refusal("a user block");
        }
        if (superblock.addressWidth() != 8 || superblock.lengthWidth() != 8) {
            throw refusal("addresses or lengths of under 8 bytes");
        }
        if (superblock.driverAddress() != Hdf5File.UNDEFINED) {
            throw refusal("a multi-file driver");
        }
        sizes = nodeSizes(superblock.leafK(), superblock.groupK(), superblock.chunkK());
        if (superblock.extensionAddress() != Hdf5File.UNDEFINED) {
            file.header(superblock.extensionAddress()).messages().forEach(this::applySetting);
        }
    }

    void clearCaches() {
        file.clearCaches();
    }

    NodeSizes sizes() {
        return sizes;
    }

    long rootAddress() {
        return superblock.rootAddress();
    }

    /**
     * Returns where new bytes may start. After a commit of ours, which ends with the root's header, anything further is
     * a killed writer's. Behind another program's end address there may be data that a specialist could still recover.
     */
    long firstFreeAddress() {
        ByteBuffer root = storage.read(rootAddress(), Header.PREFIX_BYTES);
        boolean ours = Header.storedSize(root) == superblock.endAddress() - rootAddress();
        return ours ? superblock.endAddress() : storage.size();
    }

    StoredObject load(long address, FileSpace space) {
        ObjectHeader header = file.header(address);
        if (header.referenceCount() > 1) {
            // A changed copy would be seen under one of its names only.
            throw refusal(header.referenceCount() + " hard links to an object that must change");
        }
        List<Message> carried = new ArrayList<>();
        for (Message message : header.messages()) {
            switch (message.type()) {
                case Message.LINK_INFO,
                        Message.GROUP_INFO,
                        Message.LINK,
                        Message.SYMBOL_TABLE,
                        Message.ATTRIBUTE_INFO,
                        Message.ATTRIBUTE,
                        Message.REFERENCE_COUNT -> {}
                default -> carried.add(message);
            }
        }
        return new StoredObject(
                AttributeMessages.of(file, header), header.isGroup() ? linksOf(header, space) : null, carried);
    }

    List<Link> links(long groupAddress) {
        return file.links(file.header(groupAddress));
    }

    private GroupLinks linksOf(ObjectHeader group, FileSpace space) {
        Message tableMessage = group.find(Message.LINK_INFO) == null ? group.find(Message.SYMBOL_TABLE) : null;
        if (tableMessage != null) {
            ByteBuffer body = body(tableMessage, 16);
            SymbolTableWriter table = new SymbolTableWriter(space, sizes, body.getLong(0), body.getLong(8));
            if (table.hasSeveralLeaves()) {
                return new GroupLinks(space, sizes, table);
            }
        }
        GroupLinks links = new GroupLinks(space, sizes);
        file.links(group).forEach(links::add);
        return links;
    }

    /** Takes one message of the superblock extension. */
    private void applySetting(Message message) {
        switch (message.type()) {
            case Message.BTREE_K_VALUES -> {
                // version:u8  chunkK:u16  groupK:u16  leafK:u16
                ByteBuffer body = body(message, 7);
                sizes = nodeSizes(body.getChar(5), body.getChar(3), body.getChar(1));
            }
            case Message.FILE_SPACE_INFO -> {
                // version:u8  strategy:u8  persists:u8; in version 0, strategy 1 is the one that persists
                ByteBuffer body = body(message, 3);
                if (body.get(1) == PAGED_STRATEGY || (body.get(0) > 0 && body.get(2) != 0)) {
                    throw refusal("paged or persistent free space");
                }
            }
            case Message.SHARED_MESSAGE_TABLE -> throw refusal("a table of shared messages");
            case Message.DRIVER_INFO -> throw refusal("a multi-file driver");
            case Message.CACHE_IMAGE -> throw refusal("a metadata cache image");
            default -> {}
        }
    }

    private static NodeSizes nodeSizes(int leafK, int groupK, int chunkK) {
        if (Math.min(leafK, Math.min(groupK, chunkK)) < 1 || Math.max(leafK, Math.max(groupK, chunkK)) > 0x7FFF) {
            throw new DamagedDataException("damaged HDF5 superblock: its B-tree sizes are " + leafK + ", " + groupK
                    + " and " + chunkK + ", but must lie in 1..32767");
        }
        return new NodeSizes(2 * leafK, 2 * groupK, 2 * chunkK);
    }

    private static ByteBuffer body(Message message, int leastBytes) {
        if (message.bytes().length < leastBytes) {
            throw new DamagedDataException("damaged HDF5 header message of type " + message.type() + ": it has "
                    + message.bytes().length + " bytes, not " + leastBytes);
        }
        return ByteBuffer.wrap(message.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static UnsupportedFeatureException refusal(String feature) {
        return new UnsupportedFeatureException("an HDF5 file with " + feature
                + " cannot be continued or edited; convert the series and change the copy");
    }
}
