package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.text.Messages;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Base64;

/**
 * Where a writer listens. On the wire it is the base64 of a list of entries, whose keys are hashes of their names.
 *
 * <pre>
 * list     order:u8  integerCount:u8  otherCount:u8  spare:u8  the integers  the others
 * integer  key:u32  value:i32
 * text     key:u32  3:u32  length:u16  bytes with their NUL, padded to 4
 * </pre>
 *
 * @param host a name, or an IPv4 address
 */
public record Contact(String host, int port) {
    /** The list without entries. A writer that cannot call a reader back answers on the reader's own connection. */
    public static final String NONE = "AAAAAA==";

    private static final int IP_ADDR = 0x98023901;
    private static final int IP_PORT = 0x8df2c994;
    private static final int IP_HOST = 0x67fb5ba4;
    private static final int CM_TRANSPORT = 0x8edf88d5;
    private static final int SST_GROUP_ID = 0x59f8f653;
    private static final int TEXT = 3;

    public static String encode(InetSocketAddress address) {
        ByteSink list = new ByteSink(20).u8(0).u8(2).u16(0);
        list.u32(IP_PORT).u32(address.getPort());
        list.u32(IP_ADDR).u32(ByteBuffer.wrap(address.getAddress().getAddress()).getInt());
        return Base64.getEncoder().encodeToString(list.toArray());
    }

    public static Contact parse(String encoded) {
        Bytes list;
        try {
            list = new Bytes(Base64.getDecoder().decode(encoded));
        } catch (IllegalArgumentException e) {
            throw new DamagedDataException("the writer's address is not in base64", e);
        }
        if (list.u8(0) != 0) {
            throw new UnsupportedFeatureException("streams from big-endian machines are not supported");
        }
        String host = "";
        long port = 0;
        long at = 4;
        for (int i = 0; i < list.u8(1); i++, at += 8) {
            if ((int) list.u32(at) == IP_PORT) {
                port = list.u32(at + 4);
            } else if ((int) list.u32(at) == IP_ADDR) {
                host = list.u8(at + 7) + "." + list.u8(at + 6) + "." + list.u8(at + 5) + "." + list.u8(at + 4);
            }
        }
        for (int i = 0; i < list.u8(2) && list.u32(at + 4) == TEXT; i++) {
            Bytes text = list.slice(at + 10, list.u16(at + 8));
            host = hostOf((int) list.u32(at), text.terminated(0).text(), host);
            at = (at + 10 + text.length() + 3) & ~3;
        }
        if (host.isEmpty() || port < 1 || port > 65_535) {
            throw new DamagedDataException("the writer's address lacks a host or a port");
        }
        return new Contact(host, (int) port);
    }

    private static String hostOf(int key, String value, String known) {
        if (key == CM_TRANSPORT && !value.equals("sockets")) {
            throw new UnsupportedFeatureException("the writer uses the transport " + Messages.excerpt(value, 20)
                    + "; only TCP is here, so give it the engine parameter ControlTransport=sockets");
        }
        if (key == SST_GROUP_ID) {
            throw new UnsupportedFeatureException(
                    "the writer asks for a tunnel, which is not here; take its engine parameter RemoteGroup away");
        }
        return key == IP_HOST ? value : known;
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
