package io.openpmd4j.internal.bulk;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a box from the uncompressed arrays of one file. Whatever lies close together in the file, be it the rows of one
 * array or many small arrays, is fetched by one mapping or one system call, and then copied to its place.
 *
 * @param mapping whether the file may be mapped
 */
public record RawReader(Workers workers, boolean mapping) {
    private static final int MAPPING_BYTES = 8 << 20;

    /** Below this, setting up a mapping costs more than the copy that it saves. */
    private static final int MIN_MAPPING_BYTES = 256 << 10;

    /** The kernel maps this much around a page that is touched, so a smaller gap is crossed for nothing. */
    private static final int MAPPED_GAP_BYTES = 16 << 10;

    /** A region of an array, and the bytes of the file from its first element to its last. */
    private record Cut(RawArray array, Box region, long start, long end) {}

    /** Cuts that one request fetches. */
    private record Span(List<Cut> cuts, long start, long end) {
        int length() {
            return (int) (end - start);
        }
    }

    /** Copies what the arrays hold of the target. They must not overlap there. */
    public void read(ReadableFile file, List<RawArray> arrays, Slab target) {
        if (arrays.size() == 1 && target.byteCount() < MIN_MAPPING_BYTES && isRunOf(arrays.get(0), target.box())) {
            gather(file, arrays.get(0), target.box(), target);
            return;
        }
        List<Cut> wanted = new ArrayList<>(arrays.size());
        long bytes = 0;
        for (RawArray array : arrays) {
            Box region = array.box().intersection(target.box());
            if (region.count() > 0) {
                Cut cut = cut(array, region, target.type());
                wanted.add(cut);
                bytes += cut.end - cut.start;
            }
        }
        if (file.isRemote()) {
            ByteRange.inWindows(
                    spans(wanted, target.type(), PooledBuffer.TRANSFER_BYTES, file.requestCost()),
                    span -> new ByteRange(file.path(), span.start, span.length()),
                    file::prefetch,
                    window -> window.forEach(span -> fetch(file, span.cuts, target)));
            return;
        }
        ReadableFile.Pipeline pipeline = file.pipeline();
        if (pipeline != null) {
            List<Span> spans = spans(wanted, target.type(), PooledBuffer.TRANSFER_BYTES, file.requestCost());
            List<ByteRange> ranges = new ArrayList<>(spans.size());
            for (Span span : spans) {
                ranges.add(new ByteRange(file.path(), span.start, span.length()));
            }
            pipeline.read(ranges, (values, number) -> scatter(spans.get(number), values, target));
            return;
        }
        int gap = Math.max(file.requestCost(), MAPPED_GAP_BYTES);
        if (wanted.size() == 1 && hasLoneRuns(wanted.get(0), target.type(), gap)) {
            Cut cut = wanted.get(0);
            long share = (cut.region.count() - 1) / workers.threads() + 1;
            List<Box> pieces = new ArrayList<>();
            cut.region
                    .split(Math.min(
                            share, PooledBuffer.TRANSFER_BYTES / target.type().size()))
                    .forEach(pieces::add);
            workers.forEachShare(pieces, bytes, piece -> gather(file, cut.array, piece, target));
            return;
        }
        if (bytes < MIN_MAPPING_BYTES) {
            fetch(file, wanted, target);
            return;
        }
        // Equal shares, so that all threads finish together.
        long shares = workers.threads() * ((bytes - 1) / ((long) MAPPING_BYTES * workers.threads()) + 1);
        int most = (int) Math.max(PooledBuffer.TRANSFER_BYTES, (bytes - 1) / shares + 1);
        List<Span> spans = spans(wanted, target.type(), most, gap);
        workers.forEachShare(spans, bytes, span -> {
            boolean mapped = mapping
                    && span.length() >= MIN_MAPPING_BYTES
                    && file.readMapped(span.start, span.length(), bytesOfSpan -> scatter(span, bytesOfSpan, target));
            if (!mapped) {
                fetch(file, span.cuts, target);
            }
        });
    }

    /** Most small loads are one run. */
    private static boolean isRunOf(RawArray array, Box box) {
        return array.order() == ByteOrder.LITTLE_ENDIAN
                && array.box().contains(box)
                && Boxes.isOneRun(box, array.box());
    }

    /** Returns whether a cut has short runs that lie far apart, as a plane across the middle axis has. */
    private static boolean hasLoneRuns(Cut cut, DataType type, int gap) {
        Runs runs = new Runs(cut.region, cut.array.box(), cut.region);
        runs.next();
        long endOfFirst = runs.first() + runs.length();
        return cut.array.order() == ByteOrder.LITTLE_ENDIAN
                && runs.length() * type.size() < MIN_MAPPING_BYTES
                && runs.next()
                && (runs.first() - endOfFirst) * type.size() > gap;
    }

