package io.openpmd4j.testdata.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The JDK's server on 127.0.0.1. It records the requests, and lets a test answer any of them in its place. */
public abstract class TestServer implements AutoCloseable {
    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = Collections.synchronizedList(new ArrayList<>());
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicLong bytesSent = new AtomicLong();
    private volatile Fault fault = (number, exchange) -> false;

    /** Sees each request first. */
    public interface Fault {
        /** Returns whether it has dealt with the request. If it has sent nothing, the connection is dropped. */
        boolean strike(int number, HttpExchange exchange) throws IOException;
    }

    /** @param tls null for plain HTTP */
    protected TestServer(@Nullable SSLContext tls) {
        try {
            server = tls == null ? HttpServer.create() : HttpsServer.create();
            if (server instanceof HttpsServer secure) {
                secure.setHttpsConfigurator(new HttpsConfigurator(tls));
            }
            server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 64);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
    }

    protected final void start() {
        server.createContext("/", exchange -> {
            try (exchange) {
                String range = exchange.getRequestHeaders().getFirst("Range");
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI()
                        + (range == null ? "" : " " + range));
                if (!fault.strike(count.getAndIncrement(), exchange)) {
                    serve(exchange);
                }
            }
        });
        server.start();
    }

    /** Gives the usual answer. */
    public abstract void serve(HttpExchange exchange) throws IOException;

    /** Returns its address, without a slash at the end. */
    public final String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** Starts counting afresh, with a fault. */
    public final void inject(Fault next) {
        requests.clear();
        count.set(0);
        bytesSent.set(0);
        fault = next;
    }

    public final void reset() {
        inject((number, exchange) -> false);
    }

    /**
     * Runs a reader once for each of its requests, which gets one of the faults in turn, or with {@code -Dfaults.step=1} each.
     * It may succeed all the same, or fail with a {@link StorageException} at a place that starts with {@code top}.
     */
    public final void failEachRequest(Runnable reader, String top, List<Fault> faults) {
        reset();
        reader.run();
        int step = Integer.getInteger("faults.step", faults.size());
        assertThat(requests).isNotEmpty();
        for (int failing = requests.size() - 1; failing >= 0; failing--) {
            for (int kind = failing % step; kind < faults.size(); kind += step) {
                Fault chosenFault = faults.get(kind);
                int chosen = failing;
                inject((number, exchange) -> number == chosen && chosenFault.strike(number, exchange));
                try {
                    reader.run();
                } catch (StorageException e) {
                    assertThat(e.place()).startsWith(top);
                    assertThat(e.reason()).doesNotContain("no such file or", "no file matches");
                }
            }
        }
        reset();
    }

    /** Returns the fault that answers with a status alone. */
    public static Fault status(int status) {
        return (number, exchange) -> answer(exchange, status);
    }

    /** A fault: the body ends before its stated length. */
    public static boolean cutShort(int number, HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "text/html");
        exchange.sendResponseHeaders(200, 5000);
        exchange.getResponseBody().write(new byte[10]);
        exchange.getResponseBody().flush();
        return true;
    }

    public final List<String> requests() {
        return List.copyOf(requests);
    }

    public final long bytesSent() {
        return bytesSent.get();
    }

    /** Answers with a status alone, and returns true. */
    public static boolean answer(HttpExchange exchange, int status) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(status, -1);
        return true;
    }

    public final void send(HttpExchange exchange, int status, byte[] body) throws IOException {
        bytesSent.addAndGet(body.length);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    /** The content of a file. */
    protected interface Content {
        byte[] read(long position, int length) throws IOException;
    }

    /** Sends the range that is asked for, or else all. */
    protected final void sendRange(HttpExchange exchange, long size, Content content) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (range == null) {
            send(exchange, 200, content.read(0, (int) size));
            return;
        }
        String[] ends = range.substring("bytes=".length()).split("-", -1);
        long first = Long.parseLong(ends[0]);
        long last = Math.min(size - 1, Long.parseLong(ends[1]));
        if (first >= size) {
            answer(exchange, 416);
            return;
        }
        exchange.getResponseHeaders().set("Content-Range", "bytes " + first + "-" + last + "/" + size);
        send(exchange, 206, content.read(first, (int) (last - first + 1)));
    }

    @Override
    public final void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
