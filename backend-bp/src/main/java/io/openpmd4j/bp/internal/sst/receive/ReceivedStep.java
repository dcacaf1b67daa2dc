package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.read.StreamTrees;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A step of a stream, shown by the reader of BP files: as a container of one step, whose subfiles are the buffers of the
 * writer's ranks.
 */
public final class ReceivedStep implements StreamFormat.Step {
    /** A round trip between two processes takes about as long as sending this many bytes. */
    private static final int REQUEST_COST = 16 << 10;

    private final Origin origin;
    private final DecodedStep step;
    private final @Nullable Bytes preloaded;
    private final StreamTrees.Shown shown;
    private final AtomicBoolean released = new AtomicBoolean();
    private volatile @Nullable OpenPmdException loss;

    /** What a step needs of the other side. */
    public interface Writer {
        void fetch(int rank, long step, List<Request> requests);

        void release(long step);

        /** See {@link Steps#writerVersion}. */
        int version();
    }

    /**
     * What the steps of a stream have in common.
     *
     * @param receivedBytes is told the bytes of values that loads take
     */
    public record Origin(
            FormatContext context, Path path, Writer writer, LongConsumer receivedBytes, StreamTrees trees) {}

    /** @param preloaded all values of a writer with one rank, if they have come with the step */
    public ReceivedStep(Origin origin, DecodedStep step, @Nullable Bytes preloaded) {
        this.origin = origin;
        this.step = step;
        this.preloaded = preloaded;
        shown = origin.trees.show(origin.context.through(new Ranks()), origin.path, new OneStep(), step.all());
    }

    @Override
    public long number() {
        return step.number();
    }

    @Override
    public StoredGroup root() {
        return shown.root();
    }

    @Override
    public boolean losesTextLists() {
        return step.losesTextLists();
    }

    @Override
    public void refresh() {
        // A step never changes.
    }

    @Override
    public void requireComplete() {
        OpenPmdException cause = loss;
        if (cause != null) {
            throw cause.at(cause.place());
        }
    }

    @Override
    public void release() {
        if (!released.getAndSet(true)) {
            origin.writer.release(step.number());
        }
    }

    @Override
    public void close() {
        shown.catalog().close();
    }

    private final class OneStep implements Steps {
        @Override
        public int count() {
            return 1;
        }

        @Override
        public Step step(int number) {
            return step;
        }

        @Override
        public boolean refresh() {
            return true;
        }

        @Override
        public boolean writerActive() {
            return true;
        }

        @Override
        public int writerVersion() {
            return origin.writer.version();
        }

        @Override
        public Path subfile(int number) {
            return origin.path.resolve(Integer.toString(number));
        }

        @Override
        public void close() {
            release();
        }
    }

    private final class Ranks implements ReadableStorage {
        @Override
        public FileStatus status(Path subfile) {
            return new FileStatus(FileStatus.Kind.FILE, 0, 0, 0);
        }

        @Override
        public ReadableFile openToRead(Path subfile) {
            return new RankValues(Integer.parseInt(String.valueOf(subfile.getFileName())));
        }
    }

    private final class RankValues implements ReadableFile, ReadableFile.Pipeline {
        private final int rank;

        RankValues(int rank) {
            this.rank = rank;
        }

        @Override
        public Path path() {
            return origin.path;
        }

        /** Only the writer knows it. */
        @Override
        public long size() {
            return Long.MAX_VALUE;
        }

        @Override
        public int requestCost() {
            return REQUEST_COST;
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            int count = into.remaining();
            if (preloaded != null) {
                requireHeld();
                into.put(preloaded.slice(position, count).buffer());
                origin.receivedBytes.accept(count);
            } else if (count > 0) {
                fetch(List.of(Request.toFill(into, position)));
            }
            return count;
        }

        @Override
        public @Nullable Pipeline pipeline() {
            return preloaded == null ? this : null;
        }

        @Override
        public void read(List<ByteRange> ranges, ObjIntConsumer<ByteBuffer> reader) {
            fetch(Request.toShow(ranges, reader));
        }

        private void fetch(List<Request> requests) {
            requireHeld();
            try {
                origin.writer.fetch(rank, step.number(), requests);
            } catch (OpenPmdException e) {
                loss = e;
                throw e;
            }
            for (Request request : requests) {
                origin.receivedBytes.accept(request.length());
            }
        }

        private void requireHeld() {
            if (released.get()) {
                throw new MisuseException("the iteration was released when the follower moved on");
            }
        }

        @Override
        public void close() {
            // The connections outlive the step.
        }
    }
}
