package io.openpmd4j.bp.internal.bp5;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.ReadAhead;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The steps of a BP5 directory. Of each, only the place of its index record is kept. */
public final class Bp5Steps implements Steps {

    /** Above this size, a step is asked for its own length: its entry may also cover steps that were removed. */
    private static final long LARGE_STEP = 64 << 10;

    private final FormatContext context;
    private final Path directory;
    private final long indexKey;
    /** The header of the index when it was opened, if it had one. */
    private final @Nullable IndexHeader found;

    private final ReadAhead metadata;
    private final FfsFormatReader formats;
    private final NavigableMap<Integer, int[]> writerMaps = new TreeMap<>();
    private final ReadAhead index;
    private IndexHeader header = IndexHeader.NEW_BP5;
    private long[] records = new long[16];
    private int count;
    private long indexEnd = IndexHeader.SIZE;
    private long metadataEnd;
    private byte[] lastRecord = {};
    private Optional<Bytes> pendingRoot = Optional.empty();
    private Tail tail = Tail.CLEAN;
    private boolean started;
    private final Path indexPath;

    /** In a file of one iteration, the only step is scanned, checked and shown in a row. */
    private final LruCache<Integer, Bp5Step> recent = new LruCache<>(0);

    /** What follows the last step. */
    public enum Tail {
        /** Nothing, or what an unfinished writer has not published. */
        CLEAN,
        /** The remains of steps that were published; a file is truncated. */
        LOST,
        /** An invalid record, behind which whole steps may lie. */
        INVALID
    }

    /** Takes over the open index; {@link #refresh} then reads it. */
    public Bp5Steps(
            FormatContext context,
            Path directory,
            long indexKey,
            @Nullable IndexHeader found,
            ReadableFile indexFile,
            ReadableFile metadataFile,
            ReadableFile formatFile) {
        this.context = context;
        this.directory = directory;
        this.indexKey = indexKey;
        this.found = found;
        index = new ReadAhead(indexFile);
        indexPath = indexFile.path();
        metadata = new ReadAhead(metadataFile);
        formats = new FfsFormatReader(formatFile);
    }

    @Override
    public boolean refresh() {
        IndexHeader now = started ? null : found;
        // In this order, whatever is read finds what it points to, however far the writer gets meanwhile. One that has
        // finished has left no pending root.
        pendingRoot =
                now != null && !now.unfinished() ? Optional.empty() : PendingRoot.load(context.storage(), directory);
        if (started && isSuperseded()) {
            return false;
        }
        started = true;
        recent.clear();
        if (now == null) {
            index.refresh();
            if (index.size() < IndexHeader.SIZE) {
                return awaitHeader();
            }
            now = new IndexHeader(index.read(0, IndexHeader.SIZE));
        }
        header = now;
        header.require(5);
        // The flag is cleared after the last step is written, so the size must be the later of the two.
        index.refresh();
        if (count > 0
                && !(index.holds(records[count - 1], lastRecord.length)
                        && Arrays.equals(
                                index.read(records[count - 1], lastRecord.length)
                                        .toArray(),
                                lastRecord))) {
            return false;
        }
        int known = count;
        tail = Tail.CLEAN;
        boolean torn = readRecords();
        metadata.refresh();
        formats.refresh();
        dropStepsWithoutMetadata(known);
        if (tail == Tail.CLEAN && (torn || metadata.size() > metadataEnd) && !header.unfinished() && isAtRest()) {
            tail = Tail.LOST;
            report("step " + count + " and any later ones are lost: md.idx is truncated after " + index.size()
                    + " bytes");
        }
        return true;
    }

    @Override
    public boolean isSuperseded() {
        FileStatus status = context.storage().status(indexPath);
        if (status.kind() == FileStatus.Kind.ABSENT || status.key() != indexKey) {
            return true;
        }
        // A file that is not held open may pass its key on. A new index that concerns known steps has another last
        // record.
        return !context.storage().renamesOpenFiles() && count > 0 && !index.stillHas(records[count - 1], lastRecord);
    }

    /** ADIOS2 leaves the index empty until its first step ends. */
    private boolean awaitHeader() {
        metadata.refresh();
        if (index.size() > 0) {
            throw new DamagedDataException(
                    "md.idx is truncated: it has " + index.size() + " bytes, less than its header; no step is whole");
        }
        header = new IndexHeader(new Bytes(header.with(false, true)));
        return count == 0;
    }

    /** Whether no writer has begun since the header was read. */
    private boolean isAtRest() {
        try (ReadableFile now = context.storage().openToRead(directory.resolve(IndexHeader.FILE))) {
            return !new IndexHeader(Bytes.read(now, 0, IndexHeader.SIZE)).unfinished() && now.size() == index.size();
        }
    }

