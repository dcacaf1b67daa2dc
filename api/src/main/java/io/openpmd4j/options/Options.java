package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.settings.OptionText;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The immutable options of a series. Start from {@link #defaults()}; each {@code with} method returns a copy. */
public final class Options implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Options DEFAULTS = new Options(new Fields());

    /** The values. */
    private final Fields fields;

    /** Changed only between being copied and being handed to a new {@code Options}. */
    private static final class Fields implements Cloneable, Serializable {
        private static final long serialVersionUID = 1;

        @Nullable
        String backend;

        @Nullable
        Encoding encoding;

        @Nullable
        String statisticsDirectory;

        @Nullable
        String rankTableHost;

        @Nullable
        StorageOptions storage;

        boolean overwrite;
        boolean plainTree;
        boolean strict;
        boolean background;
        List<DatasetRule> datasetRules = List.of();
        long bufferBytes = 16 << 20;
        int batch = 1;
        Durability durability = Durability.PROCESS;
        boolean flushOnExit = true;
        boolean mapping = true;
        int threads = Math.min(8, Runtime.getRuntime().availableProcessors());
        Rank rank = Rank.of(0, 1);
        long rankTimeoutMillis = 600_000;
        Map<String, String> settings = Map.of();
        List<String> ignoredKeys = List.of();

        /** Every field under its key in option files. */
        Map<String, @Nullable Object> byKey() {
            Map<String, @Nullable Object> all = new TreeMap<>(settings);
            all.put("backend", backend);
            all.put("encoding", encoding);
            all.put("statistics_directory", statisticsDirectory);
            all.put("storage", storage);
            all.put("overwrite", overwrite);
            all.put("plain_tree", plainTree);
            all.put("strict", strict);
            all.put("background", background);
            all.put("dataset", datasetRules.toString());
            all.put("buffer_bytes", bufferBytes);
            all.put("batch", batch);
            all.put("durability", durability);
            all.put("flush_on_exit", flushOnExit);
            all.put("mapping", mapping);
            all.put("threads", threads);
            all.put("rank", rank);
            all.put("rank_table", rankTableHost);
            all.put("rank_timeout", Duration.ofMillis(rankTimeoutMillis));
            all.put("ignored", ignoredKeys);
            return all;
        }

        Fields copy() {
            try {
                return (Fields) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private Options(Fields fields) {
        this.fields = fields;
    }

    /** Returns the default options. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /**
     * Parses options from JSON, from TOML, or from the file that {@code @path} names. The keys are those of openPMD-api
     * and the names of the {@code with} methods in snake case; the manual lists them.
     *
     * @throws MisuseException if the text is malformed, or has an unknown key or a wrong value
     * @throws io.openpmd4j.error.UnsupportedFeatureException if it asks for lossy compression or an ADIOS2 engine that is not here
     */
    public static Options parse(String text) {
        String bare = text.strip();
        // Programs pass these for "no options", and should not pay for loading a parser.
        return bare.isEmpty() || bare.equals("{}") ? DEFAULTS : OptionKeys.read(OptionText.parse(text));
    }

    /**
     * Names the backend, which otherwise follows from the file's content or extension.
     *
     * @param name {@code hdf5}, {@code adios2} (for BP), {@code zarr}, {@code json} or {@code toml}
     */
    public Options withBackend(String name) {
        Fields next = fields.copy();
        next.backend = name.toLowerCase(Locale.ROOT);
        return new Options(next);
    }

    /** Returns the backend's name, if one was given. */
    public Optional<String> backend() {
        return Optional.ofNullable(fields.backend);
    }

    /** Sets the encoding of a new series. The default is file with {@code %T}, and otherwise the backend's best. */
    public Options withEncoding(Encoding encoding) {
        Fields next = fields.copy();
        next.encoding = encoding;
        return new Options(next);
    }

    /** Returns the encoding, if one was given. */
    public Optional<Encoding> encoding() {
        return Optional.ofNullable(fields.encoding);
    }

    /** Lets a new series replace an existing one: all of its files, and nothing else. */
    public Options withOverwrite(boolean overwrite) {
        Fields next = fields.copy();
        next.overwrite = overwrite;
        return new Options(next);
    }

    /** Returns whether a new series may replace an existing one; false by default. */
    public boolean overwrite() {
        return fields.overwrite;
    }

    /** Sets how all datasets are stored. Later calls take precedence. */
    public Options withDatasets(DatasetOptions options) {
        return withRule(new DatasetRule(null, List.of(), options));
    }

    /**
     * Sets how some datasets are stored: those whose path, such as {@code meshes/E/x} or {@code /data/1/meshes/E/x},
     * matches the regular expression in full. Later calls take precedence.
     */
    public Options withDatasets(String select, DatasetOptions options) {
        DatasetRule.Choice choice = new DatasetRule.Choice(DatasetRule.compile(select), options);
        return withRule(new DatasetRule(null, List.of(choice), DatasetOptions.defaults()));
    }

    /** Returns what these options say of the dataset at {@code path} in an iteration, written with a backend. */
    public DatasetOptions datasetOptions(String backend, long iteration, String path) {
        DatasetOptions result = DatasetOptions.defaults();
        for (DatasetRule rule : fields.datasetRules) {
            result = rule.optionsFor(backend, iteration, path).orElse(result);
        }
        return result;
    }

    /** Bounds the memory that queued changes may take before they are flushed. */
    public Options withBufferBytes(long bytes) {
        Fields next = fields.copy();
        next.bufferBytes = inRange("the write buffer's size", bytes, 1024, 1 << 30);
        return new Options(next);
    }

    /** Returns the bound of the write buffer; 16 MiB by default. */
    public long bufferBytes() {
        return fields.bufferBytes;
    }

    /** Lets commits wait until this many are pending, the buffer is full, or the series is flushed or closed. */
    public Options withBatch(int commits) {
        Fields next = fields.copy();
        next.batch = (int) inRange("the batch size", commits, 1, Integer.MAX_VALUE);
        return new Options(next);
    }

    /** Returns the number of commits in a batch; 1 by default. */
    public int batch() {
        return fields.batch;
    }

    /**
     * Lets {@code commit()} return while another thread writes. The write buffer then serves as two halves, one filling
     * and one draining, so it should hold two iterations. A commit is safe once {@code flush()} or {@code close()} has
     * returned, and an error surfaces at the next call.
     */
    public Options withBackground(boolean background) {
        Fields next = fields.copy();
        next.background = background;
        return new Options(next);
    }

    /** Returns whether commits are written in the background; false by default. */
    public boolean background() {
        return fields.background;
    }

    /**
     * Writes only what the caller puts into the tree: no default attributes or groups, and no openPMD checks at commit.
     * The first iteration adds the three attributes that say where iterations are. For copying and repairing files.
     */
    public Options withPlainTree(boolean plain) {
        Fields next = fields.copy();
        next.plainTree = plain;
        return new Options(next);
    }

    /** Returns whether the standard's defaults and checks are off; false by default. */
    public boolean plainTree() {
        return fields.plainTree;
    }

    /**
     * Refuses a commit, or an attribute of the root, that {@code Check} would find an error in. Otherwise it is stored, and the
     * errors are added to the series' problems.
     */
    public Options withStrict(boolean strict) {
        Fields next = fields.copy();
        next.strict = strict;
        return new Options(next);
    }

    /** Returns whether what breaks the standard is refused; false by default. */
    public boolean strict() {
        return fields.strict;
    }

    /** Sets what a flushed commit survives. */
    public Options withDurability(Durability durability) {
        Fields next = fields.copy();
        next.durability = durability;
        return new Options(next);
    }

    /** Returns what a flushed commit survives; the death of the process by default. */
    public Durability durability() {
        return fields.durability;
    }

    /** Sets whether waiting commits are flushed when the JVM shuts down, as it does on SIGTERM. */
    public Options withFlushOnExit(boolean flush) {
        Fields next = fields.copy();
        next.flushOnExit = flush;
        return new Options(next);
    }

    /** Returns whether waiting commits are flushed when the JVM shuts down; true by default. */
    public boolean flushOnExit() {
        return fields.flushOnExit;
    }

    /**
     * Sets whether large uncompressed reads may map the file. They do so only for local pages that are in memory already, and
     * unmap them at once. Turn it off on a network file system that serves mappings badly.
     */
    public Options withMapping(boolean allowed) {
        Fields next = fields.copy();
        next.mapping = allowed;
        return new Options(next);
    }

    /** Returns whether reads may map files; true by default. */
    public boolean mapping() {
        return fields.mapping;
    }

    /** Bounds the threads that compress and move data, the calling one included. */
    public Options withThreads(int threads) {
        Fields next = fields.copy();
        next.threads = (int) inRange("the number of threads", threads, 1, 1024);
        return new Options(next);
    }

    /** Returns the bound on threads; by default the number of processors, up to 8. */
    public int threads() {
        return fields.threads;
    }

    /**
     * Makes closing the series write the process's I/O and peak memory to a small file in this directory, for
     * {@code openpmd report}. The I/O of all series that name the directory is summed.
     */
    public Options withStatisticsDirectory(Path directory) {
        Fields next = fields.copy();
        next.statisticsDirectory = directory.toString();
        return new Options(next);
    }

    /** Returns the directory for the process's statistics record, if one was given. */
    public Optional<Path> statisticsDirectory() {
        return fields.statisticsDirectory == null ? Optional.empty() : Optional.of(Path.of(fields.statisticsDirectory));
    }

    /**
     * Makes this process one of several that write an HDF5, BP or Zarr series together, on a file system that they share. All of
     * them then create or continue it, commit the same iterations in the same order, truncate it and close it; each of
     * these calls waits for the other ranks. An iteration is the union of what the ranks write, by the rules of
     * {@code SharedIteration}, and the root is that of rank 0. Reading is not affected.
     */
    public Options withRank(Rank rank) {
        Fields next = fields.copy();
        next.rank = rank;
        return new Options(next);
    }

    /** Returns the place of this process; by default it is the only one. */
    public Rank rank() {
        return fields.rank;
    }

    /**
     * Has the series record on which host each rank runs, for {@code Series.rankTable}. Rank 0's options decide whether it
     * does; a rank that names no host is listed with its {@link Rank#hostName}.
     *
     * @param host the name of this process' host, usually {@link Rank#hostName}
     */
    public Options withRankTable(String host) {
        if (host.isEmpty() || host.indexOf(0) >= 0) {
            throw new MisuseException("a host's name must not be empty or contain NUL");
        }
        Fields next = fields.copy();
        next.rankTableHost = host;
        return new Options(next);
    }

    /** Returns this process' entry for the rank table, if one is to be written. */
    public Optional<String> rankTable() {
        return Optional.ofNullable(fields.rankTableHost);
    }

    /** Bounds each wait for the other ranks. The error names those that are missing. */
    public Options withRankTimeout(Duration timeout) {
        inRange("the ranks' timeout in seconds", timeout.toSeconds(), 0, Integer.MAX_VALUE);
        Fields next = fields.copy();
        next.rankTimeoutMillis = inRange("the ranks' timeout in milliseconds", timeout.toMillis(), 1, Long.MAX_VALUE);
        return new Options(next);
    }

    /** Returns the bound on each wait for the other ranks; ten minutes by default. */
    public Duration rankTimeout() {
        return Duration.ofMillis(fields.rankTimeoutMillis);
    }

    /** Sets how archives, web servers and S3 are reached. */
    public Options withStorage(StorageOptions storage) {
        Fields next = fields.copy();
        next.storage = storage.equals(StorageOptions.defaults()) ? null : storage;
        return new Options(next);
    }

    /** Returns how archives, web servers and S3 are reached. */
    public StorageOptions storage() {
        return fields.storage != null ? fields.storage : StorageOptions.defaults();
    }

    /** Sets an option that only one backend has, such as {@code json.attribute.mode}; the manual lists them. */
    public Options withSetting(String key, String value) {
        String name = key.toLowerCase(Locale.ROOT);
        String choice = value.toLowerCase(Locale.ROOT);
        Settings.check(name, choice);
        Fields next = fields.copy();
        next.settings = new TreeMap<>(fields.settings);
        next.settings.put(name, choice);
        return new Options(next);
    }

    /** Returns the value, in lower case, of an option that only one backend has. */
    public Optional<String> setting(String key) {
        return Optional.ofNullable(fields.settings.get(key));
    }

    /**
     * Returns the keys of parsed text that tune parts of openPMD-api which have no counterpart here. Where something
     * similar is used instead, a remark in parentheses follows the key. A selection of datasets with a shell's star, which
     * selects nothing in a regular expression, is listed too.
     */
    public List<String> ignoredKeys() {
        return fields.ignoredKeys;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Options that && fields.byKey().equals(that.fields.byKey());
    }

    @Override
    public int hashCode() {
        return fields.byKey().toString().hashCode();
    }

    /** Returns what differs from the defaults, such as {@code Options{batch=10, overwrite=true}}. */
    @Override
    public String toString() {
        Map<String, @Nullable Object> changed = fields.byKey();
        changed.entrySet().removeAll(DEFAULTS.fields.byKey().entrySet());
        return "Options" + changed;
    }

    Options withIgnoredKeys(List<String> keys) {
        Fields next = fields.copy();
        next.ignoredKeys = List.copyOf(keys);
        return new Options(next);
    }

    Options withRule(DatasetRule rule) {
        Fields next = fields.copy();
        next.datasetRules = new ArrayList<>(fields.datasetRules);
        next.datasetRules.add(rule);
        List<String> ignored = new ArrayList<>(fields.ignoredKeys);
        ignored.addAll(rule.remarks());
        next.ignoredKeys = List.copyOf(ignored);
        return new Options(next);
    }

    static long inRange(String what, long value, long lowest, long highest) {
        if (value < lowest || value > highest) {
            throw new MisuseException(what + " must be from " + lowest + " to " + highest + ", not " + value);
        }
        return value;
    }
}
