package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group or a dataset of an existing file, taken apart so that a changed copy can be written.
 *
 * @param attributes the attribute messages
 * @param links null for a dataset
 * @param others the messages that a copy carries over as they are
 */
record StoredObject(List<byte[]> attributes, @Nullable GroupLinks links, List<Message> others) {}
