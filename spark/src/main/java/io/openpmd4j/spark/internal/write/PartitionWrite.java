package io.openpmd4j.spark.internal.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.openpmd4j.Part;
import io.openpmd4j.PartToken;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A task's attempt at one partition, which becomes a part of each iteration that it has rows of.
 *
 * @param targets by the iterations' indices. Rows of others are left to another job
 */
record PartitionWrite(Layout layout, Map<Long, Target> targets)
        implements Function2<Integer, Iterator<InternalRow>, List<PartitionWrite.Done>> {
    private static final int BUFFER_ROWS = 1 << 18;

    /**
     * An iteration that is being written.
     *
     * @param parts by the partitions' numbers
     */
    record Target(PartToken token, Options options, Content content, Map<Integer, Share> parts)
            implements Serializable {}

    /** A part's number, and the rows that the survey has found for it; -1 if there was none. */
    record Share(int part, long rows) implements Serializable {}

    /** What a task has written of an iteration, with the paths of the meshes or species by their names. */
    record Done(long iteration, Tally tally, Map<String, String> paths) implements Serializable {}

    static MisuseException changed() {
        return new MisuseException(
                "the DataFrame gave other rows when it was computed again; call localCheckpoint before writing it");
    }

    @Override
    public List<Done> call(Integer partition, Iterator<InternalRow> rows) throws IOException {
        Map<Long, Target> own =
                Maps.filterValues(targets, target -> target.parts().containsKey(partition));
        int bufferRows = BUFFER_ROWS / Math.max(4, own.size());
        Map<Long, Attempt> attempts = new HashMap<>();
        List<Done> done = new ArrayList<>();
        try (Closer closer = Closer.create()) {
            own.forEach((index, target) -> attempts.put(
                    index,
                    closer.register(
                            new Attempt(target, requireNonNull(target.parts().get(partition))))));
            Attempt attempt = null;
            long current = 0;
            while (rows.hasNext()) {
                InternalRow row = rows.next();
                long index = layout.iterationOf(row);
                if (attempt == null || index != current) {
                    current = index;
                    attempt = attempts.get(index);
                }
                if (attempt != null) {
                    attempt.write(row, bufferRows);
                } else if (targets.containsKey(index)) {
                    throw changed();
                }
            }
            attempts.forEach((index, each) -> done.add(each.finish(index)));
        }
        return done;
    }

    /** Holds its part only from the first row to the last, since rows mostly come iteration by iteration. */
    private final class Attempt implements Closeable {
        private final Target target;
        private final Share share;
        private final Tally tally = new Tally(layout);
        private Map<String, String> paths = Map.of();
        private @Nullable Part part;
        private Content.@Nullable Writer writer;

        Attempt(Target target, Share share) {
            this.target = target;
            this.share = share;
        }

        void write(InternalRow row, int bufferRows) {
            if (tally.rows == share.rows()) {
                throw changed();
            }
            if (writer == null) {
                int rows = share.rows() < 0 ? bufferRows : (int) Math.min(bufferRows, share.rows());
                writer = target.content().writerTo(open().iteration(), rows);
            }
            writer.write(row, tally.add(row).name);
            if (tally.rows == share.rows()) {
                commit();
            }
        }

        Done finish(long index) {
            if (share.rows() < 0) {
                commit();
            } else if (tally.rows != share.rows()) {
                throw changed();
            }
            return new Done(index, tally, paths);
        }

        @Override
        public void close() {
            try (Part left = part) {
                if (left != null) {
                    left.iteration().discard();
                }
            }
        }

        private Part open() {
            if (part == null) {
                part = target.token().createPart(share.part(), target.options());
            }
            return part;
        }

        private void commit() {
            Part whole = open();
            paths = writer == null ? Map.of() : writer.finish();
            whole.iteration().commit();
            part = null;
            writer = null;
            whole.close();
        }
    }
}
