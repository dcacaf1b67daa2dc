package io.openpmd4j.internal.parts;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.Set;

/** A series as one of its several writers sees it: an iteration that is written here is a part of the stored one. */
public abstract class PartBackend implements Backend {
    public final Location location;
    public final FormatContext context;
    private final SeriesInfo info;
    private final Limits limits;

    /** What the writer that holds the lock has found or decided, and has told the others. */
    public record SeriesInfo(Encoding encoding, String iterationFormat, IndexSet iterations, Set<String> keptPaths) {
        public static SeriesInfo of(Backend backend) {
            return new SeriesInfo(
                    backend.encoding(), backend.iterationFormat(), backend.iterations(), backend.keptPaths());
        }
    }

    /** Does nothing: all writers share one lock, which its holder releases when its backend is closed. */
    private static final class SharedLock implements WritableStorage.Lock {

        @Override
        public void close() {}
    }

    public PartBackend(Location location, FormatContext context, SeriesInfo info, Limits limits) {
        this.location = location;
        this.context = context;
        this.info = info;
        this.limits = limits;
    }

    public final OpenSeries toOpenSeries(MeteredStorage storage, ProblemLog problems, boolean continued) {
        return new OpenSeries(this, storage, problems, new SharedLock(), continued);
    }

    @Override
    public final boolean writesParts() {
        return true;
    }

    @Override
    public final String name() {
        return location.format().name();
    }

    @Override
    public final Path path() {
        return location.path();
    }

    @Override
    public final Encoding encoding() {
        return info.encoding();
    }

    @Override
    public final String iterationFormat() {
        return info.iterationFormat();
    }

    @Override
    public final IndexSet iterations() {
        return info.iterations();
    }

    @Override
    public final Set<String> keptPaths() {
        return info.keptPaths();
    }

    @Override
    public final Limits limits() {
        return limits;
    }

    @Override
    public final boolean refresh() {
        return true;
    }
}
