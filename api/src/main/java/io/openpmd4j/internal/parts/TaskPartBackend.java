package io.openpmd4j.internal.parts;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.wire.MessageFile;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * One attempt of a task at a numbered part. Its files have a name of their own. It ends by renaming its manifest
 * to {@code part.<number>}, so of several attempts the last to do that is the one that gets published.
 */
final class TaskPartBackend extends PartBackend {
    private final Path manifest;
    private final Path ownManifest;
    private final PartStore store;

    TaskPartBackend(Location location, FormatContext context, SeriesInfo info, Path directory, Path manifest) {
        super(location, context, info, new PartLimits(location.format().limits(info.encoding()), false));
        this.manifest = manifest;
        String name = MessageFile.uniqueName();
        ownManifest = directory.resolve(name);
        store = new PartStore(location.format().parts(), context, directory, name, true);
    }

    @Override
    public void countSpecies(long index, List<SpeciesCount> species) {
        store.countSpecies(index, species);
    }

    @Override
    public void execute(List<Task> batch) {
        for (Draft draft : store.store(batch)) {
            byte[] finished = store.finish(draft).toBytes();
            store.close();
            Path directory = Staging.parentOf(manifest);
            context.output().share(directory, String.valueOf(ownManifest.getFileName()));
            MessageFile.post(context.output(), ownManifest, manifest, List.of(finished));
            context.output().share(directory, String.valueOf(manifest.getFileName()));
            iterations().add(draft.index());
        }
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        throw new MisuseException("a committed part cannot be read; open the series once the iteration is published")
                .at(scope.describe(path(), path));
    }

    @Override
    public void remove(long first, long last) {
        throw new MisuseException("the writer of a part cannot truncate the series").at(path().toString());
    }

    @Override
    public void close() {
        store.close();
    }
}
