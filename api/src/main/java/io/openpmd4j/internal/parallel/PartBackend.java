package io.openpmd4j.internal.parallel;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Connection;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.layout.IndexSet;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.Set;

/** A series as one of its several writers sees it: an iteration that is written here is a part of the stored one. */
abstract class PartBackend implements Backend {
    final Location location;
    final FormatContext context;
    private final Outline outline;
    private final Limits limits;

    /** What the holder of the claim has found or decided, and the other writers go by. */
    record Outline(Encoding encoding, String iterationFormat, IndexSet iterations, Set<String> keptPaths) {
        static Outline of(Backend backend) {
            return new Outline(
                    backend.encoding(), backend.iterationFormat(), backend.iterations(), backend.keptPaths());
        }
    }

    /** Stands for the one claim of all writers, which its holder gives up when the backend is closed. */
    private static final class SharedClaim implements Storage.Claim {
        @Override
        public boolean enforced() {
            return true;
        }

        @Override
        public void close() {}
    }

    PartBackend(Location location, FormatContext context, Outline outline, Limits limits) {
        this.location = location;
        this.context = context;
        this.outline = outline;
        this.limits = limits;
    }

    final Connection connection(MeteredStorage storage, ProblemLog problems, boolean continued) {
        return new Connection(this, storage, problems, new SharedClaim(), continued);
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
        return outline.encoding();
    }

    @Override
    public final String iterationFormat() {
        return outline.iterationFormat();
    }

    @Override
    public final IndexSet iterations() {
        return outline.iterations();
    }

    @Override
    public final Set<String> keptPaths() {
        return outline.keptPaths();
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
