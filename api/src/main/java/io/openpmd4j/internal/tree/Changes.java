package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.OpenPmdException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an edit does to a node that is stored already. The node itself shows the result. */
public final class Changes {
    private final @Nullable String whyFixed;
    private @Nullable OpenPmdException unreadable;
    private Set<String> attributes = Set.of();
    private Set<String> removedChildren = Set.of();
    private @Nullable List<Box> overwritten;
    private List<KeptPart> kept = List.of();
    private boolean any;

    /** @param whyFixed why the format cannot change the node; null if it can */
    public Changes(@Nullable String whyFixed) {
        this.whyFixed = whyFixed;
    }

    public @Nullable String whyFixed() {
        return whyFixed;
    }

    /** Why the node cannot be read, if so. It then stays as it is, unless it is removed. */
    public @Nullable OpenPmdException unreadable() {
        return unreadable;
    }

    public void setUnreadable(OpenPmdException reason) {
        unreadable = reason;
    }

    /** Whether anything changes in the node or below it. */
    public boolean any() {
        return any;
    }

    /** The names of the attributes that are set, or removed if the node lacks them. All others stay as they are stored. */
    public Set<String> attributes() {
        return attributes;
    }

    /** The names of the stored children that go. A new child may have taken such a name. */
    public Set<String> removedChildren() {
        return removedChildren;
    }

    /** The boxes of a dataset that the caller has stored; null if its values stay. */
    public @Nullable List<Box> overwritten() {
        return overwritten;
    }

    /** The regions of an overwritten dataset that the format takes over from the stored one. All else is written. */
    public List<KeptPart> kept() {
        return kept;
    }

    public void keep(List<KeptPart> regions) {
        kept = regions;
    }

    public void startOverwriting() {
        overwritten = new ArrayList<>();
    }

    void noteAny() {
        any = true;
    }

    void noteAttribute(String name) {
        attributes = with(attributes, name);
    }

    void noteRemoved(String child) {
        removedChildren = with(removedChildren, child);
    }

    private static Set<String> with(Set<String> names, String name) {
        Set<String> grown = names.isEmpty() ? new LinkedHashSet<>() : names;
        grown.add(name);
        return grown;
    }
}
