package io.openpmd4j.json.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.json.internal.layout.AttributeLayout;
import io.openpmd4j.json.internal.layout.ExactValues;
import io.openpmd4j.json.internal.layout.Modes;
import io.openpmd4j.json.internal.layout.TypeNames;
import io.openpmd4j.json.internal.layout.ValuesChecksum;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.NumberWriter;
import io.openpmd4j.json.internal.syntax.Output;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the document in memory and writes all of it at each publication, beside the file and then renamed over it. An
 * iteration is serialized once; afterwards only its text is kept.
 */
final class TextWriter implements ContainerWriter {
    private final FormatContext context;
    private final Path path;
    private final Syntax syntax;
    private final Modes modes;
    private final Value.Table root;
    private final boolean hidden;
    private final boolean continued;
    private final TypeNames names;
    private final AttributeLayout attributes;
    private final Limits limits;
    private final Map<Draft, Map<DraftNode, PendingValues>> pending = new HashMap<>();
    private long pendingBytes;

    /** Continues a document, which may be empty. A {@code hidden} path is seen by no reader, and is written directly. */
    TextWriter(FormatContext context, Path path, TextFormat format, Value.Table root, boolean hidden) {
        this.context = context;
        this.path = path;
        this.root = root;
        this.hidden = hidden;
        continued = !root.members().isEmpty();
        syntax = format.syntax();
        modes = Modes.of(context.options(), format.name());
        limits = new TextLimits(format.name(), !modes.template());
        names = new TypeNames(root);
        attributes = new AttributeLayout(syntax, names);
        modes.recordIn(root);
        root.members().putIfAbsent(Keys.BYTE_WIDTHS, names.widths());
        root.obtain(Keys.ATTRIBUTES);
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        if (modes.template()) {
            context.problems()
                    .accept(Problem.warning(path.toString(), "is a template, so the values stored in it are dropped"));
            return;
        }
        for (Piece piece : pieces) {
            DatasetSpec spec = piece.dataset().spec();
            Slab whole = Slab.ofBytes(spec.type(), spec.shape(), valuesOf(draft, piece.dataset()));
            piece.data().copyTo(whole);
        }
    }

    private ByteBuffer valuesOf(Draft draft, DraftNode dataset) {
        DatasetSpec spec = dataset.spec();
        PendingValues values = pending.computeIfAbsent(draft, first -> new HashMap<>())
                .computeIfAbsent(dataset, first -> new PendingValues(spec));
        pendingBytes += SizeBudget.ofArray(spec.shape().count(), spec.type()) - values.byteCount();
        if (pendingBytes > SizeBudget.LIMIT) {
            throw SizeBudget.exceeded("the values of the open iterations");
        }
        return values.bytes(spec.shape());
    }

    @Override
    public void publish(Draft rootDraft, boolean rootChanged, List<Draft> iterations) {
        if (rootChanged) {
            merge(rootDraft, rootDraft.top(), root);
        }
        long renderedBytes = 0;
        Value.Table saved = null;
        for (Draft iteration : iterations) {
            String name = iteration.name();
            Value.Table table = new Value.Table();
            if (iteration.isEdit() && root.obtain(NodePaths.DATA).get(name) instanceof Value.Rendered) {
                // Only its text is kept here.
                saved = saved != null
                        ? saved
                        : Document.parse(context, path, syntax, TextFiles.read(context.storage(), path))
                                .root();
                table = saved.obtain(NodePaths.DATA).obtain(name);
            } else if (iteration.isEdit()) {
                table = root.obtain(NodePaths.DATA).obtain(name);
            }
            merge(iteration, iteration.top(), table);
            SizeBudget footprint = new SizeBudget(renderedBytes);
            root.obtain(NodePaths.DATA).put(name, render(name, table, footprint));
            renderedBytes = footprint.total();
            discard(iteration);
        }
        save();
    }

    private Value.Rendered render(String name, Value.Table iteration, SizeBudget footprint) {
        List<byte[]> pieces = new ArrayList<>(1);
        try (Output out = new Output(syntax, footprint, piece -> {
            byte[] copy = new byte[piece.remaining()];
            piece.get(copy);
            pieces.add(copy);
        })) {
            syntax.writeTable(List.of(NodePaths.DATA, name), iteration, out);
            out.flush();
        }
        return new Value.Rendered(pieces, footprint.entries());
    }

