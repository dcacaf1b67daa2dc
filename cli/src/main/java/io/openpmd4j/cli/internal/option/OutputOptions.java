package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Follower;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that write a series named OUT. */
public final class OutputOptions {
    @Option(
            names = "--encoding",
            paramLabel = "KIND",
            description = "file, group or variable. Default: file with %%T in OUT, else the backend's best.")
    private @Nullable Encoding encoding;

    @Option(
            names = {"--compression", "--compress"},
            paramLabel = "CODEC",
            description = "none, deflate, zstd, lz4 or bzip2; :LEVEL and :noshuffle may follow. keep: as the input.")
    private @Nullable String compression;

    @Option(
            names = "--chunks",
            paramLabel = "SHAPE",
            split = "[,x]",
            hideParamSyntax = true,
            description = "The chunk shape for datasets with this many axes, such as 64,64,64.")
    private long[] chunks = {};

    @Option(
            names = "--max-error",
            paramLabel = "PATTERN=BOUND",
            split = ",",
            description =
                    "Round before compressing: meshes/E=1e3 (in SI), meshes/*=0.1%% (of the range) or particles=0.1%%:relative.")
    private List<String> errorBounds = new ArrayList<>();

    @Option(
            names = "--checksums",
            negatable = true,
            description = "Write checksums, which every load verifies. Default: for compressed data.")
    private @Nullable Boolean checksums;

    @Option(
            names = "--overwrite",
            description =
                    "Replace an existing OUT, once the new one is complete; in S3, or with --follow or --rank, at the start.")
    private boolean overwrite;

    @Option(
            names = {"--output-options", "--outconfig"},
            paramLabel = "TEXT",
            description = "Options for writing: JSON, TOML or @file.")
    private String outputOptions = "";

    public boolean overwrites() {
        return overwrite;
    }

    /** Returns a job with each {@code --max-error} added to it, in their order. */
    public <T> T withErrorBounds(T job, Bounding<T> bounding) {
        T bounded = job;
        for (String rule : errorBounds) {
            int equals = rule.lastIndexOf('=');
            if (equals < 1) {
                throw new MisuseException(
                        "--max-error takes PATTERN=BOUND, such as 'meshes/*=0.1%', not '" + rule + "'");
            }
            bounded = bounding.add(
                    bounded, rule.substring(0, equals).strip(), ErrorBound.parse(rule.substring(equals + 1)));
        }
        return bounded;
    }

    /** The method {@code withMaxError} of a job. */
    public interface Bounding<T> {
        T add(T job, String pattern, ErrorBound bound);
    }

    /**
     * Returns the size of what a job has copied and, with {@code --compression}, what that has made of it.
     *
     * @param written the output; null if the job has written only a part of it
     */
    public String sizeOf(Conversion.Result result, @Nullable Path written, Options options) {
        String arrays = HumanFormat.bytes(result.bytes()) + " of arrays";
        if (written == null || !namesCompression() || Follower.isStream(written, options)) {
            return arrays;
        }
        try (Series series = Series.open(written, Options.defaults().withStorage(options.storage()))) {
            OptionalLong bytes = series.storedBytes();
            return bytes.isPresent() ? arrays + ", stored in " + HumanFormat.bytes(bytes.getAsLong()) : arrays;
        } catch (StorageException noFileForAnEmptySeries) {
            return arrays;
        }
    }

    boolean namesCompression() {
        return compression != null && !keepsCompression();
    }

    /** Returns whether any option is given that only a series can follow. */
    boolean choosesStorage() {
        return encoding != null
                || compression != null
                || chunks.length > 0
                || checksums != null
                || !errorBounds.isEmpty()
                || !outputOptions.isEmpty();
    }

    public boolean keepsCompression() {
        return "keep".equalsIgnoreCase(compression);
    }

    public Options parse() {
        Options options = Options.parse(outputOptions);
        if (overwrite) {
            options = options.withOverwrite(true);
        }
        if (encoding != null) {
            options = options.withEncoding(encoding);
        }
        if (compression != null && namesCompression()) {
            options = options.withDatasets(DatasetOptions.defaults().withCompression(Compression.parse(compression)));
        }
        if (checksums != null) {
            options = options.withDatasets(DatasetOptions.defaults().withChecksums(checksums));
        }
        return chunks.length == 0
                ? options
                : options.withDatasets(DatasetOptions.defaults().withChunks(chunks));
    }
}
