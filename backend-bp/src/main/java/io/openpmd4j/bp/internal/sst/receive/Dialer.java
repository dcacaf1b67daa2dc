package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.sst.Contact;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.net.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Connects to the addresses that a contact file and a writer name.
 *
 * @param hosts those that are allowed; any if there are none
 * @param patience the longest silence of a writer that owes an answer
 */
record Dialer(List<String> hosts, Duration patience) {
    WriterLink dial(Contact contact) {
        try {
            InetSocketAddress address = new InetSocketAddress(contact.host(), contact.port());
            if (!hosts.isEmpty() && !isAllowed(address)) {
                throw new MisuseException(
                        "the writer is at " + contact + ", which the option adios2.sst.hosts does not list");
            }
            return new WriterLink(Connection.to(address, patience), patience);
        } catch (IOException e) {
            throw new StorageException("the writer at " + contact + " cannot be reached (" + e.getMessage() + ")", e);
        }
    }

    Duration patienceOrLonger(Duration wait) {
        return wait.compareTo(patience) > 0 ? wait : patience;
    }

    private boolean isAllowed(InetSocketAddress address) throws UnknownHostException {
        for (String host : hosts) {
            if (Arrays.asList(InetAddress.getAllByName(host)).contains(address.getAddress())) {
                return true;
            }
        }
        return false;
    }
}