    @Override
    public void changeRoot(List<RootChange> changes) {
        for (RootChange change : changes) {
            String name = change.attribute();
            String owner = name == null ? NodePaths.parent(change.path()) : change.path();
            Value.Table table = root;
            for (String step : owner.isEmpty() ? new String[0] : owner.split("/", -1)) {
                table = table.obtain(step);
            }
            if (name == null) {
                table.members().remove(NodePaths.name(change.path()));
            } else {
                setAttribute(table, name, change.value());
            }
        }
        save();
    }

    /** Puts what is new in a node into its table. */
    private void merge(Draft draft, DraftNode node, Value.Table table) {
        Changes changes = node.changes();
        for (String name : changes == null ? node.attributes().keySet() : changes.attributes()) {
            setAttribute(table, name, node.attributes().get(name));
        }
        if (changes != null) {
            table.members().keySet().removeAll(changes.removedChildren());
        }
        if (node.hasNewValues()) {
            describeDataset(draft, node, table);
        }
        for (Map.Entry<String, DraftNode> child : node.children().entrySet()) {
            if (child.getValue().isChanged()) {
                merge(draft, child.getValue(), table.obtain(child.getKey()));
            }
        }
    }

    private void setAttribute(Value.Table node, String name, @Nullable Attribute value) {
        Value.Table table = node.obtain(Keys.ATTRIBUTES);
        if (value == null) {
            table.members().remove(name);
        } else {
            table.put(name, attributes.write(name, value, modes.shortAttributes()));
        }
    }

    private void describeDataset(Draft draft, DraftNode dataset, Value.Table table) {
        DataType type = dataset.spec().type();
        Box shape = dataset.spec().shape();
        table.members().keySet().removeAll(Set.of(Keys.DATA, Keys.EXTENT, Keys.EXACT_VALUES, Keys.CHECKSUM));
        table.put(Keys.DATATYPE, new Value.Text(names.nameOf(type)));
        if (type == DataType.STRING) {
            StringTables.write(dataset.spec().allStrings(), table);
            return;
        }
        // Empty arrays hide the extents of the axes inside them, which the form of a template keeps.
        if (modes.template() || (shape.count() == 0 && (shape.rank() > 1 || type.isComplex()))) {
            table.put(Keys.EXTENT, Value.Span.of(Arrays.toString(shape.extent())));
            return;
        }
        ByteBuffer values = valuesOf(draft, dataset);
        table.put(Keys.DATA, new Value.Cells(type.partType(), TypeNames.nestingOf(type, shape.extent()), values));
        Value.Table exact = ExactValues.collect(new NumberWriter(syntax, type.partType(), values));
        if (!exact.members().isEmpty()) {
            table.put(Keys.EXACT_VALUES, exact);
        }
        if (dataset.spec().checksums()) {
            table.put(Keys.CHECKSUM, ValuesChecksum.of(syntax, type.partType(), values));
        }
    }

    @Override
    public boolean replacesContainer() {
        return true;
    }

    @Override
    public void discard(Draft iteration) {
        Map<DraftNode, PendingValues> datasets = pending.remove(iteration);
        if (datasets != null) {
            for (PendingValues values : datasets.values()) {
                pendingBytes -= values.byteCount();
            }
        }
    }

    @Override
    public void remove(long[] indices) {
        long[] sorted = indices.clone();
        Arrays.sort(sorted);
        root.obtain(NodePaths.DATA).members().keySet().removeIf(name -> {
            OptionalLong index = NodePaths.parseIndex(name);
            return index.isPresent() && Arrays.binarySearch(sorted, index.getAsLong()) >= 0;
        });
        save();
    }

    private void save() {
        if (hidden) {
            writeTo(path);
            return;
        }
        WritableStorage storage = context.output();
        Path staged = Staging.beside(path);
        try {
            writeTo(staged);
            if (continued) {
                storage.copyPermissions(path, staged);
            }
            storage.rename(staged, path);
        } catch (OpenPmdException e) {
            try {
                storage.delete(staged);
            } catch (StorageException leftBehind) {
                e.addSuppressed(leftBehind);
            }
            throw e;
        }
        if (context.sync()) {
            storage.syncDirectory(Staging.parentOf(path));
        }
    }

    private void writeTo(Path target) {
        SizeBudget footprint = new SizeBudget(0);
        long[] position = {0};
        try (WritableFile file = context.output().create(target);
                Output out = new Output(syntax, footprint, piece -> {
                    int length = piece.remaining();
                    file.write(piece, position[0]);
                    position[0] += length;
                })) {
            syntax.writeDocument(root, out);
            out.flush();
            if (context.sync()) {
                file.sync();
            }
        }
    }

    @Override
    public void close() {
        pending.clear();
        root.members().clear();
    }
}
