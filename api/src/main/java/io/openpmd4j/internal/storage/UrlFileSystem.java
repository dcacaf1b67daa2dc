package io.openpmd4j.internal.storage;

import io.openpmd4j.error.MisuseException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The server of a {@link UrlPath}, with the parts of its URL that no message may show. It names files, and opens none. */
final class UrlFileSystem extends FileSystem {
    final String scheme;
    final String host;
    final String userInfo;
    final String query;

    /** How the given names were escaped, since servers differ on such signs as the plus. */
    final Map<String, String> spellings;

    UrlFileSystem(String scheme, String host, String userInfo, String query, Map<String, String> spellings) {
        this.scheme = scheme;
        this.host = host;
        this.userInfo = userInfo;
        this.query = query;
        this.spellings = spellings;
    }

    @Override
    public Path getPath(String first, String... more) {
        return UrlPath.of(this, more.length == 0 ? first : first + "/" + String.join("/", more));
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public void close() {}

    @Override
    public FileSystemProvider provider() {
        throw onlyForSeries();
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        throw onlyForSeries();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw onlyForSeries();
    }

    @Override
    public WatchService newWatchService() {
        throw onlyForSeries();
    }

    @Override
    public String toString() {
        return scheme + "://" + host;
    }

    MisuseException onlyForSeries() {
        return new MisuseException("it is a URL, which can name only a series; give a local path").at(this + "/...");
    }
}
