package io.openpmd4j.internal.ranks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.parts.PartBackend;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens a series on one of several ranks. Rank 0 changes nothing of it until all of them are there. */
public final class Ranks {
    private final Location location;
    private final Options options;
    private final List<String> otherHosts = new ArrayList<>();
    private @Nullable FileCoordinator coordinator;

    private Ranks(Location location, Options options) {
        this.location = location;
        this.options = options;
    }

    /** As {@link OpenSeries#toWrite}, together with the other ranks. */
    public static OpenSeries toWrite(Path path, Options options, boolean append) {
        Location location = Locator.toWrite(path, options);
        try {
            // What every rank can see for itself is refused before any of them waits.
            location.format().parts();
            Locator.encodingOf(location, options);
            if (options.batch() > 1) {
                throw new MisuseException("ranks commit together, and so cannot batch; use background writing instead");
            }
            Ranks ranks = new Ranks(location, options);
            return options.rank().number() == 0 ? ranks.startAsLeader(path, append) : ranks.joinAsMember();
        } catch (OpenPmdException e) {
            throw e.at(location.path().toString());
        }
    }

    private OpenSeries startAsLeader(Path path, boolean append) {
        OpenSeries series = null;
        try {
            series = OpenSeries.toWrite(path, options, append, this::rendezvous);
            FileCoordinator joined = requireNonNull(coordinator);
            if (location.format().parts().sharesContainer()) {
                series.backend().shareContainer(joined.directory());
            }
            FormatContext context = new FormatContext(series.storage(), options, series.problems());
            LeaderBackend backend =
                    new LeaderBackend(location.through(series.storage()), context, series, joined, otherHosts);
            if (options.rankTable().isPresent()) {
                // Now, while no other rank reads the series.
                series.removeOtherRankTable(backend.hosts(options.rankTable().get()));
            }
            joined.answer(List.of(describe(series)));
            return backend.toOpenSeries(series.storage(), series.problems(), series.continued());
        } catch (RuntimeException e) {
            FileCoordinator joined = coordinator;
            if (joined == null) {
                throw e;
            }
            joined.fail(e);
            Runnable close = series != null ? series::close : () -> {};
            throw Cleanup.after(e, () -> joined.end(close));
        }
    }

    private void rendezvous(Location locked) {
        RankRendezvous rendezvous = rendezvousOn(locked.output());
        coordinator =
                new FileCoordinator(locked.output(), rendezvous.gatherRanks(), options.rank(), options.rankTimeout());
        coordinator.gather(RankRendezvous.ACTION, (host, rank) -> otherHosts.add(new String(host, UTF_8)));
        rendezvous.removeFiles();
    }

    private OpenSeries joinAsMember() {
        MeteredStorage storage = new MeteredStorage(location.storage());
        FileCoordinator joined =
                new FileCoordinator(storage, rendezvousOn(storage).answer(), options.rank(), options.rankTimeout());
        WireInput in = new WireInput(joined.ask(RankRendezvous.ACTION, ownHost().getBytes(UTF_8)));
        boolean continued = in.flag();
        Set<String> kept = Set.copyOf(in.list(in::text));
        var info = new PartBackend.SeriesInfo(Encoding.valueOf(in.text()), in.text(), new IndexSet(in.numbers()), kept);
        ProblemLog problems = new ProblemLog();
        return new MemberBackend(location.through(storage), new FormatContext(storage, options, problems), info, joined)
                .toOpenSeries(storage, problems, continued);
    }

    /** This rank cannot know yet whether rank 0 writes a table, so a missing name must not stop it. */
    private String ownHost() {
        try {
            return options.rankTable().orElseGet(Rank::hostName);
        } catch (StorageException nameless) {
            return "";
        }
    }

    private RankRendezvous rendezvousOn(WritableStorage storage) {
        return new RankRendezvous(storage, location.parts(), options.rank(), options.rankTimeout());
    }

    private static byte[] describe(OpenSeries series) {
        Backend backend = series.backend();
        WireOutput out = new WireOutput();
        return out.flag(series.continued())
                .list(backend.keptPaths(), out::text)
                .text(backend.encoding().name())
                .text(backend.iterationFormat())
                .numbers(backend.iterations().toArray())
                .toBytes();
    }
}
