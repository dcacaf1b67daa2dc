package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.bp.internal.sst.ContactFile;
import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.bp.internal.write.BpLimits;
import io.openpmd4j.bp.internal.write.StreamStep;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.net.SecretFile;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Sends iterations as the steps of a writer with one rank. */
public final class SstSender implements StreamFormat.Sender {
    private final FormatContext context;
    private final Path path;
    private final Encoding encoding;
    private final LongConsumer sentBytes;
    private final BpLimits limits;
    private final long queueBytes;
    private final boolean statistics;
    private final PagePool pages = new PagePool();
    private final StepQueue queue;
    private final Server server;
    private final String contact;

    /** The hidden directory for what does not fit in memory. */
    private final Path spill;

    private final Thread exitHook = new Thread(this::onExit, "openpmd4j-stream-exit");
    private final Map<Draft, OpenStep> open = new HashMap<>();
    private long opened;

    /** Whether an iteration failed on its way, so that readers must not take the stream for complete. */
    private boolean failed;

    private record OpenStep(StreamStep builder, StepValues values) {}

    public SstSender(FormatContext context, Path path, Encoding encoding, LongConsumer sentBytes) {
        this.context = context;
        this.path = path;
        this.encoding = encoding;
        this.sentBytes = sentBytes;
        limits = new BpLimits(encoding);
        SstSettings settings = new SstSettings(context.options());
        queueBytes = settings.queueBytes();
        statistics = settings.statistics();
        spill = Staging.spillBeside(path);
        queue = new StepQueue(
                settings, warning -> context.problems().accept(Problem.warning(path.toString(), warning)));
        server = new Server(settings, queue);
        contact = ContactFile.textOf(server.streamId, server.address());
        try {
            SecretFile.createDirectory(spill);
            server.start();
            SecretFile.publish(path, contact, settings.permissions());
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, this::shutDown);
        }
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public void write(Draft iteration, List<Piece> pieces) {
        failed = true;
        stepOf(iteration).builder.write(iteration, pieces);
        failed = false;
    }

    @Override
    public void send(Draft iteration, List<Piece> pieces, Draft root, List<Piece> rootPieces) {
        failed = true;
        OpenStep step = stepOf(iteration);
        for (Subscriber reader : queue.offer(step.builder.finish(iteration, pieces, root, rootPieces), step.values)) {
            reader.outbox.tryAnnounce(reader);
        }
        abandon(iteration);
        failed = false;
    }

    private OpenStep stepOf(Draft iteration) {
        return open.computeIfAbsent(iteration, draft -> {
            Path file = spill.resolve("step" + opened++);
            StepValues values = new StepValues(context.output(), file, pages, queueBytes, sentBytes);
            return new OpenStep(new StreamStep(context, encoding, values, statistics), values);
        });
    }

    @Override
    public void abandon(Draft iteration) {
        OpenStep step = open.remove(iteration);
        if (step != null) {
            step.builder.close();
        }
    }

    @Override
    public long discarded() {
        return queue.discarded();
    }

    @Override
    public void close() {
        Cleanup cleanup = new Cleanup().run(this::withdrawContact);
        List.copyOf(open.keySet()).forEach(iteration -> cleanup.run(() -> abandon(iteration)));
        if (!failed) {
            cleanup.run(queue::end);
        }
        cleanup.run(this::shutDown).finish();
    }

    private void shutDown() {
        queue.clear();
        server.close();
        pages.close();
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running or has run.
        }
        withdrawContact();
        context.output().deleteTree(spill);
    }

    /** Another hook may still commit and close, but must not keep the JVM waiting for a reader. */
    private void onExit() {
        queue.hurry();
        withdrawContact();
    }

    /** A writer of ADIOS2 takes no lock, and may have put its own file there. */
    private void withdrawContact() {
        if (contact.equals(ContactFile.textAt(context.storage(), path))) {
            context.output().delete(path);
        }
    }
}
