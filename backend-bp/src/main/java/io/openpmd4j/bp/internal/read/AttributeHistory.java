package io.openpmd4j.bp.internal.read;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The attributes of any step in variable encoding, where a step stores only those that changed. For each name it keeps
 * one bit a step and the value last asked for, so a lookup reads no step but those that define what it returns.
 */
final class AttributeHistory {
    private final Steps steps;
    private final Map<String, Track> byName = new HashMap<>();
    private final Map<String, List<Track>> byOwner = new LinkedHashMap<>();

    private static final class Track {
        final String name;
        final int firstStep;
        final BitSet definedAfterFirst = new BitSet(0);
        int loadedStep = -1;
        Optional<Attribute> loaded = Optional.empty();

        Track(String name, int firstStep) {
            this.name = name;
            this.firstStep = firstStep;
        }

        /** Returns the step whose definition holds at {@code step}, or -1. */
        int sourceAt(int step) {
            return step < firstStep ? -1 : firstStep + definedAfterFirst.previousSetBit(step - firstStep);
        }
    }

    AttributeHistory(Steps steps) {
        this.steps = steps;
    }

    void define(String name, int step) {
        Track track = byName.get(name);
        if (track == null) {
            track = new Track(name, step);
            byName.put(name, track);
            byOwner.computeIfAbsent(FlatNames.ownerOf(name), owner -> new ArrayList<>())
                    .add(track);
        }
        track.definedAfterFirst.set(step - track.firstStep);
    }

    /** The full paths of all that ever had an attribute. */
    Collection<String> owners() {
        return byOwner.keySet();
    }

    /** Returns the attributes of these groups and variables as of a step. */
    Map<String, Attribute> at(int step, Collection<String> owners) {
        Map<String, Attribute> values = new LinkedHashMap<>();
        for (String owner : owners) {
            for (Track track : byOwner.getOrDefault(owner, List.of())) {
                int source = track.sourceAt(step);
                if (source >= 0 && source != track.loadedStep) {
                    load(source, step);
                }
                if (source >= 0 && source != track.loadedStep) {
                    throw new DamagedDataException("step " + source + " has changed since the file was opened");
                }
                if (source >= 0 && track.loaded.isPresent()) {
                    values.put(track.name, track.loaded.get());
                }
            }
        }
        return values;
    }

    private void load(int source, int step) {
        Predicate<String> holds = name -> {
            Track track = byName.get(name);
            return track != null && track.sourceAt(step) == source;
        };
        for (Map.Entry<String, Optional<Attribute>> definition :
                steps.step(source).attributes(holds).entrySet()) {
            Track track = requireNonNull(byName.get(definition.getKey()));
            track.loadedStep = source;
            track.loaded = definition.getValue();
        }
    }
}
