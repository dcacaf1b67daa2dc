package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Attribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A step in group or file encoding, divided among its iterations in one pass: it may hold thousands. */
final class StepParts {
    private final Step step;
    private final Map<Long, Map<String, Attribute>> attributes = new HashMap<>();
    private final Map<Long, List<String>> variables = new HashMap<>();

    StepParts(Step step) {
        this.step = step;
        for (Map.Entry<String, Optional<Attribute>> definition :
                step.attributes(name -> true).entrySet()) {
            OptionalLong index = Names.iterationOf(definition.getKey());
            if (index.isPresent() && definition.getValue().isPresent()) {
                attributes
                        .computeIfAbsent(index.getAsLong(), key -> new LinkedHashMap<>())
                        .put(definition.getKey(), definition.getValue().get());
            }
        }
        for (String name : step.variableNames()) {
            OptionalLong index = Names.iterationOf(name);
            if (index.isPresent()) {
                variables
                        .computeIfAbsent(index.getAsLong(), key -> new ArrayList<>())
                        .add(name);
            }
        }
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
