package io.openpmd4j.internal.net;

import io.openpmd4j.internal.text.Messages;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * A TCP connection on which no call waits for a silent peer longer than it is told to. One thread may read while another
 * writes, and any may close. An interrupt ends only {@link #awaitInput}, so that no message is cut in two.
 */
public final class Connection implements AutoCloseable {
    private static final int INPUT_BYTES = 16 << 10;

    /** The JDK copies a heap buffer through a direct one of the same size, which it then keeps for the thread. */
    private static final int MAX_HEAP_TRANSFER = 256 << 10;

    private final SocketChannel channel;
    private final Selector readable;
    private final SelectionKey interest;
    private final ByteBuffer input = ByteBuffer.allocateDirect(INPUT_BYTES).limit(0);
    private final String peer;
    private volatile boolean quickAck;
    private @Nullable Selector writable;

    private Connection(SocketChannel channel, Selector readable) throws IOException {
        this.channel = channel;
        this.readable = readable;
        interest = channel.register(readable, SelectionKey.OP_READ);
        peer = describe((InetSocketAddress) channel.getRemoteAddress());
        quickAck = channel.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK);
    }

    public static Connection to(InetSocketAddress address, Duration timeout) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.INET);
        try {
            channel.socket().connect(address, (int) Math.max(1, Math.min(Integer.MAX_VALUE, timeout.toMillis())));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        return of(channel);
    }

    /** Takes over a connected channel. */
    static Connection of(SocketChannel channel) throws IOException {
        Selector selector = null;
        try {
            selector = Selector.open();
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                    .configureBlocking(false);
            return new Connection(channel, selector);
        } catch (IOException e) {
            Selector opened = selector;
            try (channel;
                    opened) {
                throw e;
            }
        }
    }

    private static String describe(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    /** The address and the port of the other side. */
    public String peer() {
        return peer;
    }

    /** Notes that the peer sends small messages at once, so that it needs no prompt acknowledgements, each a packet of its own. */
    public void expectNoDelay() {
        quickAck = false;
    }

    /** Waits for a byte to read. Returns false at the timeout, after {@link #wake}, or if the thread is interrupted. */
    public boolean awaitInput(Duration timeout) throws IOException {
        if (input.hasRemaining()) {
            return true;
        }
        acknowledge();
        return (timeout.isNegative() || select(readable, timeout)) && fill();
    }

    /** As {@link #awaitInput}, and also returns false once there is room to write. */
    public boolean awaitInputOrRoom(Duration timeout) throws IOException {
        try {
            interest.interestOps(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
            boolean arrived = awaitInput(timeout);
            interest.interestOps(SelectionKey.OP_READ);
            return arrived;
        } catch (CancelledKeyException closedByAnotherThread) {
            throw new ClosedChannelException();
        }
    }

    /** Ends the current or the next {@link #awaitInput}, unless a read comes first. */
    public void wake() {
        readable.wakeup();
    }

    /** Fills a buffer. It fails once no byte has come for {@code patience}. */
    public void read(ByteBuffer into, Duration patience) throws IOException {
        while (into.hasRemaining()) {
            if (input.hasRemaining()) {
                int count = Math.min(input.remaining(), into.remaining());
                into.put(into.position(), input, input.position(), count).position(into.position() + count);
                input.position(input.position() + count);
            } else if (!(into.remaining() < INPUT_BYTES ? fill() : readDirectly(into))) {
                acknowledge();
                await(readable, patience);
            }
        }
    }

    /** Sends all that remains in the buffers. It fails once the peer has taken no byte for {@code patience}. */
    public void write(Duration patience, ByteBuffer... parts) throws IOException {
        int first = 0;
        while (first < parts.length) {
            if (!parts[first].hasRemaining()) {
                first++;
            } else if (first == parts.length - 1 ? !offer(parts[first]) : writeSome(parts, first) == 0) {
                await(writable(), patience);
            }
        }
    }

    /** Sends as much as can go without waiting, and returns whether that was all. */
    public boolean offer(ByteBuffer bytes) throws IOException {
        int limit = bytes.limit();
        for (int count = 1; count > 0 && bytes.hasRemaining(); bytes.limit(limit)) {
            count = channel.write(limited(bytes));
        }
        return !bytes.hasRemaining();
    }

    /**
     * Closes once the peer has, or has been silent for a moment. Closing with unread input resets a connection, and the peer
     * might then fail before it has read our last message.
     */
    public void closeGently(Duration patience) {
        try {
            channel.shutdownOutput();
            long end = System.nanoTime() + patience.toNanos();
            while (end - System.nanoTime() > 0 && awaitInput(Duration.ofNanos(end - System.nanoTime()))) {
                input.limit(0);
            }
        } catch (IOException closedByThePeer) {
            // That is what was waited for.
        } finally {
            close();
        }
    }

    @Override
    public synchronized void close() {
        Selector second = writable;
        try (readable;
                second) {
            channel.close();
        } catch (IOException nothingToSave) {
            // A connection that fails to close is as useless as one that has closed.
        }
    }

    private boolean fill() throws IOException {
        try {
            return received(channel.read(input.clear()));
        } finally {
            input.flip();
        }
    }

    private boolean readDirectly(ByteBuffer into) throws IOException {
        int limit = into.limit();
        try {
            return received(channel.read(limited(into)));
        } finally {
            into.limit(limit);
        }
    }

    private static boolean received(int count) throws EOFException {
        if (count < 0) {
            throw new EOFException("the connection was closed");
        }
        return count > 0;
    }

    private long writeSome(ByteBuffer[] parts, int first) throws IOException {
        int end = first + 1;
        while (end < parts.length && (parts[end].isDirect() || parts[end].remaining() <= INPUT_BYTES)) {
            end++;
        }
        int limit = parts[first].limit();
        try {
            end = limited(parts[first]).limit() < limit ? first + 1 : end;
            return channel.write(parts, first, end - first);
        } finally {
            parts[first].limit(limit);
        }
    }

    private static ByteBuffer limited(ByteBuffer buffer) {
        return buffer.isDirect() || buffer.remaining() <= MAX_HEAP_TRANSFER
                ? buffer
                : buffer.limit(buffer.position() + MAX_HEAP_TRANSFER);
    }

    /** A peer that leaves Nagle's algorithm on holds its next small message until we acknowledge the last, up to 40 ms. */
    private void acknowledge() throws IOException {
        if (quickAck) {
            channel.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
        }
    }

    private synchronized Selector writable() throws IOException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        if (writable == null) {
            writable = Selector.open();
            channel.register(writable, SelectionKey.OP_WRITE);
        }
        return writable;
    }

    private static void await(Selector selector, Duration patience) throws IOException {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            for (Duration left = patience; !select(selector, left); ) {
                interrupted |= Thread.interrupted();
                left = patience.minusNanos(System.nanoTime() - start);
                if (left.isNegative()) {
                    throw new SocketTimeoutException("it was silent for " + Messages.seconds(patience));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean select(Selector selector, Duration timeout) throws IOException {
        try {
            return selector.select(key -> {}, Math.max(1, timeout.toMillis())) > 0;
        } catch (ClosedSelectorException | CancelledKeyException closedByAnotherThread) {
            throw new ClosedChannelException();
        }
    }
}
