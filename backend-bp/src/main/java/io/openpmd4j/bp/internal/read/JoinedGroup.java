package io.openpmd4j.bp.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A group with further children that are made when asked for.
 *
 * @param more gives one of those children, or null; it takes precedence
 * @param fixed answers {@link #whyFixed}
 */
record JoinedGroup(
        StoredGroup base,
        List<String> moreNames,
        Function<String, @Nullable StoredGroup> more,
        Function<String, @Nullable String> fixed)
        implements StoredGroup {
    @Override
    public Map<String, Attribute> attributes() {
        return base.attributes();
    }

    @Override
    public List<String> childNames() {
        List<String> names = base.childNames();
        if (names.isEmpty()) {
            return moreNames;
        }
        List<String> all = new ArrayList<>(names);
        all.addAll(moreNames);
        return all;
    }

    @Override
    public @Nullable StoredNode child(String name) {
        StoredGroup child = more.apply(name);
        return child != null ? child : base.child(name);
    }

    @Override
    public @Nullable String whyFixed(String child) {
        return fixed.apply(child);
    }
}
