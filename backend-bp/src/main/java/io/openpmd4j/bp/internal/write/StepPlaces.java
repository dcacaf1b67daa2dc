package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.IndexEntry;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Finds places for rewritten steps inside {@code md.0}. Steps must lie there in their order, so an edit moves all later ones
 * to the end, and editing one iteration after another would make the file grow with the square of their number. Such a series of
 * edits therefore leaves a hole before the steps that it has yet to change. Later edits go into it, and those steps stay.
 * No byte is used twice, since a reader may still have an earlier index.
 */
final class StepPlaces {
    /** Copying less is cheap. It also keeps a hole off both ends of the file, by which readers recognize it. */
    private static final long MIN_MOVED_BYTES = 64 << 10;

    private long holeStart;
    private long holeEnd;
    private int latestFirst = -1;
    private boolean repeated;
    private boolean wantsHole;

    /** Starts a rewrite of the steps from this one on. */
    void start(int first) {
        repeated = latestFirst >= 0;
        wantsHole = repeated && first > latestFirst;
        latestFirst = first;
    }

    /** Returns whether a step would be written as it is stored. A writer's first rewrite has no use for that. */
    boolean isUnchanged(WritableFile metadata, IndexEntry stored, List<ByteBuffer> parts, long length) {
        if (!repeated || length > stored.size()) {
            return false;
        }
        ByteBuffer bytes = metadata.read(stored.position(), length);
        for (ByteBuffer part : parts) {
            if (!bytes.slice(bytes.position(), part.remaining()).equals(part)) {
                return false;
            }
            bytes.position(bytes.position() + part.remaining());
        }
        return true;
    }

    /** Writes a step into the hole and returns its position; -1 if the hole is too small, or lies before the step's predecessor. */
    long writeInHole(WritableFile metadata, long predecessor, List<ByteBuffer> parts, long length) {
        if (predecessor >= holeStart || length > holeEnd - holeStart) {
            return -1;
        }
        long position = holeStart;
        for (ByteBuffer part : parts) {
            int size = part.remaining();
            metadata.write(part, holeStart);
            holeStart += size;
        }
        return position;
    }

    /** Returns how much to skip at the end of the file, before about so many bytes of unchanged steps are moved there. */
    long holeBefore(long end, long movedBytes) {
        if (!wantsHole || Math.min(end, movedBytes) < MIN_MOVED_BYTES) {
            return 0;
        }
        wantsHole = false;
        holeStart = end;
        // In the variable encoding an edit also rewrites the next step, which must undo it.
        holeEnd = end + 2 * movedBytes;
        return holeEnd - holeStart;
    }
}