    /** Reads each run by itself. Planning a span for each would take longer than its system call. */
    private static void gather(ReadableFile file, RawArray array, Box region, Slab target) {
        int size = target.type().size();
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            ByteBuffer bytes = scratch.buffer();
            for (Runs runs = new Runs(region, array.box(), region); runs.next(); ) {
                bytes.limit((int) (runs.second() + runs.length()) * size);
                file.read(bytes, array.position() + runs.first() * size);
            }
            Slab.of(target.type(), region, Slab.typed(target.type(), bytes.flip()), 0, region)
                    .copyTo(target);
        }
    }

    private static void fetch(ReadableFile file, List<Cut> cuts, Slab target) {
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            for (Span span : spans(cuts, target.type(), PooledBuffer.TRANSFER_BYTES, file.requestCost())) {
                Cut first = span.cuts.get(0);
                ByteBuffer direct =
                        span.length() == first.region.count() * target.type().size()
                                        && span.cuts.size() == 1
                                        && first.array.order() == ByteOrder.LITTLE_ENDIAN
                                ? target.directBytes(first.region)
                                : null;
                file.read(direct != null ? direct : scratch.buffer().clear().limit(span.length()), span.start);
                if (direct == null) {
                    scatter(span, scratch.buffer(), target);
                }
            }
        }
    }

    private static void scatter(Span span, ByteBuffer bytes, Slab target) {
        DataType type = target.type();
        for (Cut cut : span.cuts) {
            if (cut.array.order() == ByteOrder.BIG_ENDIAN && type.partType() == DataType.LONG_DOUBLE) {
                throw new UnsupportedFeatureException("big-endian " + type + " is not supported");
            }
            ByteBuffer own = bytes.slice((int) (cut.start - span.start), (int) (cut.end - cut.start))
                    .order(cut.array.order());
            Slab.of(type, cut.region, Slab.typed(type, own), 0, cut.array.box()).copyTo(target);
        }
    }

    /** Returns spans of at most {@code most} bytes, without a gap of over {@code gap} bytes, in the order of the file. */
    private static List<Span> spans(List<Cut> wanted, DataType type, int most, int gap) {
        List<Cut> cuts = new ArrayList<>(wanted.size());
        for (Cut cut : wanted) {
            divide(cut, type, most, gap, cuts);
        }
        if (cuts.size() > 1) {
            cuts.sort((a, b) -> Long.compare(a.start, b.start));
        }
        List<Span> spans = new ArrayList<>();
        for (int next = 0; next < cuts.size(); ) {
            int first = next;
            long start = cuts.get(first).start;
            long end = cuts.get(next++).end;
            while (next < cuts.size() && cuts.get(next).start - end <= gap && cuts.get(next).end - start <= most) {
                end = Math.max(end, cuts.get(next++).end);
            }
            spans.add(new Span(cuts.subList(first, next), start, end));
        }
        return spans;
    }

    private static void divide(Cut cut, DataType type, int most, int gap, List<Cut> cuts) {
        Box region = cut.region;
        Box array = cut.array.box();
        // The widest gaps lie between the steps along the slowest axis that has several.
        int slowest = -1;
        long stepBytes = type.size();
        long stride = type.size();
        long slowestStride = stride;
        long inner = type.size();
        for (int axis = region.rank() - 1; axis >= 0; stride *= array.extent(axis--)) {
            if (region.extent(axis) > 1) {
                slowest = axis;
                slowestStride = stride;
                stepBytes = inner;
                inner += (region.extent(axis) - 1) * stride;
            }
        }
        if (slowest < 0 || (inner <= most && slowestStride - stepBytes <= gap)) {
            cuts.add(cut);
            return;
        }
        long steps = slowestStride - stepBytes > gap ? 1 : Math.max(1, most / slowestStride);
        for (long at = region.offset(slowest); at < region.end(slowest); at += steps) {
            divide(
                    cut(cut.array, region.withRange(slowest, at, Math.min(steps, region.end(slowest) - at)), type),
                    type,
                    most,
                    gap,
                    cuts);
        }
    }

    private static Cut cut(RawArray array, Box region, DataType type) {
        long start = array.positionOf(region, type);
        return new Cut(array, region, start, start + Boxes.span(region, array.box()) * type.size());
    }
}
