package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file that has a stream's name, for as long as its writer runs.
 *
 * <pre>
 * #ADIOS2-SST v0
 * 0x&lt;the stream's ID in hex&gt;:&lt;a {@link Contact}&gt;
 * </pre>
 */
public record ContactFile(long streamId, Contact writer) {
    private static final String TITLE = "#ADIOS2-SST v0";
    private static final int MAX_BYTES = 4096;
    private static final Pattern CONTENT =
            Pattern.compile(TITLE + "\\s+(?:0x)?(\\p{XDigit}{1,16}):(\\S+)\\s*", Pattern.CASE_INSENSITIVE);

    public static String textOf(long streamId, InetSocketAddress address) {
        return TITLE + "\n0x" + Long.toHexString(streamId) + ":" + Contact.encode(address);
    }

    public static ContactFile parse(String text) {
        Matcher parts = CONTENT.matcher(text);
        if (!parts.matches()) {
            throw new DamagedDataException("it is not the contact file of a stream, which has the line " + TITLE
                    + " and then the writer's address");
        }
        return new ContactFile(Long.parseUnsignedLong(parts.group(1), 16), Contact.parse(parts.group(2)));
    }

    /** Returns the start of a file's text; null if there is no such file. */
    public static @Nullable String textAt(ReadableStorage storage, Path path) {
        FileStatus.Kind kind = storage.kind(path);
        if (kind != FileStatus.Kind.FILE) {
            return kind == FileStatus.Kind.ABSENT ? null : "";
        }
        try (ReadableFile file = storage.openToRead(path)) {
            ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES);
            return new String(bytes.array(), 0, file.readSome(bytes, 0), StandardCharsets.UTF_8);
        } catch (StorageException e) {
            if (storage.kind(path) == FileStatus.Kind.ABSENT) {
                return null;
            }
            throw e;
        }
    }

    public static boolean isAt(ReadableStorage storage, Path path) {
        String text = textAt(storage, path);
        return text != null && text.startsWith(TITLE);
    }
}
