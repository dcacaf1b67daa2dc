package io.openpmd4j.viewer;

import io.openpmd4j.Follower;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.viewer.internal.http.PageServer;
import io.openpmd4j.viewer.internal.http.Reply;
import io.openpmd4j.viewer.internal.query.Queries;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Serves a page that shows one series, to a browser on the same machine.
 *
 * <pre>{@code
 * try (Viewer viewer = Viewer.start(Path.of("diags/run_%T.h5"))) {
 *     System.out.println(viewer.uri());
 *     System.in.read();
 * }
 * }</pre>
 *
 * <p>It listens on 127.0.0.1 alone, and answers only requests that have the random token of its address.
 */
public final class Viewer implements AutoCloseable {
    private final Follower follower;
    private final PageServer server;

    private Viewer(Follower follower, PageServer server) {
        this.follower = follower;
        this.server = server;
    }

    /** Opens a series with the default options, and serves it on a free port. */
    public static Viewer start(Path series) {
        return start(series, Options.defaults(), 0);
    }

    /**
     * Opens a series and serves it. It may still be written.
     *
     * @param port 0 for a free one
     */
    public static Viewer start(Path series, Options options, int port) {
        return start(series, options, "", port);
    }

    /**
     * Opens a series with options as {@link Options#parse} reads them. The commands that the page offers repeat these.
     *
     * @param port 0 for a free one
     */
    public static Viewer start(Path series, String options, int port) {
        return start(series, Options.parse(options), options, port);
    }

    private static Viewer start(Path series, Options options, String optionsText, int port) {
        if (port < 0 || port > 0xffff) {
            throw new MisuseException("a port lies between 0 and 65535, not at " + port);
        }
        if (Follower.isStream(series, options)) {
            throw new UnsupportedFeatureException(
                            "a stream shows each iteration only once; convert it to a file, and view that while it grows")
                    .at(series.toString());
        }
        // Jackson loads some 300 classes, and can do so while the series opens.
        new Thread(Reply::header, "openpmd4j-viewer").start();
        Follower follower = Follower.open(series, options, Duration.ZERO);
        try {
            return new Viewer(follower, new PageServer(port, Queries.about(follower, optionsText)));
        } catch (RuntimeException e) {
            follower.close();
            throw e;
        }
    }

    /** Returns the page's address. Whoever has it, and can reach the port, can read the series. */
    public URI uri() {
        return server.uri();
    }

    /** Stops serving, and closes the series. */
    @Override
    public void close() {
        server.close();
        follower.close();
    }
}
