package io.openpmd4j.internal.parallel;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.backend.Scope;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.backend.Task;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.locate.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * One attempt of a task at a numbered part. Its files have a name of their own, and it counts from the moment at which
 * its manifest is renamed into place, until that of another attempt is.
 */
final class Attempt extends PartBackend {
    private final Path manifest;
    private final Path ownManifest;
    private final PartStore store;

    Attempt(Location location, FormatContext context, Outline outline, Path directory, Path manifest) {
        super(location, context, outline, new PartLimits(location.format().limits(outline.encoding()), false));
        this.manifest = manifest;
        String name = Letters.uniqueName();
        ownManifest = directory.resolve(name);
        store = new PartStore(location.format().parts(), context, directory, name, true);
    }

    @Override
    public void execute(List<Task> batch) {
        for (Draft draft : store.store(batch)) {
            byte[] finished = store.finish(draft).toBytes();
            store.close();
            Letters.post(context.storage(), ownManifest, manifest, List.of(finished));
            iterations().add(draft.index());
        }
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> question) {
        throw new MisuseException(scope.describe(path(), path)
                + ": a committed part cannot be read; open the series once the iteration is published");
    }

    @Override
    public void truncateAfter(long index) {
        throw new MisuseException(path() + ": the writer of a part cannot truncate the series");
    }

    @Override
    public void close() {
        store.close();
    }
}
