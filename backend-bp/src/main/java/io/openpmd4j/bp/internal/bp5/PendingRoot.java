package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A file of this library's own, beside {@code md.idx}, with changes to the root that no step carries yet. A step of
 * their own would look like another iteration to openPMD-api.
 *
 * <pre>stepCount:u64  a 'w' and an 's' record  the step as in md.0</pre>
 *
 * It counts only while the index has that many steps.
 */
public final class PendingRoot {
    public static final String FILE = "openpmd4j.root";

    private PendingRoot() {}

    static Optional<Bytes> load(ReadableStorage storage, Path directory) {
        Path path = directory.resolve(FILE);
        if (storage.fileStatus(path).kind() == Kind.ABSENT) {
            return Optional.empty();
        }
        try (ReadableFile file = storage.openToRead(path)) {
            return Optional.of(Bytes.read(file, 0, file.size()));
        } catch (StorageException e) {
            // The writer deletes it once a step carries it.
            if (storage.kind(path) == Kind.ABSENT) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static Optional<Bp5Step> parse(Bytes file, int stepCount, FfsFormatReader formats) {
        if (file.u64(0) != stepCount) {
            return Optional.empty();
        }
        Bytes map = file.slice(8 + IndexEntry.RECORD_HEADER, file.u64(9));
        Bytes rest = file.from(8L + IndexEntry.RECORD_HEADER + map.length());
        Bytes entry = rest.slice(IndexEntry.RECORD_HEADER, rest.u64(1));
        List<Placement> writers =
                IndexEntry.read(entry, IndexEntry.readWriterMap(map)).writers();
        Bytes records = rest.from(IndexEntry.RECORD_HEADER + entry.length());
        return Optional.of(new Bp5Step(records, writers, formats, false, AttributeNames.RECENT));
    }

    public static ByteSink encode(int stepCount, List<Placement> writers, ByteSink step) {
        ByteSink out = new ByteSink(128 + step.size()).u64(stepCount);
        new IndexEntry(0, step.size(), writers).write(out, new int[0]);
        return out.bytes(step.view());
    }
}
