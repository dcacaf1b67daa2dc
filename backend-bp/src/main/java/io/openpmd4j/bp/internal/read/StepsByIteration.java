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
    private final Step step;
    private @Nullable Attribute identity;
    private boolean ours;
    private final Map<Long, Map<String, Attribute>> attributes = new HashMap<>();
    private final Map<Long, List<String>> variables = new HashMap<>();

    StepsByIteration(Step step) {
        this.step = step;
        String prefix = "\0";
        Map<String, Attribute> ofPrefix = new HashMap<>();
        for (Map.Entry<String, Optional<Attribute>> definition :
                step.attributes(name -> true).entrySet()) {
            if (definition.getKey().equals(FlatNames.IDENTITY)
                    || definition.getKey().equals(FlatNames.EDITED)) {
                identity = definition.getValue().orElse(null);
                ours = identity != null && definition.getKey().equals(FlatNames.IDENTITY);
            }
            String name = definition.getKey();
            if (definition.getValue().isEmpty()) {
                continue;
            }
            // The names of an iteration mostly follow each other.
            if (!name.startsWith(prefix, FlatNames.subjectStart(name))) {
                OptionalLong index = FlatNames.iterationOf(name);
                if (index.isEmpty()) {
                    continue;
                }
                prefix = FlatNames.DATA + "/" + Long.toUnsignedString(index.getAsLong()) + "/";
                ofPrefix = attributes.computeIfAbsent(index.getAsLong(), key -> new LinkedHashMap<>());
            }
            ofPrefix.put(name, definition.getValue().get());
        }
        for (String name : step.variableNames()) {
            OptionalLong index = FlatNames.iterationOf(name);
            if (index.isPresent()) {
                variables
                        .computeIfAbsent(index.getAsLong(), key -> new ArrayList<>())
                        .add(name);
            }
        }
    }

    /** Estimates the heap that the parsed step takes. */
    long footprint() {
        long names = step.variableNames().size();
        for (Map<String, Attribute> ofOne : attributes.values()) {
            names += ofOne.size();
        }
        return 400 * names;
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
