package io.openpmd4j.bp.internal.bp4;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The steps of a BP3 file, which has one index for all of them and is therefore parsed at once. It ends with:
 *
 * <pre>
 * text:u8[24]  adiosVersion:u8[3]  0:u8  processGroups, variables, attributes:u64, the positions of the indices
 * bigEndian:u8  0:u8  3:u8 if the data is in subfiles  3:u8
 * </pre>
 */
public final class Bp3Steps implements Steps {
    private static final int FOOTER = 56;

    private final Path path;
    private final boolean subfiles;
    private final int writerVersion;
    private final List<Bp4Step> steps;

    public Bp3Steps(ReadableStorage storage, Path path) {
        this.path = path;
        try (ReadableFile file = storage.openToRead(path)) {
            if (!hasFooter(file)) {
                throw new DamagedDataException(
                        "it is neither a BP directory nor a file with the footer of BP3; it may be truncated");
            }
            Bytes footer = Bytes.read(file, file.size() - FOOTER, FOOTER);
            if (footer.u8(52) != 0) {
                throw new UnsupportedFeatureException("big-endian BP files are not supported");
            }
            subfiles = footer.u8(54) != 0;
            writerVersion = IndexHeader.writerVersion(footer, 24);
            long start = footer.u64(28);
            Bytes indices = Bytes.read(file, start, file.size() - FOOTER - start);
            boolean columnMajor = Bp4Entry.isColumnMajor(indices);
            boolean frames = IndexHeader.hasOperatorFrames(footer, 24);
            Map<Long, Bp4Step> byNumber = new TreeMap<>();
            Function<Bp4Entry, Bp4Step> stepOf =
                    entry -> byNumber.computeIfAbsent(entry.step(), number -> new Bp4Step(columnMajor, frames));
            Bp4Entry.readIndex(
                    indices.from(footer.u64(36) - start),
                    false,
                    true,
                    entry -> stepOf.apply(entry).addBlock(entry));
            Bp4Entry.readIndex(
                    indices.from(footer.u64(44) - start),
                    true,
                    true,
                    entry -> stepOf.apply(entry).addAttribute(entry));
            steps = new ArrayList<>(byNumber.values());
        }
    }

    public static boolean hasFooter(ReadableFile file) {
        if (file.size() < FOOTER) {
            return false;
        }
        Bytes footer = Bytes.read(file, file.size() - FOOTER, FOOTER);
        return footer.u8(55) == 3 && footer.slice(0, 8).text().equals("ADIOS-BP");
    }

    @Override
    public int count() {
        return steps.size();
    }

    @Override
    public Step step(int number) {
        return steps.get(number);
    }

    @Override
    public boolean refresh() {
        return false;
    }

    @Override
    public int writerVersion() {
        return writerVersion;
    }

    @Override
    public boolean writerActive() {
        return false;
    }

    @Override
    public Path subfile(int number) {
        return subfiles
                ? path.resolveSibling(path.getFileName() + ".dir").resolve(path.getFileName() + "." + number)
                : path;
    }

    @Override
    public void close() {}
}
