package io.openpmd4j.bp.internal.model;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The 64 bytes that start {@code md.idx}.
 *
 * <pre>
 * 0   text, which ADIOS2 does not interpret; this library sets its last byte while it writes
 * 32  ADIOS2's major, minor and patch version, each as '0' + n
 * 36  1 if big-endian
 * 37  the BP version
 * BP4: 38  1 while a writer is active
 * BP5: 38  minor version, 2    39  1 while a writer is active    40  'y' if column-major    41  not 0 to flatten steps
 * </pre>
 */
public record IndexHeader(Bytes bytes) {
    public static final String FILE = "md.idx";
    public static final int SIZE = 64;
    public static final IndexHeader NEW_BP5 = newBp5();

    private static final int OWN_MARK = 31;
    private static final int BP5_MINOR = 2;

    private static IndexHeader newBp5() {
        byte[] header = Arrays.copyOf("ADIOS-BP v2.9.2 Index Table".getBytes(StandardCharsets.US_ASCII), SIZE);
        System.arraycopy(new byte[] {'2', '9', '2', 0, 0, 5, BP5_MINOR, 0, 'n'}, 0, header, 32, 9);
        return new IndexHeader(new Bytes(header));
    }

    public int version() {
        return bytes.u8(37);
    }

    public void require(int version) {
        if (version() != version || bytes.u8(36) > 1) {
            throw new DamagedDataException(FILE + " does not start with the header of a BP" + version + " index");
        }
        if (bytes.u8(36) != 0) {
            throw new UnsupportedFeatureException("big-endian BP files are not supported");
        }
        if (version == 5 && bytes.u8(38) != BP5_MINOR) {
            throw new UnsupportedFeatureException(
                    "the format is BP5." + bytes.u8(38) + "; only BP5." + BP5_MINOR + " is supported");
        }
    }

    /** Whether ADIOS2's readers wait for more steps. */
    public boolean active() {
        return bytes.u8(activeFlag()) != 0;
    }

    /** Whether a writer is at work or was killed, so that what follows the last step is no sign of damage. */
    public boolean unfinished() {
        return active() || bytes.u8(OWN_MARK) == '*';
    }

    public boolean columnMajor() {
        return bytes.u8(40) == 'y';
    }

    public boolean flattensSteps() {
        return bytes.u8(41) != 0;
    }

    /** Whether the three version characters at an offset name an ADIOS2 that framed its compressed blocks. */
    public static boolean hasOperatorFrames(Bytes bytes, int at) {
        return bytes.u8(at) > '2' || (bytes.u8(at) == '2' && bytes.u8(at + 1) >= '8');
    }

    /** Returns the minor version among the three version characters at an offset; a high one after ADIOS2 2. */
    public static int writerVersion(Bytes bytes, int at) {
        return bytes.u8(at) > '2' ? Integer.MAX_VALUE : bytes.u8(at + 1) - '0';
    }

    public byte[] with(boolean writing, boolean active) {
        byte[] header = bytes.toArray();
        header[OWN_MARK] = (byte) (writing ? '*' : 0);
        header[activeFlag()] = (byte) (active ? 1 : 0);
        return header;
    }

    private int activeFlag() {
        return version() == 4 ? 38 : 39;
    }
}
