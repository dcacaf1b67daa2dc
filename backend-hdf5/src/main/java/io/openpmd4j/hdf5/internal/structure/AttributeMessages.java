package io.openpmd4j.hdf5.internal.structure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds the attribute messages of one object, in its header or in dense storage (section IV.A.2.v).
 *
 * <pre>
 * info:    version:u8  flags:u8  [lastCreationOrder:u16]  heap:address  nameIndex:address
 * record:  heapId:8  messageFlags:u8  creationOrder:u32  hash:u32
 * </pre>
 */
public final class AttributeMessages {
    private static final String NAME = "attribute";
    private static final int NAME_INDEX = 8;
    private static final int SHARED_MESSAGE = 2;

    private AttributeMessages() {}

    /** Returns their bodies, for a writer that copies the object. */
    public static List<byte[]> of(Hdf5File file, ObjectHeader header) {
        List<byte[]> bodies = new ArrayList<>();
        long[] memory = {0};
        forEach(file, header, body -> {
            memory[0] += body.remaining();
            Hdf5File.requireRoom(memory[0], "object's attribute data");
            bodies.add(body.bytes(body.remaining()));
        });
        return bodies;
    }

    public static void forEach(Hdf5File file, ObjectHeader header, Consumer<Cursor> action) {
        for (Message message : header.messages()) {
            if (message.type() == Message.ATTRIBUTE) {
                action.accept(SharedMessages.body(file, message, NAME));
            } else if (message.type() == Message.ATTRIBUTE_INFO) {
                forEachDense(file, file.cursor(message.bytes(), "attribute info"), action);
            }
        }
    }

    private static void forEachDense(Hdf5File file, Cursor info, Consumer<Cursor> action) {
        info.version(0, 0);
        boolean ordered = (info.u8() & 1) != 0;
        info.skip(ordered ? 2 : 0);
        long heapAddress = info.address();
        if (heapAddress == Hdf5File.UNDEFINED) {
            return;
        }
        var heap = new FractalHeap(file, heapAddress);
        List<Dense> entries = new ArrayList<>();
        new BTreeV2(file, info.address(), NAME_INDEX).forEach(record -> {
            FractalHeap.Id id = heap.id(record);
            boolean shared = (record.u8() & SHARED_MESSAGE) != 0;
            entries.add(new Dense(ordered ? record.u32() : id.offset(), id, shared));
        });
        Collections.sort(entries);
        for (Dense entry : entries) {
            action.accept(
                    entry.shared()
                            ? SharedMessages.fromHeap(file, entry.id().bytes().seek(0), Message.ATTRIBUTE, NAME)
                            : heap.read(entry.id(), NAME));
        }
    }

    /** Ranked by creation order, or else by the place in the heap, which comes close to it. */
    private record Dense(long rank, FractalHeap.Id id, boolean shared) implements Comparable<Dense> {
        @Override
        public int compareTo(Dense other) {
            return Long.compare(rank, other.rank);
        }
    }
}
