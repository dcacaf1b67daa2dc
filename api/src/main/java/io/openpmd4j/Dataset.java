package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.JavaArray;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.DraftTree;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An n-dimensional array of the plain tree, stored and loaded box by box.
 *
 * <p>Every {@code array} parameter takes a flat, row-major primitive array or NIO buffer of the Java type that
 * {@link DataType} names, or {@link Values}; a {@code ByteBuffer} serves for any type. As with
 * {@link System#arraycopy}, the type is checked at the call, because it depends on the dataset. A buffer's remaining
 * elements are used, and its position stays. A nested array such as {@code double[][]} serves too, and a {@link Source}
 * describes a part of an array. A dataset of strings takes a flat {@code String[]}, or whatever else {@link Values#of} does.
 */
public sealed class Dataset extends Node permits Component {
    /** What a load into memory of another form takes at a time. */
    private static final int PIECE_BYTES = 4 << 20;

    private volatile @Nullable Content content;

    /** What the node holds; {@code constant} is set if one value stands for all elements. */
    record Content(DataType type, Box shape, @Nullable Attribute constant) {}

    Dataset(ScopeHandle tree, String path) {
        super(tree, path);
    }

    /** Returns the element type. */
    public final DataType type() {
        return content().type();
    }

    /** Returns the length of each axis, slowest first. */
    public final long[] shape() {
        return content().shape().extent();
    }

    /** Returns the box that covers all elements. */
    public final Box box() {
        return content().shape();
    }

    /** Returns the regions that are stored; all else reads as zero. Where two overlap, the later one holds. */
    public final List<Block> blocks() {
        Content held = content();
        if (held.shape().count() == 0) {
            return List.of();
        }
        return held.constant() != null
                ? List.of(new Block(held.shape()))
                : tree.queryStored(path, view -> view.dataset(path).blocks());
    }

    /**
     * Returns whether the extremes of the {@link #blocks} are certain to hold, as those are that this library took. Other
     * writers' are hints: ADIOS2 loses the values before a NaN.
     */
    public final boolean hasCertainExtremes() {
        return content().constant() == null
                && tree.queryStored(path, view -> view.dataset(path).hasCertainExtremes());
    }

    /** Returns how the elements are stored: in which chunks, and through which codecs. */
    public final DatasetLayout layout() {
        return content().constant() != null
                ? DatasetLayout.of(DatasetLayout.Kind.CONSTANT)
                : tree.queryStored(path, view -> view.dataset(path).layout());
    }

    /**
     * Returns the absolute part of the error that rounding has left, in the units of the stored numbers; 0 if there is none.
     * A value differs from its original x by at most this plus {@link #maxRelativeError} times |x|.
     */
    public final double maxAbsoluteError() {
        return RecordedError.amountOf(findAttribute(RecordedError.ABSOLUTE).orElse(null));
    }

    /** Returns the part of the error that rounding has left which is a share of each value; 0 if there is none. */
    public final double maxRelativeError() {
        return RecordedError.amountOf(findAttribute(RecordedError.RELATIVE).orElse(null));
    }

    /** Returns the compression that is nearest to how the elements are stored. {@link #layout} names the exact codecs. */
    public final Compression compression() {
        return content().constant() != null || box().count() == 0
                ? Compression.NONE
                : tree.queryStored(path, view -> view.dataset(path).compression());
    }

    /** Returns the bytes that the elements take in storage, after compression and without metadata. It reads no values. */
    public final long storedBytes() {
        return content().constant() != null || box().count() == 0
                ? 0
                : tree.queryStored(path, view -> view.dataset(path).storedBytes());
    }

    /** Returns whether a load of a box verifies all that is stored of it against checksums. It is false if the box is empty. */
    public final boolean hasChecksums(Box box) {
        Content held = content();
        requireInside(box, held.shape());
        return held.constant() == null
                && box.count() > 0
                && tree.queryStored(path, view -> view.dataset(path).hasChecksums(box));
    }

    /** Loads all elements. */
    public final Values load() {
        return load(box());
    }

    /** Loads a box, reading only the bytes or chunks that it touches. */
    public final Values load(Box box) {
        if (type() == DataType.STRING) {
            requireInside(box, box());
            return tree.queryStored(path, view -> view.readStrings(path, box));
        }
        Values values = allocate(box);
        loadInto(box, values);
        return values;
    }

    /** Loads a box into the start of the caller's array, which may be longer than the box. */
    public final void loadInto(Box box, Object array) {
        Content held = content();
        requireInside(box, held.shape());
        if (held.type() == DataType.STRING) {
            if (!(array instanceof String[] strings) || strings.length < box.count()) {
                throw tree.misuse(path, "the box " + box + " needs a String[] of " + box.count() + " elements");
            }
            System.arraycopy(load(box).toStrings(), 0, strings, 0, (int) box.count());
            return;
        }
        if (array instanceof Source || array instanceof Object[]) {
            loadInto(held, sourceValues(held.type(), box, array));
            return;
        }
        Values values = view(held.type(), array);
        if (values.count() < box.count()) {
            throw tree.misuse(
                    path,
                    "the box " + box + " has " + box.count() + " elements, but the array holds " + values.count());
        }

        loadInto(held, Slab.of(box, values));
        if (array instanceof boolean[] flags) {
            System.arraycopy(values.toBooleans(), 0, flags, 0, (int) box.count());
        }
    }

    /**
     * Queues the load of a box, to run with others at the next flush. The handle's {@code get()} flushes if need be, so
     * it never shows an unfilled array. Strings are loaded at once.
     */
    public final Supplier<Values> loadDeferred(Box box) {
        if (type() == DataType.STRING) {
            Values strings = load(box);
            return () -> strings;
        }
        Values values = allocate(box);
        Task.ReadBox read = prepareLoad(content(), Slab.of(box, values));
        IoHandler handler = tree.series.handler;
        synchronized (handler) {
            tree.series.requireOpen();
            if (!read.outcome().isDone()) {
                handler.enqueue(read);
            }
        }
        return () -> {
            handler.await(read);
            return values;
        };
    }

    /** Loads a box of real numbers, and hands one to each item, in order. There must be as many items as elements. */
    public final <T> void loadInto(Box box, Collection<? extends T> items, ObjDoubleConsumer<? super T> setter) {
        Iterator<? extends T> next = itemsFor(box, items);
        for (Box piece : box.split(PIECE_BYTES / Double.BYTES)) {
            for (double value : load(piece).toDoubles()) {
                setter.accept(next.next(), value);
            }
        }
    }

    /** Loads a box of integers, and hands one to each item, in order. There must be as many items as elements. */
    public final <T> void loadLongsInto(Box box, Collection<? extends T> items, ObjLongConsumer<? super T> setter) {
        Iterator<? extends T> next = itemsFor(box, items);
        for (Box piece : box.split(PIECE_BYTES / Long.BYTES)) {
            for (long value : load(piece).toLongs()) {
                setter.accept(next.next(), value);
            }
        }
    }

    /** Stores all elements. The array may be reused on return. */
    public final void store(Object array) {
        store(box(), array);
    }

    /** Stores a box. The array may be reused on return. */
    public final void store(Box box, Object array) {
        Runnable copy;
        synchronized (tree.series.handler) {
            DraftNode node = writableNode();
            copy = storedAsStrings(node, box, array) ? null : queue(prepareStore(node, box, array));
        }
        if (copy != null) {
            copy.run();
        }
    }

    /** Stores all float64 or complex128 elements. */
    public final void store(double[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of float64 or complex128 elements. */
    public final void store(Box box, double[] array) {
        store(box, (Object) array);
    }

    /** Stores all float32 or complex64 elements. */
    public final void store(float[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of float32 or complex64 elements. */
    public final void store(Box box, float[] array) {
        store(box, (Object) array);
    }

    /** Stores all int64 or uint64 elements. */
    public final void store(long[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of int64 or uint64 elements. */
    public final void store(Box box, long[] array) {
        store(box, (Object) array);
    }

    /** Stores all int32 or uint32 elements. */
    public final void store(int[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of int32 or uint32 elements. */
    public final void store(Box box, int[] array) {
        store(box, (Object) array);
    }

    /** Stores all int16, uint16 or float16 elements. */
    public final void store(short[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of int16, uint16 or float16 elements. */
    public final void store(Box box, short[] array) {
        store(box, (Object) array);
    }

    /** Stores all 8-bit or long double elements. */
    public final void store(byte[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of 8-bit or long double elements. */
    public final void store(Box box, byte[] array) {
        store(box, (Object) array);
    }

    /** Stores all bool elements. */
    public final void store(boolean[] array) {
        store(box(), (Object) array);
    }

    /** Stores a box of bool elements. */
    public final void store(Box box, boolean[] array) {
        store(box, (Object) array);
    }

    /** Stores a box with one number from each item. For float32 each must be a {@code float}, so that nothing is rounded unasked. */
    public final <T> void store(Box box, Collection<? extends T> items, ToDoubleFunction<? super T> number) {
        storeItems(box, items, (ItemColumn<T> column, ByteBuffer room) -> column.putDoubles(number, room));
    }

    /** Stores a box with one integer from each item. Each must fit the dataset's type. */
    public final <T> void storeLongs(Box box, Collection<? extends T> items, ToLongFunction<? super T> number) {
        storeItems(box, items, (ItemColumn<T> column, ByteBuffer room) -> column.putLongs(number, room));
    }

    /** Stores all elements as {@link #storeDeferred(Box, Object)} does. */
    public final void storeDeferred(Object array) {
        storeDeferred(box(), array);
    }

    /** Stores a box without copying it: the array must stay unchanged until {@code flush()} or {@code commit()} returns. */
    public final void storeDeferred(Box box, Object array) {
        synchronized (tree.series.handler) {
            DraftNode node = writableNode();
            if (storedAsStrings(node, box, array)) {
                return;
            }
            Task.WriteBox write = prepareStore(node, box, array);
            if (box.count() > 0) {
                tree.series.handler.lend(tree.datasets().rounded(write));
            }
        }
    }

    /**
     * Stores a box that {@code filler} computes straight into the write buffer. The filler gets a box and a zeroed
     * little-endian view for its elements, valid during the call; a box larger than the buffer comes in several pieces.
     */
    public final void storeInPlace(Box box, BiConsumer<Box, ByteBuffer> filler) {
        fill(box, true, filler);
    }

    /** Grows the first axis by as many rows as the array holds, and stores them. The array may be reused on return. */
    public final void append(Object array) {
        Runnable copy;
        synchronized (tree.series.handler) {
            DraftNode node = writableNode();
            DataType type = node.spec().type();
            if (type == DataType.STRING) {
                List<byte[]> strings = view(type, array).textBytes();
                Box rows = rowsFor(node, strings.size());
                tree.datasets().storeStrings(path, rows.withRange(0, 0, rows.end(0)), new StringBox(rows, strings));
                return;
            }
            BoxValues values;
            if (array instanceof Source || array instanceof Object[]) {
                values = sourceValues(
                        type, rowsFor(node, placed(() -> sourceOf(array).count(type))), array);
            } else {
                Values flat = view(type, array);
                values = Slab.of(rowsFor(node, flat.count()), flat);
            }
            growOver(values.box());
            copy = queue(new Task.WriteBox(tree.scope, node, values));
        }
        if (copy != null) {
            copy.run();
        }
    }

    /** Appends one number from each item, as {@link #store(Box, Collection, ToDoubleFunction)} takes them. */
    public final <T> void append(Collection<? extends T> items, ToDoubleFunction<? super T> number) {
        appendItems(items, (ItemColumn<T> column, ByteBuffer room) -> column.putDoubles(number, room));
    }

    /** Appends one integer from each item. Each must fit the dataset's type. */
    public final <T> void appendLongs(Collection<? extends T> items, ToLongFunction<? super T> number) {
        appendItems(items, (ItemColumn<T> column, ByteBuffer room) -> column.putLongs(number, room));
    }

    /** Grows a dataset that is resizable, or was declared with an extent of 0. New elements read as zero. */
    public final void resize(long... shape) {
        synchronized (tree.series.handler) {
            writableNode();
            tree.datasets().resize(path, shape);
        }
    }

    /** Describes the node, as a dataset unless a subclass knows better. */
    Content describe(Tree view) {
        DataType type = view instanceof DraftTree draft
                ? draft.node(path).spec().type()
                : ((ScopeView) view).dataset(path).type();
        return new Content(type, view.shape(path), null);
    }

    final Content content() {
        Content known = content;
        if (known == null) {
            boolean fixed = !tree.isBeingWritten();
            known = tree.query(path, this::describe);
            content = fixed ? known : null;
        }
        return known;
    }

    private Values allocate(Box box) {
        Content held = content();
        requireInside(box, held.shape());
        try {
            return Values.allocate(held.type(), box.count());
        } catch (MisuseException e) {
            throw e.at(toString());
        }
    }

    /** Returns the load as a task, which is done already if there is nothing to read. */
    private Task.ReadBox prepareLoad(Content held, Slab slab) {
        Edit edit = tree.edit();
        if (edit == null) {
            tree.requireStored(path);
        }
        Box box = slab.box();
        Task.ReadBox read = new Task.ReadBox(tree.scope, tree.identity(), path, slab, new CompletableFuture<>());
        if (held.constant() != null) {
            slab.fill(box, held.constant().bytes());
        }
        if (edit != null && held.constant() == null && box.count() > 0) {
            edit.load(path, slab);
        }
        if (edit != null || held.constant() != null || box.count() == 0) {
            read.outcome().complete(slab);
        }
        return read;
    }

    private void loadInto(Content held, BoxValues target) {
        if (target instanceof Slab slab) {
            if (slab.isReadOnly()) {
                throw tree.misuse(path, "a read-only buffer cannot be loaded into");
            }
            Task.ReadBox read = prepareLoad(held, slab);
            if (!read.outcome().isDone()) {
                tree.series.handler.load(read);
            }
            return;
        }
        for (Box piece : target.box().split(PIECE_BYTES / held.type().size())) {
            try (PooledBuffer scratch =
                    PooledBuffer.heap((int) piece.count() * held.type().size())) {
                Slab slab = Slab.ofBytes(held.type(), piece, scratch.buffer());
                loadInto(held, slab);
                ((JavaArray) target).copyFrom(slab);
            }
        }
    }

    private <T> Iterator<? extends T> itemsFor(Box box, Collection<? extends T> items) {
        requireNumbers(type());
        requireInside(box, box());
        if (items.size() != box.count() || type().isComplex()) {
            throw tree.misuse(
                    path,
                    "the box " + box + " has " + box.count() + " " + type() + " elements, but there are " + items.size()
                            + " items, with one real number each");
        }
        return items.iterator();
    }

    private <T> void storeItems(Box box, Collection<? extends T> items, BiConsumer<ItemColumn<T>, ByteBuffer> put) {
        itemsFor(box, items);
        ItemColumn<T> column = new ItemColumn<>(items, type());
        fill(
                box,
                false,
                (piece, room) -> placed(() -> {
                    put.accept(column, room);
                    return room;
                }));
    }

    private void fill(Box box, boolean zeroed, BiConsumer<Box, ByteBuffer> filler) {
        DraftNode node;
        boolean rounded;
        Edit edit;
        synchronized (tree.series.handler) {
            node = writableNode();
            requireNumbers(node.spec().type());
            requireInside(box, node.spec().shape());
            rounded = tree.datasets().rounds(node);
            edit = tree.edit();
            if (edit != null) {
                edit.startOverwriting(node, box);
            }
        }
        if (!rounded) {
            BiConsumer<Box, ByteBuffer> noting =
                    edit == null ? filler : filler.andThen((piece, room) -> edit.noteStored(node, piece));
            tree.series.handler.storeInPlace(tree.scope, node, box, zeroed, noting, this::writableNode);
            return;
        }
        int size = node.spec().type().size();
        for (Box piece : box.split(PIECE_BYTES / size)) {
            try (PooledBuffer scratch = PooledBuffer.heap((int) piece.count() * size)) {
                Slab.zero(scratch.buffer());
                filler.accept(piece, scratch.buffer().slice().order(ByteOrder.LITTLE_ENDIAN));
                store(piece, scratch.buffer());
            }
        }
    }

    /** The items are read before the dataset grows, so that one that fails leaves no rows of zeros. */
    private <T> void appendItems(Collection<? extends T> items, BiConsumer<ItemColumn<T>, ByteBuffer> put) {
        DataType type = type();
        requireNumbers(type);
        if ((long) items.size() * type.size() > Integer.MAX_VALUE - 8) {
            throw tree.misuse(path, items.size() + " items are too many for one call; append them in parts");
        }
        try (PooledBuffer scratch = PooledBuffer.heap(items.size() * type.size())) {
            append(placed(() -> {
                put.accept(new ItemColumn<>(items, type), scratch.buffer());
                return scratch.buffer().flip();
            }));
        }
    }

    /** Returns the rows that so many more elements would fill. */
    private Box rowsFor(DraftNode node, long count) {
        Box shape = node.spec().shape();
        long row = shape.rank() == 0 ? 0 : shape.withRange(0, 0, 1).count();
        if (row == 0 || count % row != 0) {
            throw tree.misuse(
                    path, count + " elements are no whole number of rows of " + Arrays.toString(shape.extent()));
        }
        return shape.withRange(0, shape.extent(0), count / row);
    }

    private void growOver(Box rows) {
        long[] shape = rows.extent();
        shape[0] = rows.end(0);
        tree.datasets().resize(path, shape);
    }

    private @Nullable Runnable queue(Task.WriteBox write) {
        return write.from().box().count() > 0
                ? tree.series.handler.store(tree.datasets().rounded(write))
                : null;
    }

    /** Stores a box if the dataset holds strings, and returns whether it does. */
    private boolean storedAsStrings(DraftNode node, Box box, Object array) {
        DatasetSpec spec = node.spec();
        if (spec.holdsStrings()) {
            requireInside(box, spec.shape());
            tree.datasets()
                    .storeStrings(
                            path,
                            spec.shape(),
                            new StringBox(
                                    box, valuesFor(box, spec.type(), array).textBytes()));
        }
        return spec.holdsStrings();
    }

    private Task.WriteBox prepareStore(DraftNode node, Box box, Object array) {
        DatasetSpec spec = node.spec();
        requireInside(box, spec.shape());
        if (array instanceof Source || array instanceof Object[]) {
            return writeOf(node, sourceValues(spec.type(), box, array));
        }
        return writeOf(node, Slab.of(box, valuesFor(box, spec.type(), array)));
    }

    private Task.WriteBox writeOf(DraftNode node, BoxValues values) {
        Edit edit = tree.edit();
        if (edit != null) {
            edit.startOverwriting(node, values.box());
            edit.noteStored(node, values.box());
        }
        return new Task.WriteBox(tree.scope, node, values);
    }

    private Values valuesFor(Box box, DataType type, Object array) {
        Values values = view(type, array);
        if (values.count() != box.count()) {
            throw tree.misuse(
                    path,
                    "the box " + box + " has " + box.count() + " elements, but the array holds " + values.count());
        }
        return values;
    }

    private void requireNumbers(DataType type) {
        if (type == DataType.STRING) {
            throw tree.misuse(path, "it holds strings, so its values come in a String[]");
        }
    }

    private BoxValues sourceValues(DataType type, Box box, Object array) {
        return placed(() -> sourceOf(array).valuesOf(type, box));
    }

    private static Source sourceOf(Object array) {
        return array instanceof Source source ? source : Source.of(array);
    }

    private <T> T placed(Supplier<T> step) {
        try {
            return step.get();
        } catch (MisuseException e) {
            throw e.at(toString());
        }
    }

    private DraftNode writableNode() {
        DraftNode node = tree.writable(path);
        if (!node.isDataset()) {
            throw tree.misuse(path, "the component is constant, and takes no values");
        }
        return node;
    }

    private Values view(DataType type, Object array) {
        try {
            return Values.of(type, array);
        } catch (MisuseException e) {
            throw e.at(toString());
        }
    }

    private void requireInside(Box box, Box shape) {
        if (!shape.contains(box)) {
            throw tree.misuse(
                    path,
                    "the box " + box
                            + (box.rank() == shape.rank() ? " is out of bounds of" : " does not have the rank of")
                            + " the shape " + Arrays.toString(shape.extent()));
        }
    }
}
