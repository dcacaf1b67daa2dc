package io.openpmd4j.validate;

import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.diff.Tolerance;
import io.openpmd4j.internal.diff.TreeDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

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
    private final Tolerance tolerance;
    private final boolean strictTypes;
    private final Set<String> ignored;

    private Diff(Series left, Series right, Tolerance tolerance, boolean strictTypes, Set<String> ignored) {
        this.left = left;
        this.right = right;
        this.tolerance = tolerance;
        this.strictTypes = strictTypes;
        this.ignored = ignored;
    }

    /** Returns the exact comparison of two open series. */
    public static Diff of(Series left, Series right) {
        return new Diff(left, right, Tolerance.NONE, false, Set.of());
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
        return new Diff(left, right, new Tolerance(false, absolute, relative), strictTypes, ignored);
    }

    /** Returns this comparison, demanding also the same type and shape of each attribute, and the same empty groups. */
    public Diff withStrictTypes(boolean strict) {
        return new Diff(left, right, tolerance, strict, ignored);
    }

    /** Returns this comparison without the attributes of these names, such as {@code date}, wherever they are. */
    public Diff withIgnoredAttributes(Collection<String> names) {
        return new Diff(left, right, tolerance, strictTypes, Set.copyOf(names));
    }

    /** Returns all differences; none if the series are equal. */
    public List<Problem> run() {
        List<Problem> differences = new ArrayList<>();
        run(differences::add);
        return differences;
    }

    /** Hands on each difference as it is found. An array gives one, which says how many elements differ and the first. */
    public void run(Consumer<Problem> differences) {
        new TreeDiff(new ProblemSink(differences), tolerance, strictTypes, ignored).compare(left, right);
    }

    /** Returns the two series, and the settings that are not the default. */
    @Override
    public String toString() {
        return "comparison of " + left + " with " + right
                + (tolerance.exact()
                        ? ""
                        : ", within " + tolerance.absolute() + " + " + tolerance.relative() + " relative")
                + (strictTypes ? ", with strict types" : "")
                + (ignored.isEmpty() ? "" : ", ignoring " + new TreeSet<>(ignored));
    }
}
