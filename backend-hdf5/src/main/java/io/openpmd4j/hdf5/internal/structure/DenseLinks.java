package io.openpmd4j.hdf5.internal.structure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Link messages in a fractal heap, with a version 2 B-tree over the hashes of their names.
 *
 * <pre>record = hash:u32  heapId</pre>
 */
final class DenseLinks implements Links {
    private static final int NAME_INDEX = 5;
    private static final int HEADER_BYTES = 256;

    private final FractalHeap heap;
    private final BTreeV2 index;
    private final boolean remote;

    DenseLinks(Hdf5File file, long heapAddress, long indexAddress) {
        remote = file.storage().isRemote();
        if (remote) {
            file.storage()
                    .prefetch(
                            List.of(file.rangeOf(heapAddress, HEADER_BYTES), file.rangeOf(indexAddress, HEADER_BYTES)));
        }
        heap = new FractalHeap(file, heapAddress);
        index = new BTreeV2(file, indexAddress, NAME_INDEX);
        if (remote) {
            file.storage().prefetch(List.of(heap.rootRange(), index.rootRange()));
        }
    }

    @Override
    public List<Link> list() {
        if (remote) {
            index.prefetch(heap.blockRanges());
        }
        List<FractalHeap.Id> ids = new ArrayList<>();
        index.forEach(record -> ids.add(heap.id(record.seek(4))));
        // In the order of their hashes, nearly every link would need another block of the heap.
        Collections.sort(ids);
        List<Link> links = new ArrayList<>(ids.size());
        long memory = 0;
        for (FractalHeap.Id id : ids) {
            Cursor message = heap.read(id, "link");
            memory += message.remaining();
            Hdf5File.requireRoom(memory, "group");
            links.add(Link.parse(message));
        }
        return links;
    }

    @Override
    public @Nullable Link find(byte[] name) {
        int hash = Lookup3.of(name);
        for (Cursor record : index.find(record -> Integer.compareUnsigned((int) record.u32(), hash))) {
            Link link = Link.parse(heap.read(heap.id(record.seek(4)), "link"));
            if (Arrays.equals(link.nameBytes(), name)) {
                return link;
            }
        }
        return null;
    }
}
