package io.openpmd4j.bp.internal.read;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.tree.NameTable;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of any step in variable encoding, where a step stores only those that changed. For each name it keeps
 * one bit a step and the value last asked for, so a lookup reads no step but those that define what it returns.
 */
final class AttributeHistory {
    private final Map<String, Map<String, Track>> byOwner = new LinkedHashMap<>();

    /** Thousands of owners have attributes of the same few names. */
    private final Map<String, String> keys = new HashMap<>();

    private static final class Track {
        final int firstStep;

        @Nullable
        BitSet definedAfterFirst;

        int loadedStep = -1;

        @Nullable
        Attribute loaded;

        Track(int firstStep) {
            this.firstStep = firstStep;
        }

        /** Returns the step whose definition holds at {@code step}, or -1. */
        int sourceAt(int step) {
            return step < firstStep
                    ? -1
                    : firstStep
                            + (definedAfterFirst == null
                                    ? 0
                                    : Math.max(0, definedAfterFirst.previousSetBit(step - firstStep)));
        }
    }

    void define(String name, int step) {
        Map<String, Track> tracks = byOwner.computeIfAbsent(FlatNames.ownerOf(name), owner -> new NameTable<>());
        String key = keyOf(name);
        Track track = tracks.get(key);
        if (track == null) {
            tracks.put(Objects.requireNonNullElse(keys.putIfAbsent(key, key), key), new Track(step));
        } else {
            track.definedAfterFirst = track.definedAfterFirst != null ? track.definedAfterFirst : new BitSet();
            track.definedAfterFirst.set(step - track.firstStep);
        }
    }

    /** The full paths of all that ever had an attribute. */
    Collection<String> owners() {
        return byOwner.keySet();
    }

    /** Returns the attributes and markers of a group or a variable as of a step, by their flat names. */
    Map<String, Attribute> at(int step, String owner, IntFunction<Step> steps) {
        Map<String, Attribute> values = new LinkedHashMap<>();
        for (Map.Entry<String, Track> entry :
                byOwner.getOrDefault(owner, Map.of()).entrySet()) {
            Track track = entry.getValue();
            int source = track.sourceAt(step);
            if (source >= 0 && source != track.loadedStep) {
                load(steps.apply(source), source, step);
            }
            if (source >= 0 && source != track.loadedStep) {
                throw new DamagedDataException("step " + source + " has changed since the file was opened");
            }
            if (source >= 0 && track.loaded != null) {
                String key = entry.getKey();
                int slash = key.lastIndexOf('/');
                values.put(
                        slash == 0 ? owner + key : key.substring(0, slash) + owner + key.substring(slash),
                        track.loaded);
            }
        }
        return values;
    }

    private void load(Step from, int source, int step) {
        Predicate<String> holds = name -> {
            Track track = trackOf(name);
            return track != null && track.sourceAt(step) == source;
        };
        from.forEachAttribute(holds, (name, value) -> {
            Track track = requireNonNull(trackOf(name));
            track.loadedStep = source;
            track.loaded = value.orElse(null);
        });
    }

    private @Nullable Track trackOf(String name) {
        Map<String, Track> tracks =
                FlatNames.inStep(name) && !FlatNames.isGroupMarker(name) ? byOwner.get(FlatNames.ownerOf(name)) : null;
        return tracks == null ? null : tracks.get(keyOf(name));
    }

    /** Returns a flat name without its owner. */
    private static String keyOf(String name) {
        int subject = FlatNames.subjectStart(name);
        String last = name.substring(name.lastIndexOf('/'));
        return subject > 0 ? name.substring(0, subject) + last : last;
    }
}
