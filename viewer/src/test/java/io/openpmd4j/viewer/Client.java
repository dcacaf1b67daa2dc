package io.openpmd4j.viewer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Asks a viewer as its page does. */
record Client(Viewer viewer) implements AutoCloseable {
    record Frame(JsonNode header, List<double[]> arrays) {
        String text(String pointer) {
            return header.at(pointer).asText();
        }
    }

    /** Returns the last frame. In the request, ' stands for ". */
    Frame ask(String query, String request) {
        List<Frame> frames = frames(query, request);
        return frames.get(frames.size() - 1);
    }

    /** Returns all frames but those that only tell the progress. */
    List<Frame> frames(String query, String request) {
        try {
            URLConnection connection =
                    viewer.uri().resolve("api/" + query).toURL().openConnection(Proxy.NO_PROXY);
            connection.setDoOutput(true);
            connection.getOutputStream().write(request.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
            try (InputStream in = connection.getInputStream()) {
                return parse(ByteBuffer.wrap(in.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Frame> parse(ByteBuffer bytes) throws IOException {
        List<Frame> frames = new ArrayList<>();
        while (bytes.hasRemaining()) {
            byte[] text = new byte[bytes.getInt()];
            bytes.get(text);
            Frame frame = new Frame(new ObjectMapper().readTree(text), new ArrayList<>());
            for (JsonNode length : frame.header.get("lengths")) {
                double[] array = new double[length.asInt()];
                bytes.asDoubleBuffer().get(array);
                bytes.position(bytes.position() + Double.BYTES * array.length);
                frame.arrays.add(array);
            }
            if (!frame.header.has("progress")) {
                frames.add(frame);
            }
        }
        return frames;
    }

    @Override
    public void close() {
        viewer.close();
    }
}
