package io.openpmd4j.hdf5.internal.structure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The header of a group, a dataset or a named datatype.
 *
 * @param version 1 or 2
 * @param flags those of version 2, else 0; bit 2 says that messages carry their creation order, and bit 3 that
 *     attributes are indexed by it
 * @param referenceCount the number of hard links to the object
 * @param messages in stored order, without padding and continuations
 */
public record ObjectHeader(long address, int version, int flags, long referenceCount, List<Message> messages) {
    /** Returns the first message of a type. */
    public @Nullable Message find(int type) {
        for (Message message : messages) {
            if (message.type() == type) {
                return message;
            }
        }
        return null;
    }

    public boolean isGroup() {
        return find(Message.SYMBOL_TABLE) != null || find(Message.LINK_INFO) != null;
    }
}
