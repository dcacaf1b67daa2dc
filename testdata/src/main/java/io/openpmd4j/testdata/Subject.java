package io.openpmd4j.testdata;

import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A backend and encoding under test, with what it declares that it cannot hold. The suites check that it refuses just that. */
public abstract class Subject {
    /** Something that a backend may be unable to hold. */
    public enum Gap {
        ATTRIBUTES_OF_HIGHER_RANK,
        EMPTY_NUMBER_LISTS,
        EMPTY_STRING_LISTS,
        TEXT_THAT_IS_NOT_UTF8,
        DATASETS_OF_RANK_ZERO,
        DATASETS_IN_THE_ROOT,
        /** A name cannot have another type or compression in a later iteration. */
        CHANGE_OF_TYPE
    }

    @TempDir
    @SuppressWarnings("NullAway.Init")
    protected Path directory;

    private Mounts.@Nullable Mount rules;

    /** The series' name, such as {@code run_%T.h5}. */
    protected abstract String name();

    protected Options options() {
        return Options.defaults();
    }

    private Declaration declaration() {
        return Declaration.of(name(), options());
    }

    protected Set<Gap> gaps() {
        return declaration().gaps();
    }

    protected Set<DataType> refusedDatasetTypes() {
        return declaration().refusedDatasetTypes();
    }

    protected Set<DataType> refusedAttributeTypes() {
        return declaration().refusedAttributeTypes();
    }

    /** The type that comes back, where the format does not tell two apart. */
    protected DataType readBackAs(DataType type) {
        return type == DataType.CHAR && declaration().equals(Declaration.HDF5) ? DataType.INT8 : type;
    }

    /** The compressions that it offers. */
    protected List<Compression> compressions() {
        return declaration().compressions().stream().map(Compression::parse).toList();
    }

    /** Whether it is a text format, which is read and written whole. */
    protected boolean isText() {
        return declaration().equals(Declaration.TEXT);
    }

    /** Whether the tests run under {@link WindowsRules}. A backend that acts differently there runs them both ways. */
    protected boolean followsWindowsRules() {
        return true;
    }

    /** False if the series lies in an archive or on a server. The random tests are smaller there. */
    protected boolean isLocal() {
        return true;
    }

    /** The directory in which series are written. */
    protected Path home() {
        return directory;
    }

    /** Brings a series as it is now to the storage from which it is read, and returns its path there. */
    protected Path publish(Path written) {
        return written;
    }

    @BeforeEach
    public final void mountRules() {
        rules = followsWindowsRules() ? Mounts.mount(Staging.parentOf(directory), new WindowsRules()) : null;
    }

    @AfterEach
    public final void unmountRules() {
        if (rules != null) {
            rules.close();
        }
    }

    protected final Path path() {
        return home().resolve(name());
    }

    protected final Path pathIn(String folder) {
        return home().resolve(folder).resolve(name());
    }

    protected final boolean isFileBased() {
        return name().contains("%");
    }

    protected final Series create() {
        return Series.create(path(), options());
    }

    protected final Series append() {
        return Series.append(path(), options());
    }

    protected final Series open() {
        return open(path());
    }

    protected final Series open(Path written) {
        return Series.open(publish(written), readOptions());
    }

    protected final Options readOptions() {
        return Options.defaults().withStorage(options().storage());
    }

    /** Checks each {@link Sample} of the series, and returns their indices. */
    protected final List<Long> wholeIterations() {
        try (Series series = open()) {
            return Sample.wholeIterations(series);
        }
    }
}
