package io.openpmd4j.internal.settings;

import io.openpmd4j.error.MisuseException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The keys of one backend's section in the options, named without that section. Found by {@code ServiceLoader}. */
public interface BackendSettings {
    List<String> SWITCH = List.of("true", "false");

    /** The name of the format, which is also that of its section. */
    String backend();

    /** The keys that {@code Options.withSetting} takes, each with its possible values. */
    default Map<String, List<String>> settings() {
        return Map.of();
    }

    /** The keys that {@code Options.withSetting} takes with a number or a free text. */
    default Set<String> openSettings() {
        return Set.of();
    }

    /** Throws a {@link MisuseException} if one of {@link #openSettings}, here with its section, cannot have a value. */
    default void check(String key, String value) {}

    /** The keys that only openPMD-api acts on. */
    default Set<String> referenceKeys() {
        return Set.of();
    }

    /** Checks the value of one of {@link #referenceKeys}, sets what stands for it here, and notes what has no effect. */
    default void readReferenceKey(OptionValue value, List<String> ignored, BiConsumer<String, String> set) {
        ignored.add(value.key());
    }

    /** The keys that a {@code dataset} section has besides the common ones. */
    default List<String> datasetKeys() {
        return List.of();
    }

    /** Returns the compression that one of {@link #datasetKeys} asks for, as the common key has it; null if it is no compression. */
    default @Nullable String compressionOf(String key, OptionValue value, List<String> ignored) {
        return null;
    }

    /** Returns whether a value that {@link #compressionOf} has accepted also asks for checksums. */
    default boolean asksForChecksums(String key, OptionValue value) {
        return false;
    }
}
