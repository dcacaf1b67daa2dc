package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;

/** Reads stored structures that start with a four-letter signature. */
final class Signatures {
    private Signatures() {}

    static ByteBuffer read(ReadableFile file, long address, int length, String signature) {
        ByteBuffer bytes = file.read(address, length);
        for (int i = 0; i < signature.length(); i++) {
            if (bytes.get(i) != signature.charAt(i)) {
                throw new DamagedDataException("expected the signature " + signature + " at byte " + address
                        + ", but found 0x" + Integer.toHexString(Integer.reverseBytes(bytes.getInt(0))));
            }
        }
        return bytes;
    }
}
