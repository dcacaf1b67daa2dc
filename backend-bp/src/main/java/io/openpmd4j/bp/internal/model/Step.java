package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Attribute;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The metadata of one step, as flat names. Not thread-safe. */
public interface Step {
    /**
     * Returns the attributes that this step defines, or with an empty value deletes. The filter sees every name, and
     * only the values that it accepts are decoded.
     */
    Map<String, Optional<Attribute>> attributes(Predicate<String> wanted);

    Collection<String> variableNames();

    Variable variable(String name);
}
