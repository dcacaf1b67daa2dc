package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.sst.Contact;
import io.openpmd4j.bp.internal.sst.ContactFile;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.Outgoing;
import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.text.Messages;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reader's place in a stream: what the writer has said of itself, and the connections to its ranks. The reader has one rank,
 * and listens on no port. Thread-safe.
 */
final class Registration implements ReceivedStep.Writer, AutoCloseable {
    private static final int MAX_RANKS = 1 << 20;

    /** What we call ourselves. The writer only echoes it. */
    private static final long READER_ID = 1;

    final WriterLink control;
    final boolean columnMajor;
    final SstSettings.Distribution distribution;

    private final Dialer dialer;
    private final long streamId;
    private final long controlId;
    private final List<Incoming> addresses;
    private final List<Incoming> dataIds;

    /** By address. ADIOS2 answers on the connection of a reader's first request, so none is ever closed early. */
    private final Map<String, WriterLink> links = new HashMap<>();

    /** Whether the writer hands out steps on demand, may still be opening, and has not been asked for one. */
    private volatile boolean unknownToWriter;

    private boolean closed;

    private Registration(Dialer dialer, long streamId, WriterLink control, Incoming response) {
        this.streamId = streamId;
        this.dialer = dialer;
        this.control = control;
        addresses = response.children("cp_WriterInfo");
        dataIds = response.children("dp_WriterInfo");
        if (addresses.isEmpty() || addresses.size() > MAX_RANKS) {
            throw new DamagedDataException("the writer claims " + addresses.size() + " ranks");
        }
        controlId = addresses.get(0).number("WriterID");
        // ADIOS2 hangs if a reader leaves before this, even one that refuses the stream.
        control.send(messageOf(Message.ACTIVATE));
        try {
            Incoming parameters = response.child("WriterConfigParams");
            if (parameters == null || dataIds.size() != addresses.size()) {
                throw new DamagedDataException("the writer's answer is incomplete");
            }
            distribution = distributionOf(parameters.number("StepDistributionMode"));
            unknownToWriter =
                    distribution == SstSettings.Distribution.ON_DEMAND && response.number("NextStepNumber") == 0;
            requireBp5(parameters);
            columnMajor = parameters.number("IsRowMajor") == 0;
            links.put(addresses.get(0).text("ContactInfo"), control);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, this::leave);
        }
    }

    private static void requireBp5(Incoming parameters) {
        if (parameters.number("MarshalMethod") != Message.BP5_MARSHALLING) {
            throw needs("packs its steps in another format than BP5", "MarshalMethod=BP5");
        }
    }

    private static SstSettings.Distribution distributionOf(long code) {
        return Arrays.stream(SstSettings.Distribution.values())
                .filter(known -> known.code == code)
                .findFirst()
                .orElseThrow(() -> needs("hands out its steps in an unknown way", "StepDistributionMode=AllToAll"));
    }

    private static UnsupportedFeatureException needs(String finding, String parameter) {
        return new UnsupportedFeatureException("the writer " + finding + "; give it the engine parameter " + parameter);
    }

    /** Waits for the contact file and for a writer that answers there. The file of a killed writer is waited out. */
    static Registration join(ReadableStorage storage, Path path, Dialer dialer, Duration appearance, Duration timeout) {
        String obstacle = "no writer has started the stream";
        for (Backoff wait = new Backoff(Duration.ofMillis(2)); ; ) {
            String text = ContactFile.textAt(storage, path);
            // A copy of the file is empty at first.
            if (text != null && !text.isEmpty()) {
                ContactFile file = ContactFile.parse(text);
                try {
                    return register(dialer, file, appearance, timeout);
                } catch (StorageException e) {
                    obstacle = e.reason() + ", and no other has started the stream";
                }
            }
            if (!wait.pause(appearance)) {
                throw new StorageException(obstacle + " within " + Messages.seconds(appearance));
            }
        }
    }

    private static Registration register(Dialer dialer, ContactFile file, Duration appearance, Duration timeout) {
        WriterLink link = dialer.dial(file.writer());
        Incoming response;
        try {
            link.send(queryFor(file.streamId()));
            String plane = expect(Message.QUERY_RESPONSE, link.next(dialer.patienceOrLonger(appearance)), file)
                    .text("writer_data_plane");
            if (!plane.equalsIgnoreCase("evpath")) {
                throw needs(
                        "sends its data over " + Messages.excerpt(plane, 20) + ", and only TCP is here",
                        "DataTransport=WAN");
            }
            link.send(registrationFor(file));
            response = awaitResponse(link, file, dialer.patienceOrLonger(timeout));
            if (response != null) {
                return new Registration(dialer, file.streamId(), link, expect(Message.RESPONSE, response, file));
            }
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, link::close);
        }
        Workers.daemons().execute(() -> leaveOnceAnswered(dialer, file, link));
        throw notAdmitted(file);
    }

    /** A running writer of ADIOS2 answers at the end of its next step. */
    private static @Nullable Incoming awaitResponse(WriterLink link, ContactFile file, Duration timeout) {
        try {
            return link.next(timeout);
        } catch (StorageException ended) {
            throw notAdmitted(file);
        }
    }

    /** Ranks that are told to call the reader fail to, and say nothing. */
    private static StorageException notAdmitted(ContactFile file) {
        return new StorageException(
                "the writer at " + file.writer()
                        + " has not admitted this reader (one with several ranks needs the engine parameter CPCommPattern=Min)");
    }

    /** Spares a writer of ADIOS2 the hang that a reader causes by leaving before it is active. */
    private static void leaveOnceAnswered(Dialer dialer, ContactFile file, WriterLink link) {
        try (link) {
            Incoming response = link.next(Duration.ofDays(1));
            if (response != null) {
                new Registration(dialer, file.streamId(), link, response).close();
            }
        } catch (OpenPmdException nobodyWaitsForIt) {
            // The caller has had its error.
        }
    }

    private static Outgoing queryFor(long streamId) {
        return new Outgoing(Message.QUERY).number("writer_ID", streamId).number("writer_response_condition", 1);
    }

    private static Outgoing registrationFor(ContactFile file) {
        Outgoing message = new Outgoing(Message.REGISTER)
                .number("writer_ID", file.streamId())
                .number("writer_response_condition", 2)
                .number("ReaderCohortSize", 1);
        message.child("CP_ReaderInfo").text("ContactInfo", Contact.NONE).number("reader_ID", READER_ID);
        message.child("DP_ReaderInfo").text("ContactString", Contact.NONE).number("reader_ID", READER_ID);
        return message;
    }

    private static Incoming expect(Message wanted, @Nullable Incoming answer, ContactFile file) {
        if (answer == null) {
            throw silent(file);
        }
        if (answer.message() != wanted) {
            throw new DamagedDataException("the writer at " + file.writer() + " answers out of turn");
        }
        return answer;
    }

    private static StorageException silent(ContactFile file) {
        return new StorageException("the writer at " + file.writer() + " does not answer");
    }

    int ranks() {
        return addresses.size();
    }

    /** Asks for one step, where they go out on demand. */
    void requestStep() {
        unknownToWriter = false;
        control.send(messageOf(Message.REQUEST_STEP));
    }

    /** Asks a question that the writer answers once it has dealt with all that we have sent before. */
    void requestEcho() {
        control.send(queryFor(streamId));
    }

    @Override
    public int version() {
        return control.writerVersion();
    }

    @Override
    public void release(long step) {
        control.send(messageOf(Message.RELEASE).number("Timestep", step));
    }

    private Outgoing messageOf(Message message) {
        return new Outgoing(message).number("WSR_Stream", controlId);
    }

    @Override
    public void fetch(int rank, long step, List<Request> requests) {
        long dataId = dataIds.get(rank).number("writer_ID");
        linkTo(rank)
                .fetch(
                        requests,
                        request -> new Outgoing(Message.READ)
                                .number("Timestep", step)
                                .number("Offset", request.offset())
                                .number("Length", request.length())
                                .number("WS_Stream", dataId)
                                .number("RS_Stream", READER_ID));
    }

    private synchronized WriterLink linkTo(int rank) {
        if (closed) {
            throw new MisuseException("the series is closed");
        }
        return links.computeIfAbsent(
                addresses.get(rank).text("ContactInfo"), address -> dialer.dial(Contact.parse(address)));
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            leave();
            links.values().forEach(WriterLink::close);
        }
    }

    /**
     * A running writer of ADIOS2 is left by hanging up. At the end of each step it notes its readers' states, and restores them
     * a moment later. That undoes a ReaderClose which comes in between, and it then waits for ever for that reader. A lost
     * connection can be undone too, but the writer deals with that a second time, two seconds later.
     */
    private void leave() {
        if (control.isOurPeer() || control.hasSaidLastWord()) {
            control.hangUp(List.of(messageOf(Message.READER_CLOSE)));
        } else {
            // While it opens, it misses any loss, and learns of it only when it fails to send a step.
            control.hangUp(unknownToWriter ? List.of(messageOf(Message.REQUEST_STEP)) : List.of());
        }
    }
}
