package io.openpmd4j.json.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads a whole file as UTF-8. */
final class TextFiles {
    private static final byte[] UTF_8_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final int HEAD_BYTES = 16 << 10;

    private TextFiles() {}

    /** Returns the content as well-formed UTF-8 with no byte-order mark; a file with the mark of UTF-16 is recoded. */
    static byte[] read(ReadableStorage storage, Path path) {
        byte[] bytes;
        try (ReadableFile file = storage.openToRead(path)) {
            long size = file.size();
            if (size > SizeBudget.LIMIT) {
                throw SizeBudget.exceeded("a file of " + size + " bytes");
            }
            bytes = new byte[(int) size];
            file.read(ByteBuffer.wrap(bytes), 0);
        }
        if (hasUtf16Mark(bytes)) {
            try {
                return StandardCharsets.UTF_16
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString()
                        .getBytes(UTF_8);
            } catch (CharacterCodingException e) {
                throw new DamagedDataException("has the byte-order mark of UTF-16, but is not UTF-16 text", e);
            }
        }
        if (!Utf8.isWellFormed(bytes)) {
            throw new DamagedDataException("is not UTF-8 text");
        }
        int mark = UTF_8_MARK.length;
        boolean marked = bytes.length >= mark && Arrays.equals(bytes, 0, mark, UTF_8_MARK, 0, mark);
        return marked ? Arrays.copyOfRange(bytes, mark, bytes.length) : bytes;
    }

    /** Returns the start of a file without leading white space, or nothing if it is no text file. */
    static String head(ReadableStorage storage, Path path) {
        if (storage.kind(path) != Kind.FILE) {
            return "";
        }
        try (ReadableFile file = storage.openToRead(path)) {
            byte[] bytes = new byte[HEAD_BYTES];
            int length = file.readSome(ByteBuffer.wrap(bytes), 0);
            String head = new String(bytes, 0, length, hasUtf16Mark(bytes) ? StandardCharsets.UTF_16 : UTF_8);
            return head.indexOf(0) >= 0 ? "" : head.replace("\uFEFF", "").stripLeading();
        }
    }

    private static boolean hasUtf16Mark(byte[] bytes) {
        char first = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        return first == 0xfeff || first == 0xfffe;
    }
}
