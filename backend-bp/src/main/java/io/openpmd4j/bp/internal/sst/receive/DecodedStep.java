package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * A step of a stream as if it were the only one of a file: with all attributes that hold in it, and no others.
 *
 * @param losesTextLists whether each list of texts has arrived as one empty text
 */
public record DecodedStep(long number, Map<String, Attribute> all, Step variables, boolean losesTextLists)
        implements Step {
    boolean hasIteration() {
        return all.keySet().stream().anyMatch(FlatNames::inStep)
                || variableNames().stream().anyMatch(FlatNames::inStep);
    }

    @Override
    public Map<String, Optional<Attribute>> attributes(Predicate<String> wanted) {
        Map<String, Optional<Attribute>> attributes = new LinkedHashMap<>();
        forEachAttribute(wanted, attributes::put);
        return attributes;
    }

    @Override
    public void forEachAttribute(Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> action) {
        for (Map.Entry<String, Attribute> attribute : all.entrySet()) {
            if (wanted.test(attribute.getKey())) {
                action.accept(attribute.getKey(), Optional.of(attribute.getValue()));
            }
        }
    }

    @Override
    public Collection<String> variableNames() {
        return variables.variableNames();
    }

    @Override
    public Variable variable(String name) {
        return variables.variable(name);
    }
}
