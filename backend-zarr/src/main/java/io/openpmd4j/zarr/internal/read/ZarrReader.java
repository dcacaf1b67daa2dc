package io.openpmd4j.zarr.internal.read;

import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.zarr.internal.array.Layouts;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;

/** An open store. It holds no file. Consolidated metadata goes stale as soon as anyone appends, so only a remote reader uses it. */
public final class ZarrReader implements ContainerReader {
    private final FormatContext context;
    private final Path store;
    private final Layouts layouts = new Layouts();
    private volatile ZarrGroup root;

    public ZarrReader(FormatContext context, Path store) {
        this.context = context;
        this.store = store;
        root = readRoot(context, store, layouts);
    }

    @Override
    public StoredGroup root() {
        return root;
    }

    @Override
    public void refresh() {
        root = readRoot(context, store, layouts);
    }

    @Override
    public void close() {}

    private static ZarrGroup readRoot(FormatContext context, Path store, Layouts layouts) {
        NodeDocument document = NodeDocument.readRoot(context.storage(), store);
        boolean wanted = context.storage().isRemote()
                && !context.options().setting("zarr.consolidate").orElse("").equals("false");
        ReadableStorage copies = wanted ? ConsolidatedStorage.of(context.storage(), store, document) : null;
        return new ZarrGroup(
                new StoreView(
                        copies != null ? context.through(copies) : context,
                        layouts,
                        TypeTable.isIn(document.attributes())),
                "",
                0,
                document,
                null);
    }
}
