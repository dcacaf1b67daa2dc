package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Encoding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What goes into one step, before it has a number.
 *
 * @param attributes by flat name; an empty value deletes one
 * @param groups the markers of the group table, which get the step's number as their value
 * @param writers the variable records, in the order of the writers' ranks
 * @param encoded more attributes, which can no longer be replaced or moved to another step
 */
public record StepContent(
        Map<String, Optional<Attribute>> attributes,
        Set<String> groups,
        List<VariableRecord> writers,
        AttributeEncoder encoded) {
    public StepContent() {
        this(new LinkedHashMap<>(), new LinkedHashSet<>(), new ArrayList<>(), new AttributeEncoder());
    }

    /** Returns the part of a stored step whose names are accepted. */
    public static StepContent of(Bp5Step step, Predicate<String> kept) {
        StepContent content = new StepContent();
        unwrapPlaceholder(step.attributes(name -> true)).forEach((name, value) -> {
            if (kept.test(name) && FlatNames.isGroupMarker(name)) {
                content.groups.add(name);
            } else if (kept.test(name)) {
                content.attributes.put(name, value);
            }
        });
        for (VariableRecord writer : step.variableRecords()) {
            content.writers.add(writer.only(kept));
        }
        return content;
    }

    public void define(String name, Attribute value) {
        attributes.put(name, Optional.of(value));
    }

    /** Defines an attribute as {@link #of} would find it, with a bool as its byte and its marker. It can then be compared with stored ones. */
    public void defineAsStored(String name, Attribute value) {
        if (value.type() == DataType.BOOL) {
            define(name, Attribute.ofBytes(DataType.UINT8, value.bytes()).withShape(value.shape()));
            define(FlatNames.BOOLEAN + name, Attribute.of(DataType.UINT8, 1L));
        } else {
            define(name, value);
        }
    }

    /** See {@link WriterRecords#amended}. */
    public void amendVariables(Predicate<String> kept, Map<String, Variable> added) {
        List<VariableRecord> amended = WriterRecords.amended(writers, kept, added);
        writers.clear();
        writers.addAll(amended);
    }

    /** Returns the attribute record; see {@link AttributeEncoder#finish}. It can be called once. */
    public List<ByteBuffer> attributeRecord(int step) {
        for (Map.Entry<String, Optional<Attribute>> definition : attributes.entrySet()) {
            encoded.accept(definition.getKey(), definition.getValue().orElse(null));
        }
        return encoded.finish(groups, step);
    }

    /** Adds the content of an earlier step, where this one does not replace it. */
    public void takeEarlier(StepContent earlier) {
        for (Map.Entry<String, Optional<Attribute>> definition : earlier.attributes.entrySet()) {
            attributes.putIfAbsent(definition.getKey(), definition.getValue());
        }
        groups.addAll(earlier.groups);
        if (!earlier.writers.isEmpty()) {
            Set<String> replaced = variableNames();
            addWriters(earlier.writers.stream()
                    .map(writer -> writer.without(replaced))
                    .toList());
        }
    }

    /** Adds the content of a later step, which replaces what this one has under the same names. */
    public void takeLater(StepContent later) {
        attributes.putAll(later.attributes);
        groups.addAll(later.groups);
        Set<String> replaced = later.variableNames();
        for (int i = 0; i < writers.size(); i++) {
            writers.set(i, writers.get(i).without(replaced));
        }
        addWriters(later.writers);
    }

    private void addWriters(List<VariableRecord> others) {
        int kept = writers.size();
        for (VariableRecord writer : others) {
            if (!writer.names().isEmpty()) {
                writers.add(writer);
            }
        }
        if (writers.size() > Math.max(1, kept)) {
            List<VariableRecord> even = WriterRecords.evenOut(List.copyOf(writers), kept);
            writers.clear();
            writers.addAll(even);
        }
    }

    public Set<String> variableNames() {
        Set<String> names = new HashSet<>();
        for (VariableRecord writer : writers) {
            names.addAll(writer.names().keySet());
        }
        return names;
    }

    /**
     * Returns the one step of a series that has a root and no iteration. It claims group encoding, because openPMD-api
     * takes any step in variable encoding for an iteration, and keeps the true values for this library.
     */
    public StepContent asPlaceholder() {
        StepContent step = new StepContent();
        step.takeLater(this);
        List<String> disguised = new ArrayList<>(List.of(FlatNames.PLACEHOLDER));
        step.disguise(FlatNames.ENCODING, Encoding.GROUP.standardName(), disguised);
        step.disguise(FlatNames.ITERATION_FORMAT, "/data/%T/", disguised);
        step.define(FlatNames.PLACEHOLDER, Attribute.of(disguised));
        return step;
    }

    private void disguise(String name, String shown, List<String> disguised) {
        Attribute value = attributes.getOrDefault(name, Optional.empty()).orElse(null);
        if (value != null && value.type() == DataType.STRING && value.rank() == 0) {
            disguised.addAll(List.of(name, value.asString()));
            define(name, Attribute.of(shown));
        }
    }

    /** Undoes {@link #asPlaceholder}, whose list has a title and then names and values in turn. */
    public static Map<String, Optional<Attribute>> unwrapPlaceholder(Map<String, Optional<Attribute>> attributes) {
        Attribute disguised =
                attributes.getOrDefault(FlatNames.PLACEHOLDER, Optional.empty()).orElse(null);
        if (disguised == null || disguised.type() != DataType.STRING) {
            return attributes;
        }
        Map<String, Optional<Attribute>> restored = new LinkedHashMap<>(attributes);
        restored.remove(FlatNames.PLACEHOLDER);
        List<String> words = disguised.asStrings();
        for (int i = 1; i + 1 < words.size(); i += 2) {
            restored.put(words.get(i), Optional.of(Attribute.of(words.get(i + 1))));
        }
        return restored;
    }
}
