package io.openpmd4j.bp.internal.bp4;

import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.ReadAhead;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a BP4 directory. After its header, {@code md.idx} has for each:
 *
 * <pre>step:u64  rank:u64  processGroups, variables, attributes, end:u64, positions in md.0  time:u64  unused:u64</pre>
 */
public final class Bp4Steps implements Steps {
    private static final int RECORD = 64;

    private final FormatContext context;
    private final Path directory;
    private final ReadAhead index;
    private final ReadAhead metadata;
    private @Nullable IndexHeader header;
    private int count;
    private long metadataEnd = IndexHeader.SIZE;

    public Bp4Steps(FormatContext context, Path directory, ReadableFile indexFile, ReadableFile metadataFile) {
        this.context = context;
        this.directory = directory;
        index = new ReadAhead(indexFile);
        metadata = new ReadAhead(metadataFile);
    }

    @Override
    public boolean refresh() {
        index.refresh();
        if (index.size() == 0) {
            return count == 0;
        }
        header = new IndexHeader(index.read(0, IndexHeader.SIZE));
        header.require(4);
        index.refresh();
        metadata.refresh();
        int listed = (int) Math.min(Integer.MAX_VALUE, (index.size() - IndexHeader.SIZE) / RECORD);
        if (listed < count) {
            return false;
        }
        int whole = listed;
        while (whole > count && !metadata.holds(0, recordOf(whole - 1).u64(40))) {
            whole--;
        }
        count = whole;
        metadataEnd = count == 0 ? IndexHeader.SIZE : recordOf(count - 1).u64(40);
        for (int lost = count; lost < listed; lost++) {
            report("step " + lost + " is lost: md.0 is truncated after " + metadata.size() + " bytes");
        }
        if (count == listed && !header.active() && (index.size() > indexEnd() || metadata.size() > metadataEnd)) {
            report("step " + count + " and any later ones are lost: md.idx is truncated after " + index.size()
                    + " bytes");
        }
        return true;
    }

    private void report(String message) {
        context.problems().accept(Problem.error(directory.toString(), message));
    }

    private Bytes recordOf(int step) {
        return index.read(IndexHeader.SIZE + (long) RECORD * step, RECORD);
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public Step step(int number) {
        Bytes record = recordOf(number);
        long start = record.u64(16);
        Bytes bytes = metadata.read(start, record.u64(40) - start);
        Bp4Step step = new Bp4Step(Bp4Entry.isColumnMajor(bytes), IndexHeader.hasOperatorFrames(header().bytes(), 32));
        Bp4Entry.readIndex(bytes.from(record.u64(24) - start), false, false, step::addBlock);
        Bp4Entry.readIndex(bytes.from(record.u64(32) - start), true, false, step::addAttribute);
        return step;
    }

    @Override
    public boolean writerActive() {
        return header == null || header.active();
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
        if (header == null) {
            throw new DamagedDataException("md.idx is empty: no step was ever finished");
        }
        return header;
    }

    public long indexEnd() {
        return IndexHeader.SIZE + (long) RECORD * count;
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
    public void close() {
        try (metadata) {
            index.close();
        }
    }
}
