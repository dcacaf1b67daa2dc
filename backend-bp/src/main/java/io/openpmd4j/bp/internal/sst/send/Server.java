package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.net.Connection;
import io.openpmd4j.internal.net.Listener;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Listens for the readers of one stream, and gives each connection a {@link Session}. */
final class Server implements AutoCloseable {
    /** Connections that have not shown an ID. Beyond this the oldest is closed, so that idle ones keep no reader out. */
    private static final int MAX_STRANGERS = 64;

    private static final int MAX_CONNECTIONS = 1024;

    final StepQueue queue;
    final Duration timeout;
    final SstSettings.Distribution distribution;

    /** What a reader must know, and learns from the contact file. */
    final long streamId;

    private final SecureRandom random = new SecureRandom();
    private final Listener listener;
    private final Set<Session> sessions = new LinkedHashSet<>();
    private boolean closed;

    Server(SstSettings settings, StepQueue queue) {
        this.queue = queue;
        timeout = settings.timeout();
        distribution = settings.distribution();
        streamId = freshId();
        try {
            listener = new Listener(new InetSocketAddress(addressOf(settings.address()), settings.port()));
        } catch (IOException e) {
            throw new StorageException("cannot listen on " + settings.address() + ": " + e.getMessage(), e);
        }
    }

    /** Finds the IPv4 address of a network interface or of a host, both by name. */
    private static InetAddress addressOf(String name) throws IOException {
        if (name.matches("[^:]+\\.[^:]+:\\d+|localhost:\\d+")) {
            throw new MisuseException("the option adios2.sst.address takes no port; that is adios2.sst.port");
        }
        List<InetAddress> candidates = new ArrayList<>();
        if (!Character.isDigit(name.charAt(0))) {
            NetworkInterface.networkInterfaces()
                    .filter(network -> network.getName().equalsIgnoreCase(name))
                    .forEach(network -> network.inetAddresses().forEach(candidates::add));
        }
        for (InetAddress address : candidates.isEmpty() ? List.of(InetAddress.getAllByName(name)) : candidates) {
            if (address instanceof Inet4Address && !address.isAnyLocalAddress()) {
                return address;
            }
        }
        throw new MisuseException(
                "the option adios2.sst.address must name one IPv4 address of this machine, which readers"
                        + " connect to, or its interface; " + name + " is neither");
    }

    InetSocketAddress address() {
        return listener.address();
    }

    long freshId() {
        return random.nextLong();
    }

    void start() {
        Workers.daemons().execute(this::acceptAll);
    }

    private void acceptAll() {
        while (true) {
            try {
                Connection connection = listener.accept();
                if (connection == null) {
                    return;
                }
                add(new Session(this, connection));
            } catch (IOException outOfHandles) {
                new Backoff(Duration.ofMillis(50)).pause(timeout);
            }
        }
    }

    private synchronized void add(Session session) {
        List<Session> strangers =
                sessions.stream().filter(other -> !other.isAdmitted()).toList();
        if (strangers.size() >= MAX_STRANGERS) {
            strangers.get(0).close();
            sessions.remove(strangers.get(0));
        }
        if (closed || sessions.size() >= MAX_CONNECTIONS) {
            session.close();
        } else {
            sessions.add(session);
            Workers.daemons().execute(session);
        }
    }

    synchronized void forget(Session session) {
        sessions.remove(session);
    }

    @Override
    public synchronized void close() {
        closed = true;
        listener.close();
        sessions.forEach(Session::close);
    }
}
