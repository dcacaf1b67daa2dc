package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.data.Attribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A step in group or file encoding, divided among its iterations in one pass: it may hold thousands. */
final class StepsByIteration {
    /** An iteration with a few records has dozens of attributes, and a map that starts small would grow three times. */
    private static final int SLOTS = 128;

    private final Step step;
    private @Nullable Attribute identity;
    private boolean ours;
    private final Map<Long, Map<String, Attribute>> attributes = new HashMap<>();
    private final Map<Long, List<String>> variables = new HashMap<>();

    // The names of an iteration mostly follow each other.
    private @Nullable String latestPrefix;
    private Map<String, Attribute> latest = Map.of();

    StepsByIteration(Step step) {
        this.step = step;
        step.forEachAttribute(name -> true, this::define);
        for (String name : step.variableNames()) {
            OptionalLong index = FlatNames.iterationOf(name);
            if (index.isPresent()) {
                variables
                        .computeIfAbsent(index.getAsLong(), key -> new ArrayList<>())
                        .add(name);
            }
        }
    }

    private void define(String name, Optional<Attribute> value) {
        if (name.equals(FlatNames.IDENTITY) || name.equals(FlatNames.EDITED)) {
            identity = value.orElse(null);
            ours = identity != null && name.equals(FlatNames.IDENTITY);
        }
        if (latestPrefix == null || !name.startsWith(latestPrefix, FlatNames.subjectStart(name))) {
            OptionalLong index = FlatNames.iterationOf(name);
            if (index.isEmpty()) {
                return;
            }
            latestPrefix = FlatNames.iterationPrefix(name);
            latest = attributes.computeIfAbsent(index.getAsLong(), key -> new LinkedHashMap<>(SLOTS));
        }
        if (value.isPresent()) {
            latest.put(name, value.get());
        } else {
            latest.remove(name);
        }
    }

    /** Estimates the heap that the parsed step takes. */
    long footprint() {
        long names = step.variableNames().size();
        for (Map<String, Attribute> ofOne : attributes.values()) {
            names += ofOne.size();
        }
        return 400 * names + 4L * SLOTS * attributes.size();
    }

    @Nullable
    Attribute identity() {
        return identity;
    }

    /** Whether this library wrote the step. */
    boolean isOurs() {
        return ours;
    }

    Step step() {
        return step;
    }

    Map<String, Attribute> attributesOf(long index) {
        return attributes.getOrDefault(index, Map.of());
    }

    List<String> variablesOf(long index) {
        return variables.getOrDefault(index, List.of());
    }
}
