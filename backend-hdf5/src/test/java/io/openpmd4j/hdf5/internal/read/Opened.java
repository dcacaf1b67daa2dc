package io.openpmd4j.hdf5.internal.read;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A file open in the reader, with the problems that it has reported and the reads that it has made. */
final class Opened implements AutoCloseable {
    final List<Problem> problems = new CopyOnWriteArrayList<>();
    final AtomicLong reads = new AtomicLong();
    final AtomicLong bytesRead = new AtomicLong();
    final ContainerReader reader;

    Opened(Path path) {
        reader = Hdf5Reader.open(
                new FormatContext(counting(WritableStorage.class, Storages.LOCAL), Options.defaults(), problems::add),
                path);
    }

    static Path fixture(String name) {
        return Peers.inProject("testdata/fixtures/hdf5/read").resolve(name);
    }

    static Values load(StoredDataset dataset, Box box) {
        if (dataset.type() == DataType.STRING) {
            return Values.of(DataType.STRING, dataset.readStrings(box).strings());
        }
        Values values = Values.allocate(dataset.type(), box.count());
        if (box.count() > 0) {
            Slab target = Slab.of(box, values);
            // Whatever the reader leaves untouched must show.
            target.fill(box, ByteBuffer.wrap("?".repeat(32).getBytes(StandardCharsets.US_ASCII)));
            dataset.read(target);
        }
        return values;
    }

    StoredNode node(String path) {
        StoredNode node = reader.root();
        for (String name : path.split("/")) {
            node = requireNonNull(((StoredGroup) node).child(name), path);
        }
        return node;
    }

    StoredGroup group(String path) {
        return (StoredGroup) node(path);
    }

    StoredDataset dataset(String path) {
        return (StoredDataset) node(path);
    }

    Values load(String path) {
        StoredDataset dataset = dataset(path);
        return load(dataset, dataset.shape());
    }

    @Override
    public void close() {
        reader.close();
    }

    private <T> T counting(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    Object result = method.invoke(real, arguments);
                    if (method.getName().equals("readSome")) {
                        reads.incrementAndGet();
                        bytesRead.addAndGet((Integer) result);
                    }
                    return result instanceof WritableFile file ? counting(WritableFile.class, file) : result;
                }));
    }
}
