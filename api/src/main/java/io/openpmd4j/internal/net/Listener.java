package io.openpmd4j.internal.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** A TCP port on one IPv4 address. */
public final class Listener implements AutoCloseable {
    private static final int BACKLOG = 512;

    private final ServerSocketChannel channel;
    private final InetSocketAddress address;

    /** @param wanted with the port 0, any free one is taken */
    public Listener(InetSocketAddress wanted) throws IOException {
        channel = ServerSocketChannel.open(StandardProtocolFamily.INET);
        try {
            address = (InetSocketAddress) channel.bind(wanted, BACKLOG).getLocalAddress();
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Waits for the next connection; null once the listener is closed. */
    public @Nullable Connection accept() throws IOException {
        try {
            return Connection.of(channel.accept());
        } catch (ClosedChannelException closed) {
            return null;
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException nothingToSave) {
            // No further connection is accepted either way.
        }
    }
}
