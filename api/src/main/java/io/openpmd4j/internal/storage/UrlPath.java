package io.openpmd4j.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.MisuseException;
import java.io.File;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL as a path, so that patterns, formats and errors treat it like any other. Its text has neither the password nor the
 * query, which may hold a token. {@link URI} cannot parse it, because {@code %T} is no escape.
 */
public final class UrlPath implements Path {
    private static final Pattern URL =
            Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://(?:([^/?#]*)@)?([^/?#]*)(.*)", Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::(\\d{1,5}))?");
    private static final int MAX_PORT = 65535;

    /** A percent sign that starts no escape, or that starts a mark such as %06T. */
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?=0\\d*T|(?!\\p{XDigit}{2}))");

    private final UrlFileSystem server;
    private final boolean absolute;
    private final List<String> names;

    private UrlPath(UrlFileSystem server, boolean absolute, List<String> names) {
        this.server = server;
        this.absolute = absolute;
        this.names = names;
    }

    /** Returns null if the text is no URL. Only HTTP has escapes and a query; elsewhere a key is taken as it is written. */
    public static @Nullable Path parse(String text) {
        Matcher url = URL.matcher(text.strip());
        if (!url.matches()) {
            return null;
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        String rest = url.group(4);
        if (scheme.equals("file") && List.of("", "localhost").contains(url.group(3))) {
            return Path.of(unescape(rest.matches("/[A-Za-z]:/.*") ? rest.substring(1) : rest));
        }
        Matcher host = HOST.matcher(url.group(3));
        if (!host.matches() || (host.group(2) != null && Integer.parseInt(host.group(2)) > MAX_PORT)) {
            throw new MisuseException("it has no valid host or bucket; in a password, write / ? # as %2F %3F %23")
                    .at(scheme + "://...");
        }
        boolean http = scheme.equals("http") || scheme.equals("https");
        String[] parts = http ? rest.replaceFirst("#.*", "").split("\\?", 2) : new String[] {rest};
        Map<String, String> spellings = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String given : split(parts[0])) {
            String name = http ? unescape(given) : given;
            if (http && !BARE_PERCENT.matcher(given).find() && given.matches("[\\w%.~!$&'()*+,;=:@-]+")) {
                spellings.put(name, given);
            }
            names.add(name);
        }
        String userInfo = url.group(2) == null ? "" : unescape(url.group(2));
        String query = parts.length > 1 ? parts[1] : "";
        return new UrlPath(new UrlFileSystem(scheme, url.group(3), userInfo, query, spellings), true, names)
                .normalize();
    }

    static UrlPath of(UrlFileSystem server, String text) {
        return new UrlPath(server, text.startsWith("/"), split(text));
    }

    /** Decodes the escapes in a part of a URL, and leaves any other percent sign as it is. */
    public static String unescape(String text) {
        return URLDecoder.decode(BARE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
    }

    private static List<String> split(String text) {
        List<String> names = new ArrayList<>(List.of(text.split("/", -1)));
        names.removeIf(String::isEmpty);
        return names;
    }

    public String scheme() {
        return server.scheme;
    }

    /** The host with its port, or the bucket. */
    public String host() {
        return server.host;
    }

    /** The user and the password, with a colon between them; empty if there are none. */
    public String userInfo() {
        return server.userInfo;
    }

    /** The names with slashes between them, as an object store takes them. */
    public String key() {
        return String.join("/", names);
    }

    /** Returns the URL to ask for: escaped, with the query, and without the password. */
    public URI toRequest(boolean directory) {
        StringBuilder url = new StringBuilder(server.toString());
        for (String name : names) {
            url.append('/').append(server.spellings.getOrDefault(name, escape(name)));
        }
        url.append(directory || names.isEmpty() ? "/" : "");
        if (!server.query.isEmpty()) {
            url.append('?').append(escapeIllegal(server.query));
        }
        return URI.create(url.toString());
    }

    /** Escapes what a browser would, in a query or a link that is escaped in part. */
    public static String escapeIllegal(String text) {
        return Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%.~!$&'()*+,;=:@/?#\\[\\]-]")
                .matcher(text)
                .replaceAll(illegal -> escape(illegal.group()));
    }

    private static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    @Override
    public FileSystem getFileSystem() {
        return server;
    }

    @Override
    public boolean isAbsolute() {
        return absolute;
    }

    @Override
    public @Nullable Path getRoot() {
        return absolute ? new UrlPath(server, true, List.of()) : null;
    }

    @Override
    public @Nullable Path getFileName() {
        return names.isEmpty() ? null : getName(names.size() - 1);
    }

    @Override
    public @Nullable Path getParent() {
        return names.size() < (absolute ? 1 : 2)
                ? null
                : new UrlPath(server, absolute, names.subList(0, names.size() - 1));
    }

    @Override
    public int getNameCount() {
        return names.size();
    }

    @Override
    public Path getName(int index) {
        return subpath(index, index + 1);
    }

    @Override
    public Path subpath(int beginIndex, int endIndex) {
        return new UrlPath(server, false, names.subList(beginIndex, endIndex));
    }

    @Override
    public boolean startsWith(Path other) {
        return other instanceof UrlPath start
                && start.names.size() <= names.size()
                && start.equals(new UrlPath(server, absolute, names.subList(0, start.names.size())));
    }

    @Override
    public boolean endsWith(Path other) {
        return other instanceof UrlPath end
                && end.names.size() <= names.size()
                && end.equals(end.absolute ? this : subpath(names.size() - end.names.size(), names.size()));
    }

    @Override
    public UrlPath normalize() {
        List<String> kept = new ArrayList<>();
        for (String name : names) {
            if (name.equals("..")
                    && !kept.isEmpty()
                    && !kept.get(kept.size() - 1).equals("..")) {
                kept.remove(kept.size() - 1);
            } else if (!name.equals(".") && !(absolute && name.equals(".."))) {
                kept.add(name);
            }
        }
        return new UrlPath(server, absolute, kept);
    }

    /** A path of another file system counts as one on this server, so that no name in a file leads to a local one. */
    @Override
    public Path resolve(Path other) {
        UrlPath tail = other instanceof UrlPath url ? url : of(server, other.toString());
        if (tail.absolute) {
            return tail;
        }
        List<String> joined = new ArrayList<>(names);
        joined.addAll(tail.names);
        return new UrlPath(server, absolute, joined);
    }

    @Override
    public Path relativize(Path other) {
        if (!(other instanceof UrlPath target) || target.absolute != absolute) {
            throw new IllegalArgumentException(other + " is of another kind than " + this);
        }
        int common = 0;
        while (common < Math.min(names.size(), target.names.size())
                && names.get(common).equals(target.names.get(common))) {
            common++;
        }
        List<String> way = new ArrayList<>(Collections.nCopies(names.size() - common, ".."));
        way.addAll(target.names.subList(common, target.names.size()));
        return new UrlPath(server, false, way);
    }

    @Override
    public URI toUri() {
        return toRequest(false);
    }

    @Override
    public Path toAbsolutePath() {
        return absolute ? this : new UrlPath(server, true, names);
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return toAbsolutePath().normalize();
    }

    @Override
    public File toFile() {
        throw server.onlyForSeries();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw server.onlyForSeries();
    }

    @Override
    public int compareTo(Path other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UrlPath that
                && absolute == that.absolute
                && names.equals(that.names)
                && server.scheme.equals(that.server.scheme)
                && server.host.equalsIgnoreCase(that.server.host);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    @Override
    public String toString() {
        return absolute ? server + "/" + key() : key();
    }
}
