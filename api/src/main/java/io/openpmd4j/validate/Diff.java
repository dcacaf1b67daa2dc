package io.openpmd4j.validate;

import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.diff.DiffSettings;
import io.openpmd4j.internal.diff.Tolerance;
import io.openpmd4j.internal.diff.TreeDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Compares two series of any backends and encodings: their iterations, and all groups, attributes and arrays.
 *
 * <pre>{@code
 * List<Problem> differences = Diff.of(expected, actual).withTolerance(0, 1e-12).run();
 * }</pre>
 *
 * <p>By default numbers must agree to the bit, except that any NaN equals any other. Attributes are compared by value,
 * a constant equals an array that repeats its value, and a group with nothing in it counts as absent. The attributes
 * that only say how a series is laid out are ignored. Arrays pass through bounded memory, and regions that neither side
 * stores are not read. Each difference is an error, and so is what cannot be read. A comparison is immutable.
 */
public final class Diff {
    private final Series left;
    private final Series right;
    private final DiffSettings settings;

    private Diff(Series left, Series right, DiffSettings settings) {
        this.left = left;
        this.right = right;
        this.settings = settings;
    }

    /** Returns the exact comparison of two open series. */
    public static Diff of(Series left, Series right) {
        return new Diff(left, right, new DiffSettings());
    }

    /**
     * Returns this comparison, taking a and b for equal if {@code |a - b| <= absolute + relative * max(|a|, |b|)}. That
     * holds for attributes too, and for each part of a complex number. Arrays may then differ in their element type.
     */
    public Diff withTolerance(double absolute, double relative) {
        if (!(absolute >= 0 && relative >= 0 && Double.isFinite(absolute) && Double.isFinite(relative))) {
            throw new MisuseException(
                    "tolerances must be finite and not negative, not " + absolute + " and " + relative);
        }
        return with(copy -> copy.tolerance = new Tolerance(false, absolute, relative));
    }

    /** Returns this comparison, demanding also the same type and shape of each attribute, and the same empty groups. */
    public Diff withStrictTypes(boolean strict) {
        return with(copy -> copy.strictTypes = strict);
    }

    /** Returns this comparison without the attributes of these names, such as {@code date}, wherever they are. */
    public Diff withIgnoredAttributes(Collection<String> names) {
        return with(copy -> copy.ignored = Set.copyOf(names));
    }

    /** Returns this comparison of only the iterations whose index passes the test. Running it fails if none does. */
    public Diff withIterations(LongPredicate wanted) {
        return with(copy -> copy.iterations = wanted);
    }

    /**
     * Returns this comparison of only what these and earlier included patterns match in each iteration, with the attributes of
     * the groups above it and without the root. A pattern is a path such as {@code meshes/E}, in which {@code *} stands for any
     * characters of a name. Running it fails if one matches nothing.
     */
    public Diff withInclude(String... patterns) {
        return with(copy -> copy.includes = concat(copy.includes, patterns));
    }

    /** Returns this comparison without what these patterns match, in an iteration or below the root. */
    public Diff withExclude(String... patterns) {
        return with(copy -> copy.excludes = concat(copy.excludes, patterns));
    }

    /**
     * Returns this comparison, pairing particles by their record {@code id} in place of their order. Patches and the root's
     * {@code rankTable}, which say how a run was divided, are not compared. A species without ids is compared in its order.
     * Particles beyond the memory budget pass through a file in {@code java.io.tmpdir}.
     */
    public Diff withMatchingById(boolean value) {
        return with(copy -> copy.byId = value);
    }

    /** Returns all differences; none if the series are equal. */
    public List<Problem> run() {
        List<Problem> differences = new ArrayList<>();
        run(differences::add);
        return differences;
    }

    /** Hands on each difference as it is found. An array gives one, which says how many elements differ and the first. */
    public void run(Consumer<Problem> differences) {
        new TreeDiff(new ProblemSink(differences), settings).compare(left, right);
    }

    /** Returns the two series, and the settings that are not the default. */
    @Override
    public String toString() {
        return "comparison of " + left + " with " + right + settings;
    }

    private Diff with(Consumer<DiffSettings> change) {
        return new Diff(left, right, settings.with(change));
    }

    private static List<String> concat(List<String> earlier, String... patterns) {
        return Stream.concat(earlier.stream(), Stream.of(patterns)).toList();
    }
}
