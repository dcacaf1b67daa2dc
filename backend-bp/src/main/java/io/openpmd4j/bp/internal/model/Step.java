package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Attribute;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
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

    /** Returns the step for a holder that needs only its variables, and should keep no more in memory. */
    default Step variablesOnly() {
        return this;
    }

    /** As {@link #attributes}, without holding all their names. Of two with one name the later holds. */
    default void forEachAttribute(Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> action) {
        attributes(wanted).forEach(action);
    }
}
