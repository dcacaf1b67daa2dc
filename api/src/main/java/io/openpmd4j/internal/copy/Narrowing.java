package io.openpmd4j.internal.copy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.ErrorBound;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Rounds the values of one array to single precision, and sees whether they have the range for it. */
public final class Narrowing {
    /** These count or name particles, so rounding would confuse them. */
    private static final Set<String> EXACT = Set.of("id", RecordFinder.PATCHES);

    private static final double HALF_ULP = 0x1p-24;

    private double largest;

    /** Marks the double-precision arrays of an iteration's meshes and species as single, and returns the tree. */
    public static MutableTree mark(Iteration iteration, MutableTree top) {
        Set<String> meshes = new HashSet<>();
        Set<String> species = new HashSet<>();
        iteration.meshes().forEach(mesh -> meshes.add(mesh.path()));
        iteration.species().forEach(one -> species.add(one.path()));
        top.walk().forEach(node -> {
            DataType type = node.type;
            if (type != null && type.partType() == DataType.FLOAT64 && isRecord(node.origin.path(), meshes, species)) {
                node.narrowed = true;
            }
        });
        return top;
    }

    private static boolean isRecord(String path, Set<String> meshes, Set<String> species) {
        for (String above = path; !above.isEmpty(); above = NodePaths.parent(above)) {
            if (meshes.contains(above)) {
                return true;
            } else if (species.contains(NodePaths.parent(above))) {
                return !EXACT.contains(NodePaths.name(above));
            }
        }
        return false;
    }

    /** Returns the attributes for a narrowed copy. If they or the copy state a bound on the error, it must cover this rounding too. */
    static Map<String, Attribute> withItsError(
            Map<String, Attribute> attributes, Dataset copy, DatasetOptions options) {
        double absolute = RecordedError.amountOf(attributes.get(RecordedError.ABSOLUTE));
        double relative = RecordedError.amountOf(attributes.get(RecordedError.RELATIVE));
        // A share of the range shows in the copy only once that has its values.
        double asked = options.maxError().orElse(ErrorBound.NONE).amount();
        if (absolute + relative + asked + copy.maxAbsoluteError() + copy.maxRelativeError() == 0) {
            return attributes;
        }
        Map<String, Attribute> widened = new LinkedHashMap<>(attributes);
        widened.put(RecordedError.ABSOLUTE, Attribute.of(absolute * (1 + HALF_ULP) + Float.MIN_VALUE));
        widened.put(RecordedError.RELATIVE, Attribute.of(relative * (1 + HALF_ULP) + HALF_ULP));
        return widened;
    }

    static DataType typeFor(DataType wide) {
        return wide.isComplex() ? DataType.COMPLEX64 : DataType.FLOAT32;
    }

    float[] round(Values values) {
        double[] wide = values.buffer() instanceof ByteBuffer bytes
                ? Values.of(values.type(), bytes.asDoubleBuffer()).toDoubles()
                : values.toDoubles();
        float[] narrow = new float[wide.length];
        double most = largest;
        for (int i = 0; i < wide.length; i++) {
            narrow[i] = (float) wide[i];
            double size = Math.abs(wide[i]);
            most = size > most && size != Double.POSITIVE_INFINITY ? size : most;
        }
        largest = most;
        return narrow;
    }

    boolean overflows() {
        return Float.isInfinite((float) largest);
    }

    /** Returns whether each value so far is off by no more than a float32's precision of the largest. */
    boolean fits() {
        return !overflows() && (largest == 0 || largest >= Float.MIN_NORMAL);
    }

    String describeRange() {
        return "its largest value, " + largest + ", is beyond the range of float32";
    }
}