    /** Returns whether the index ends inside a record. */
    private boolean readRecords() {
        writerMaps.tailMap(count, true).clear();
        int writers = count == 0 ? 0 : writerMap(count - 1).length;
        for (long at = indexEnd; at < index.size(); ) {
            if (!index.holds(at, IndexEntry.RECORD_HEADER + IndexEntry.FIXED_BYTES)) {
                return true;
            }
            Bytes head = index.read(at, IndexEntry.RECORD_HEADER + IndexEntry.FIXED_BYTES);
            int kind = head.u8(0);
            long length = head.u64(1);
            if (kind == 0 && length == 0 && header.unfinished()) {
                return true;
            }
            if ((kind != IndexEntry.STEP && kind != IndexEntry.WRITER_MAP)
                    || !IndexEntry.isConsistent(kind, length, head.from(IndexEntry.RECORD_HEADER), writers)) {
                tail = Tail.INVALID;
                report("step " + count + " and any later ones are lost: md.idx has an invalid record at byte " + at);
                return false;
            }
            if (!index.holds(at + IndexEntry.RECORD_HEADER, length)) {
                return true;
            }
            if (kind == IndexEntry.WRITER_MAP) {
                int[] map = IndexEntry.readWriterMap(index.read(at + IndexEntry.RECORD_HEADER, length));
                if (count == 0 || writerMaps.containsKey(count) || !Arrays.equals(map, writerMap(count))) {
                    writerMaps.put(count, map);
                }
                writers = map.length;
            } else {
                records = count == records.length ? Arrays.copyOf(records, count + count / 2) : records;
                records[count++] = at;
            }
            at += IndexEntry.RECORD_HEADER + length;
        }
        return false;
    }

    /** They are looked at again by the next refresh: a network file system may show the index first. */
    private void dropStepsWithoutMetadata(int known) {
        int listed = count;
        for (; count > known; count--) {
            IndexEntry last = entry(count - 1);
            if (metadata.holds(last.position(), last.size())) {
                lastRecord = recordOf(count - 1).toArray();
                indexEnd = records[count - 1] + lastRecord.length;
                metadataEnd = last.position() + last.size();
                break;
            }
        }
        for (int lost = count; lost < listed; lost++) {
            tail = tail == Tail.CLEAN ? Tail.LOST : tail;
            report("step " + lost + " is lost: md.0 is truncated after " + metadata.size() + " bytes");
        }
    }

    private void report(String message) {
        context.problems().accept(Problem.error(directory.toString(), message));
    }

    private int[] writerMap(int step) {
        return requireNonNull(writerMaps.floorEntry(step)).getValue();
    }

    private Bytes recordOf(int step) {
        long length = index.read(records[step], IndexEntry.RECORD_HEADER).u64(1);
        return index.read(records[step], IndexEntry.RECORD_HEADER + length);
    }

    public IndexEntry entry(int step) {
        return IndexEntry.read(recordOf(step).from(IndexEntry.RECORD_HEADER), writerMap(step));
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public Bp5Step step(int number) {
        Bp5Step step = recent.get(number);
        if (step != null) {
            return step;
        }
        IndexEntry entry = entry(number);
        long size = entry.size() > LARGE_STEP
                ? Math.min(entry.size(), 8 + metadata.read(entry.position(), 8).u64(0))
                : entry.size();
        boolean keep = count == 1 && size <= LARGE_STEP;
        AttributeNames names = keep ? AttributeNames.ofOneRecord() : AttributeNames.RECENT;
        step = new Bp5Step(
                metadata.read(entry.position(), size), entry.writers(), formats, header.columnMajor(), names);
        if (keep) {
            recent.put(number, step, 6 * size);
        }
        return step;
    }

    @Override
    public Optional<Step> pendingRoot() {
        return pendingRoot.isEmpty() ? Optional.empty() : pendingStep().map(step -> step);
    }

    public Optional<Bp5Step> pendingStep() {
        return pendingRoot.isEmpty() ? Optional.empty() : PendingRoot.parse(pendingRoot.get(), count, formats);
    }

    @Override
    public boolean writerActive() {
        return header.active();
    }

    @Override
    public Path subfile(int number) {
        return BpFiles.data(directory, number);
    }

    @Override
    public int writerVersion() {
        return IndexHeader.writerVersion(header().bytes(), 32);
    }

    public IndexHeader header() {
        return header;
    }

    public Tail tail() {
        return tail;
    }

    /** Where the last whole step ends in the index. */
    public long indexEnd() {
        return indexEnd;
    }

    public long indexLength() {
        return index.size();
    }

    public int highestSubfile() {
        int highest = 0;
        for (int[] map : writerMaps.values()) {
            highest = Math.max(highest, Arrays.stream(map).max().orElse(0));
        }
        return highest;
    }

    @Override
    public long metadataEnd() {
        return metadataEnd;
    }

    @Override
    public long sample(long end) {
        return metadata.sample(end);
    }

    @Override
    public long sampleAsRead(long end) {
        return metadata.sampleAsRead(end);
    }

    public long formatsEnd() {
        return formats.wholeLength();
    }

    @Override
    public void close() {
        recent.clear();
        try (metadata;
                formats) {
            index.close();
        }
    }
}
