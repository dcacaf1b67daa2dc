package io.openpmd4j.cli.fuzz;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.read.StreamTrees;
import io.openpmd4j.bp.internal.sst.Contact;
import io.openpmd4j.bp.internal.sst.ContactFile;
import io.openpmd4j.bp.internal.sst.FrameReader;
import io.openpmd4j.bp.internal.sst.FrameWriter;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.Outgoing;
import io.openpmd4j.bp.internal.sst.receive.DecodedStep;
import io.openpmd4j.bp.internal.sst.receive.ReceivedStep;
import io.openpmd4j.bp.internal.sst.receive.Request;
import io.openpmd4j.bp.internal.sst.receive.StepDecoder;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Jazzer's target for SST's frames, messages and records. An input is all that one side sends on a connection. No socket is
 * opened: an address in it is only parsed, and the values of each step are zeros.
 */
public final class StreamTarget {
    private static final int MAX_MESSAGE_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 8;

    private static final ReceivedStep.Writer ZEROS = new ReceivedStep.Writer() {
        @Override
        public void fetch(int rank, long step, List<Request> requests) {
            try {
                for (Request request : requests) {
                    request.sink().take(into -> {
                        Slab.zero(into.slice());
                        into.position(into.limit());
                    });
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void release(long step) {}

        @Override
        public int version() {
            return 12;
        }
    };

    private StreamTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            ContactFile.parse(new String(input, 0, Math.min(input.length, 200), StandardCharsets.UTF_8));
        } catch (DamagedDataException | UnsupportedFeatureException noContactFile) {
            // Most inputs are frames.
        }
        try {
            read(input, new ArrayList<>());
        } catch (IOException | DamagedDataException | UnsupportedFeatureException refused) {
            // Any other throwable is a finding.
        }
    }

    /** Reads up to the writer's last message, and adds the paths of the datasets that it finds. */
    static void read(byte[] input, List<String> datasets) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(input);
        FrameReader frames = new FrameReader(into -> {
            int count = into.remaining();
            if (count > rest.remaining()) {
                throw new EOFException();
            }
            into.put(rest.slice(rest.position(), count));
            rest.position(rest.position() + count);
        });
        StepDecoder decoder = new StepDecoder(1, false, warning -> {});
        FormatContext context =
                new FormatContext(Storages.LOCAL, Options.defaults().withThreads(1), problem -> {});
        var origin = new ReceivedStep.Origin(context, Path.of("fuzz.sst"), ZEROS, bytes -> {}, new StreamTrees());
        Bytes preloaded = null;
        while (rest.hasRemaining()) {
            Incoming message = frames.next(MAX_MESSAGE_BYTES);
            switch (message == null ? Message.OTHER : message.message()) {
                case STEP -> walk(origin, decoder.decode(message), preloaded, datasets);
                case REPLY -> frames.readValues(message, 8, values -> values.read(ByteBuffer.allocate(8)));
                case PRELOAD -> preloaded = message.bytes("Data");
                case REGISTER -> message.children("CP_ReaderInfo").forEach(rank -> rank.number("reader_ID"));
                case RESPONSE -> {
                    message.children("cp_WriterInfo").forEach(rank -> Contact.parse(rank.text("ContactInfo")));
                    Optional.ofNullable(message.child("WriterConfigParams"))
                            .ifPresent(all -> all.number("MarshalMethod"));
                }
                default -> {}
            }
        }
    }

    private static void walk(ReceivedStep.Origin origin, DecodedStep decoded, Bytes preloaded, List<String> datasets) {
        if (decoded != null) {
            try (ReceivedStep step = new ReceivedStep(origin, decoded, preloaded)) {
                walk(step.root(), "", 0, datasets);
            }
        }
    }

    private static void walk(StoredNode node, String path, int depth, List<String> datasets) {
        if (node instanceof StoredGroup group && depth < MAX_DEPTH) {
            group.childNames().forEach(name -> walk(group.child(name), path + "/" + name, depth + 1, datasets));
        } else if (node instanceof StoredDataset dataset) {
            datasets.add(path);
            dataset.blocks();
            if (dataset.shape().count() > 0) {
                Box first = dataset.shape().split(64).iterator().next();
                dataset.read(Slab.of(first, Values.allocate(dataset.type(), first.count())));
            }
        }
    }

    /** Returns what real writers have sent, a registration with a reply and a preload, and a contact file. */
    static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>(recordings());
        Outgoing register = new Outgoing(Message.REGISTER).number("ReaderCohortSize", 1);
        register.child("CP_ReaderInfo").text("ContactInfo", Contact.NONE);
        Outgoing reply = new Outgoing(Message.REPLY).bytes("Data", List.of(ByteBuffer.allocate(8)));
        FrameWriter frames = new FrameWriter();
        seeds.add(new ByteSink(1024)
                .bytes(FrameWriter.answer())
                .bytes(frames.frameOf(register))
                .bytes(frames.frameOf(reply))
                .bytes(frames.frameOf(new Outgoing(Message.PRELOAD).bytes("Data", List.of(ByteBuffer.allocate(8)))))
                .toArray());
        seeds.add(ContactFile.textOf(1, new InetSocketAddress("127.0.0.1", 1)).getBytes(StandardCharsets.UTF_8));
        return seeds;
    }

    static List<byte[]> recordings() throws IOException {
        return List.copyOf(
                Bundle.of(Peers.inProject("testdata/fixtures/sst")).files().values());
    }
}
