package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a series in an archive, on a web server or in S3 is reached. Immutable; each {@code with} method returns a copy. */
public final class StorageOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final StorageOptions DEFAULTS = new StorageOptions(new TreeMap<>());

    /** The values that were set, under their keys in option files. */
    private final TreeMap<String, String> values;

    private StorageOptions(Map<String, String> values) {
        this.values = new TreeMap<>(values);
    }

    /** Returns the default options. */
    public static StorageOptions defaults() {
        return DEFAULTS;
    }

    /** Bounds the wait for a connection, and for the next bytes of an answer. */
    public StorageOptions withTimeout(Duration timeout) {
        Options.inRange("the timeout in seconds", timeout.toSeconds(), 0, 86_400);
        return with(
                "timeout",
                Duration.ofMillis(
                        Options.inRange("the timeout in milliseconds", timeout.toMillis(), 1, Integer.MAX_VALUE)));
    }

    /** Returns the bound on each wait for a server; 30 seconds by default. */
    public Duration timeout() {
        return Duration.parse(values.getOrDefault("timeout", "PT30S"));
    }

    /** Sets how often a request is repeated if the connection fails or the server is busy. */
    public StorageOptions withRetries(int retries) {
        return with("retries", Options.inRange("the number of retries", retries, 0, 100));
    }

    /** Returns how often a request is repeated; 5 times by default. */
    public int retries() {
        return Integer.parseInt(values.getOrDefault("retries", "5"));
    }

    /** Bounds the temporary files of a series whose bytes cannot be read in place, as in a compressed archive. */
    public StorageOptions withSpoolBytes(long bytes) {
        return with("spool_bytes", Options.inRange("the spool's size", bytes, 0, Long.MAX_VALUE / 2));
    }

    /** Returns the bound on what is unpacked for one series; 8 GiB by default. */
    public long spoolBytes() {
        return Long.parseLong(values.getOrDefault("spool_bytes", Long.toString(8L << 30)));
    }

    /** Names the local directory for what is unpacked, and for iterations on their way to S3. */
    public StorageOptions withSpoolDirectory(Path directory) {
        return with("spool_directory", directory);
    }

    /** Returns the directory for temporary files; by default that of the JVM. */
    public Path spoolDirectory() {
        return Path.of(values.getOrDefault("spool_directory", System.getProperty("java.io.tmpdir")));
    }

    /** Names a server other than Amazon's, such as {@code https://s3.example.org}. */
    public StorageOptions withS3Endpoint(String url) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw new MisuseException("the S3 endpoint must be http:// or https:// and a host, without a password");
        }
        return with("s3_endpoint", url);
    }

    /** Returns the S3 server, if one was given. */
    public Optional<String> s3Endpoint() {
        return Optional.ofNullable(values.get("s3_endpoint"));
    }

    /** Names the region, in place of that in the environment or the AWS profile. */
    public StorageOptions withS3Region(String region) {
        if (!region.matches("[\\w-]+")) {
            throw new MisuseException("the S3 region must be a name such as eu-central-1, not '" + region + "'");
        }
        return with("s3_region", region);
    }

    /** Returns the region, if one was given. */
    public Optional<String> s3Region() {
        return Optional.ofNullable(values.get("s3_region"));
    }

    /** Sets whether requests go without credentials, as a public bucket takes them. */
    public StorageOptions withS3Anonymous(boolean anonymous) {
        return with("s3_anonymous", anonymous);
    }

    /** Returns whether requests go without credentials; false by default. */
    public boolean s3Anonymous() {
        return Boolean.parseBoolean(values.get("s3_anonymous"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StorageOptions that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /** Returns the values that were set. */
    @Override
    public String toString() {
        return values.toString();
    }

    private StorageOptions with(String key, Object value) {
        TreeMap<String, String> next = new TreeMap<>(values);
        next.put(key, value.toString());
        return new StorageOptions(next);
    }
}
