package io.openpmd4j.internal.parallel;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Connection;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.WireInput;
import io.openpmd4j.internal.format.WireOutput;
import io.openpmd4j.internal.layout.IndexSet;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.storage.Cleanup;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens a series on one of several ranks. Rank 0 changes nothing of it until all of them are there. */
public final class Ranks {
    private final Location location;
    private final Options options;
    private @Nullable Rounds rounds;

    private Ranks(Location location, Options options) {
        this.location = location;
        this.options = options;
    }

    /** As {@link Connection#toWrite}, together with the other ranks. */
    public static Connection toWrite(Path path, Options options, boolean append) {
        Location location = Locator.toWrite(path, options);
        try {
            // What every rank can see for itself is refused before any of them waits.
            location.format().parts();
            Locator.encodingOf(location, options);
            if (options.batch() > 1) {
                throw new MisuseException("ranks commit together, and so cannot batch; use background writing instead");
            }
            Ranks ranks = new Ranks(location, options);
            return options.rank().number() == 0 ? ranks.lead(path, append) : ranks.follow();
        } catch (OpenPmdException e) {
            throw e.getMessage().startsWith(location.path().toString())
                    ? e
                    : e.at(location.path().toString());
        }
    }

    private Connection lead(Path path, boolean append) {
        Connection series = null;
        try {
            series = Connection.toWrite(path, options, append, this::muster);
            Rounds joined = requireNonNull(rounds);
            FormatContext context = new FormatContext(series.storage(), options, series.problems());
            FirstRank backend = new FirstRank(location.through(series.storage()), context, series, joined);
            joined.answer(List.of(describe(series)));
            return backend.connection(series.storage(), series.problems(), series.continued());
        } catch (RuntimeException e) {
            Rounds joined = rounds;
            if (joined == null) {
                throw e;
            }
            joined.fail(e);
            Runnable close = series != null ? series::close : () -> {};
            throw Cleanup.after(e, () -> joined.end(close));
        }
    }

    private void muster(Location claimed) {
        Muster muster = musterOn(claimed.storage());
        rounds = new Rounds(claimed.storage(), muster.call(), options.rank(), options.rankTimeout());
        rounds.gather(Muster.STEP);
        muster.dismiss();
    }

    private Connection follow() {
        MeteredStorage storage = new MeteredStorage(location.storage());
        Rounds joined = new Rounds(storage, musterOn(storage).answer(), options.rank(), options.rankTimeout());
        WireInput in = new WireInput(joined.ask(Muster.STEP, Rounds.NOTHING));
        boolean continued = in.flag();
        Set<String> kept = new HashSet<>();
        for (int left = in.count(); left > 0; left--) {
            kept.add(in.text());
        }
        var outline = new PartBackend.Outline(Encoding.valueOf(in.text()), in.text(), new IndexSet(in.numbers()), kept);
        ProblemLog problems = new ProblemLog();
        return new OtherRank(location.through(storage), new FormatContext(storage, options, problems), outline, joined)
                .connection(storage, problems, continued);
    }

    private Muster musterOn(Storage storage) {
        return new Muster(storage, location.parts(), options.rank(), options.rankTimeout());
    }

    private static byte[] describe(Connection series) {
        Backend backend = series.backend();
        WireOutput out = new WireOutput()
                .flag(series.continued())
                .number(backend.keptPaths().size());
        backend.keptPaths().forEach(out::text);
        return out.text(backend.encoding().name())
                .text(backend.iterationFormat())
                .numbers(backend.iterations().toArray())
                .toBytes();
    }
}
