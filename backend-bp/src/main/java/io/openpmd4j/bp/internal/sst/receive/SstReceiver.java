package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.read.StreamTrees;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StreamFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a stream as its writer announces them. */
public final class SstReceiver implements StreamFormat.Receiver {
    /** However short a caller wants its waits for steps, a writer gets this long to answer a request. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(3);

    private final ReceivedStep.Origin origin;
    private final Registration writer;
    private final StepDecoder decoder;
    private final boolean latest;
    private final Duration patience;

    /** The number of the last step that was announced; -1 before the first. */
    private long lastNumber = -1;

    private boolean requested;
    private volatile boolean ended;
    private final AtomicLong discarded = new AtomicLong();

    /** The writer's last message, if it came while we looked for a newer step. */
    private @Nullable Incoming deferred;

    /** The latest values that have come ahead of their step. */
    private @Nullable Incoming preload;

    public SstReceiver(
            FormatContext context, Path path, Duration appearance, Duration timeout, LongConsumer receivedBytes) {
        SstSettings settings = new SstSettings(context.options());
        latest = settings.latest();
        patience = Collections.min(List.of(settings.timeout(), Collections.max(List.of(timeout, LEAST_PATIENCE))));
        writer = Registration.join(
                context.storage(),
                path,
                new Dialer(settings.hosts(), patience),
                settings.openTimeout().orElse(appearance),
                timeout);
        origin = new ReceivedStep.Origin(context, path, writer, receivedBytes, new StreamTrees());
        decoder = new StepDecoder(
                writer.ranks(),
                writer.columnMajor,
                warning -> context.problems().accept(Problem.warning(path.toString(), warning)));
    }

    @Override
    public StreamFormat.@Nullable Step next(Duration timeout) {
        if (!ended && !requested && writer.distribution == SstSettings.Distribution.ON_DEMAND) {
            writer.requestStep();
            requested = true;
        }
        DecodedStep found = null;
        while (!ended && (found == null || latest)) {
            Incoming message =
                    deferred != null ? deferred : writer.control.next(found == null ? timeout : Duration.ofNanos(-1));
            deferred = null;
            if (message == null) {
                break;
            } else if (message.message() == Message.PRELOAD) {
                preload = message;
            } else if (message.message() == Message.STEP) {
                found = newerOf(found, decode(message, found));
            } else if (message.message() == Message.WRITER_CLOSE && found != null) {
                deferred = message;
                break;
            } else if (message.message() == Message.WRITER_CLOSE) {
                long count = message.number("FinalTimestep") + 1;
                Incoming overtaken = requested && lastNumber + 1 < count ? overtakenStep() : null;
                found = overtaken == null ? null : decode(overtaken, null);
                countMissed(count);
                ended = true;
            }
        }
        if (found == null) {
            return null;
        }
        requested = false;
        Bytes values = preload != null && writer.ranks() == 1 && preload.number("Timestep") == found.number()
                ? preload.bytes("Data")
                : null;
        return new ReceivedStep(origin, found, values);
    }

    /** ADIOS2 may say that it closes while another of its threads is about to send the last step that we have asked for. */
    private @Nullable Incoming overtakenStep() {
        writer.requestEcho();
        try {
            Incoming message;
            do {
                message = writer.control.next(patience);
            } while (message != null && message.message() == Message.WRITER_CLOSE);
            return message != null && message.message() == Message.STEP ? message : null;
        } catch (StorageException goneSinceItHoldsNoStepForUs) {
            return null;
        }
    }

    private @Nullable DecodedStep newerOf(@Nullable DecodedStep older, @Nullable DecodedStep newer) {
        if (older != null && newer != null && newer.hasIteration()) {
            discarded.incrementAndGet();
            writer.release(older.number());
        } else if (older != null) {
            if (newer != null) {
                writer.release(newer.number());
            }
            return older;
        }
        return newer;
    }

    /** Returns null for a step that the writer has discarded. If it is damaged, it is released, and an older one with it. */
    private @Nullable DecodedStep decode(Incoming message, @Nullable DecodedStep older) {
        long number = message.number("timestep");
        if (number <= lastNumber) {
            throw new DamagedDataException("the writer announces step " + number + " after step " + lastNumber);
        }
        countMissed(number);
        lastNumber = number;
        try {
            DecodedStep step = decoder.decode(message);
            discarded.addAndGet(step == null ? 1 : 0);
            return step;
        } catch (OpenPmdException e) {
            writer.release(number);
            if (older != null) {
                writer.release(older.number());
            }
            throw e.at("step " + number);
        }
    }

    /** Where steps are dealt out among the readers, a gap is no loss. */
    private void countMissed(long next) {
        if (lastNumber >= 0 && next > lastNumber && writer.distribution == SstSettings.Distribution.ALL) {
            discarded.addAndGet(next - lastNumber - 1);
        }
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public long discarded() {
        return discarded.get();
    }

    @Override
    public void close() {
        writer.close();
    }
}
