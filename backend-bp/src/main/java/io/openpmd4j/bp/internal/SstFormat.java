package io.openpmd4j.bp.internal;

import io.openpmd4j.bp.internal.sst.ContactFile;
import io.openpmd4j.bp.internal.sst.receive.SstReceiver;
import io.openpmd4j.bp.internal.sst.send.SstSender;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongConsumer;

/** ADIOS2's SST over TCP. A step is BP5 without files: its records, and one buffer of values for each rank of the writer. */
final class SstFormat implements StreamFormat {
    @Override
    public void requireReplaceable(ReadableStorage storage, Path path) {
        if (!ContactFile.isAt(storage, path)) {
            throw new MisuseException(
                    "it exists already, and is not the contact file of a stream; set overwrite to replace it");
        }
    }

    @Override
    public Sender send(FormatContext context, Path path, Encoding encoding, LongConsumer sentBytes) {
        return new SstSender(context, path, encoding, sentBytes);
    }

    @Override
    public Receiver receive(
            FormatContext context, Path path, Duration appearance, Duration timeout, LongConsumer receivedBytes) {
        return new SstReceiver(context, path, appearance, timeout, receivedBytes);
    }
}
