package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Encoding;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of the attributes that ADIOS2 holds belong to a step. It keeps those of records that were dropped, and of iterations
 * that are over. Showing one of those again would give an iteration without its arrays.
 */
final class CurrentIterations {
    private final Consumer<String> warnings;
    private long lastNumber = -1;

    /** In variable encoding, the indices of the step before. */
    private @Nullable Attribute lastSnapshot;

    /** In the others, the iterations of which the writer had attributes in the step before. */
    private Set<Long> lastDefined = Set.of();

    CurrentIterations(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Returns the attributes that hold in a step. Those of groups that are over are also taken out of {@code all}. */
    Map<String, Attribute> select(long number, Map<String, Attribute> all, Collection<String> variables) {
        boolean afterGap = number != lastNumber + 1;
        lastNumber = number;
        Map<String, Attribute> shown = new LinkedHashMap<>(all);
        boolean hasTable = dropOutdatedMarkers(shown);
        if (Attribute.of(Encoding.VARIABLE.standardName()).equals(all.get(FlatNames.ENCODING))) {
            selectStepwise(number, shown, variables);
        } else {
            Set<Long> wanted = selectGroups(shown, variables, hasTable, afterGap);
            shown.keySet().removeIf(name -> isOutside(name, wanted));
            all.keySet().removeIf(name -> isOutside(name, wanted));
        }
        return shown;
    }

    /** An entry of the group table holds the last step that had its group. Returns whether there is a table. */
    private static boolean dropOutdatedMarkers(Map<String, Attribute> attributes) {
        long latest = -1;
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            if (attribute.getKey().startsWith(FlatNames.GROUP)) {
                latest = Math.max(latest, stepOf(attribute.getValue()));
            }
        }
        long step = latest;
        attributes
                .entrySet()
                .removeIf(entry -> entry.getKey().startsWith(FlatNames.GROUP) && stepOf(entry.getValue()) != step);
        return latest >= 0;
    }

    private static long stepOf(Attribute marker) {
        return marker.type() == DataType.UINT64 && marker.count() == 1 ? marker.asLong() : -1;
    }

    private void selectStepwise(long number, Map<String, Attribute> shown, Collection<String> variables) {
        Attribute snapshot = shown.get(FlatNames.SNAPSHOT);
        boolean hasArrays = variables.stream().anyMatch(FlatNames::inStep);
        if (snapshot == null && (hasArrays || shown.keySet().stream().anyMatch(FlatNames::inStep))) {
            shown.put(FlatNames.SNAPSHOT, Attribute.of(DataType.UINT64, number));
        } else if (snapshot != null && snapshot.equals(lastSnapshot) && hasArrays) {
            warnOfParts(snapshot.toString());
        } else if (snapshot != null && snapshot.equals(lastSnapshot)) {
            shown.keySet().removeIf(name -> FlatNames.inStep(name) || name.equals(FlatNames.SNAPSHOT));
        }
        lastSnapshot = snapshot;
    }

    private Set<Long> selectGroups(
            Map<String, Attribute> shown, Collection<String> variables, boolean hasTable, boolean afterGap) {
        Set<Long> wanted = iterationsOf(variables.stream());
        wanted.stream().filter(lastDefined::contains).forEach(index -> warnOfParts(Long.toUnsignedString(index)));
        Set<Long> defined =
                iterationsOf(shown.keySet().stream().filter(name -> !hasTable || FlatNames.isGroupMarker(name)));
        // After a gap, an iteration that has no arrays beside others that have is one that we have missed.
        if (hasTable || !afterGap || wanted.isEmpty()) {
            defined.stream().filter(index -> !lastDefined.contains(index)).forEach(wanted::add);
        }
        lastDefined = defined;
        return wanted;
    }

    private static Set<Long> iterationsOf(Stream<String> names) {
        Set<Long> indices = new HashSet<>();
        names.forEach(name -> FlatNames.iterationOf(name).ifPresent(indices::add));
        return indices;
    }

    private static boolean isOutside(String name, Set<Long> wanted) {
        OptionalLong index = FlatNames.iterationOf(name);
        return index.isPresent() && !wanted.contains(index.getAsLong());
    }

    private void warnOfParts(String index) {
        warnings.accept("the writer spreads iteration " + index + " over several steps; it comes once for each, with"
                + " the arrays of that step");
    }
}
