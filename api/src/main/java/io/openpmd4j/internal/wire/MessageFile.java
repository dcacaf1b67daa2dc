package io.openpmd4j.internal.wire;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32;

/**
 * Files that carry messages between processes, and appear whole or not at all. One file holds a message for everyone, or
 * one for each reader, who then reads only its own.
 *
 * <pre>version:u32  count:u32  count * (position:u64 length:u32 crc32:u32)  the messages</pre>
 */
public final class MessageFile {
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 8;
    private static final int ENTRY_BYTES = 16;

    private MessageFile() {}

    /** Returns a name that no other process picks. */
    public static String uniqueName() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** Creates or replaces {@code target}, by way of {@code draft}, which only this process uses. */
    public static void post(WritableStorage storage, Path draft, Path target, List<byte[]> messages) {
        ByteBuffer table = ByteBuffer.allocate(HEADER_BYTES + ENTRY_BYTES * messages.size())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(VERSION)
                .putInt(messages.size());
        try (WritableFile file = storage.create(draft)) {
            long position = table.capacity();
            for (byte[] message : messages) {
                table.putLong(position).putInt(message.length).putInt(checksum(message));
                file.write(ByteBuffer.wrap(message), position);
                position += message.length;
            }
            file.write(table.flip(), 0);
        }
        storage.rename(draft, target);
    }

    public static byte[] read(WritableStorage storage, Path path, int reader) {
        try (ReadableFile file = storage.openToRead(path)) {
            ByteBuffer start = file.read(0, HEADER_BYTES + ENTRY_BYTES);
            if (start.getInt() != VERSION) {
                throw new UnsupportedFeatureException("it comes from another version of this library")
                        .at(path.toString());
            }
            ByteBuffer entry =
                    start.getInt() == 1 ? start : file.read(HEADER_BYTES + (long) ENTRY_BYTES * reader, ENTRY_BYTES);
            byte[] message = file.read(entry.getLong(), entry.getInt()).array();
            if (entry.getInt() != checksum(message)) {
                throw new DamagedDataException("it does not match its checksum").at(path.toString());
            }
            return message;
        }
    }

    private static int checksum(byte[] message) {
        CRC32 crc = new CRC32();
        crc.update(message);
        return (int) crc.getValue();
    }
}
