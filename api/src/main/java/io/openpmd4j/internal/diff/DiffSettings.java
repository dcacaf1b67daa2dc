package io.openpmd4j.internal.diff;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What a comparison has been told to do. */
public final class DiffSettings implements Cloneable {
    public Tolerance tolerance = Tolerance.NONE;
    public boolean strictTypes;
    public Set<String> ignored = Set.of();
    public @Nullable LongPredicate iterations;
    public List<String> includes = List.of();
    public List<String> excludes = List.of();
    public boolean byId;

    /** Returns a changed copy. */
    public DiffSettings with(Consumer<DiffSettings> change) {
        try {
            DiffSettings copy = (DiffSettings) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the settings that are not the default, each after a comma. */
    @Override
    public String toString() {
        return (tolerance.exact()
                        ? ""
                        : ", within " + tolerance.absolute() + " + " + tolerance.relative() + " relative")
                + (strictTypes ? ", with strict types" : "")
                + (ignored.isEmpty() ? "" : ", ignoring " + new TreeSet<>(ignored))
                + (iterations == null ? "" : ", selected iterations")
                + (includes.isEmpty() ? "" : ", including " + includes)
                + (excludes.isEmpty() ? "" : ", excluding " + excludes)
                + (byId ? ", matching particles by id" : "");
    }
}
