package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.NameTable;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what ADIOS2 or openPMD-api would fail on or misread; they check almost nothing themselves. A name that
 * several steps define must keep its kind, so the kinds of such names are remembered.
 */
public final class BpLimits implements Limits {
    private static final String USE_ANOTHER_BACKEND = "; HDF5 can hold it";

    private final Encoding encoding;
    private final Map<String, Known> inRoot = new HashMap<>();
    private final Map<String, Known> inSteps = new HashMap<>();

    private record Kind(DataType type, int rank, boolean compressed) {
        boolean matches(Kind other) {
            return type == other.type && rank == other.rank && compressed == other.compressed;
        }

        @Override
        public String toString() {
            return (compressed ? "compressed " : "uncompressed ") + type + " of rank " + rank;
        }
    }

    private static final class Known {
        final Map<String, DataType> attributes = new NameTable<>();
        Set<String> inherited = Set.of();
        Set<String> children = Set.of();

        /** Set once its name has passed. From then on no attribute of the parent can take that. */
        @Nullable
        Known parent;

        @Nullable
        Kind dataset;
    }

    public BpLimits(Encoding encoding) {
        this.encoding = encoding;
    }

    /** Notes an attribute or a marker of the file that is continued. */
    void assumeAttribute(String name, DataType type) {
        Known known = stored(FlatNames.ownerOf(name), FlatNames.inStep(name));
        String last = NodePaths.name(name);
        if (name.startsWith(FlatNames.BOOLEAN)) {
            known.attributes.put(last, DataType.BOOL);
        } else if (name.startsWith(FlatNames.DATASET) && known.dataset != null) {
            Kind kind = known.dataset;
            known.dataset = new Kind(
                    last.equals(FlatNames.IS_BOOL) ? DataType.BOOL : kind.type,
                    last.equals(FlatNames.IS_SCALAR) ? 0 : kind.rank,
                    kind.compressed);
        } else if (FlatNames.subjectStart(name) == 0) {
            known.attributes.putIfAbsent(last, type);
            known.inherited = with(known.inherited, last);
        }
    }

    /** Notes a variable of the file that is continued, before its markers. */
    void assumeVariable(String name, Variable variable) {
        stored(name, FlatNames.inStep(name)).dataset =
                new Kind(variable.type(), variable.shape().rank(), variable.compressed());
    }

    private Known stored(String fullPath, boolean belowData) {
        boolean inIteration = belowData && encoding == Encoding.VARIABLE;
        return known(
                inIteration, NodePaths.normalize(inIteration ? fullPath.substring(FlatNames.DATA.length()) : fullPath));
    }

    private boolean isRemembered(boolean inIteration) {
        return inIteration ? encoding == Encoding.VARIABLE : encoding != Encoding.FILE;
    }

    private Known known(boolean inIteration, String path) {
        Map<String, Known> nodes = inIteration ? inSteps : inRoot;
        Known known = nodes.get(path);
        return known != null ? known : remember(nodes, path);
    }

    private static Known remember(Map<String, Known> nodes, String path) {
        for (String node = path; !node.isEmpty(); node = NodePaths.parent(node)) {
            Known parent = obtain(nodes, NodePaths.parent(node));
            parent.children = with(parent.children, NodePaths.name(node));
        }
        return obtain(nodes, path);
    }

    private static Known obtain(Map<String, Known> nodes, String path) {
        Known known = nodes.get(path);
        if (known == null) {
            known = new Known();
            nodes.put(path, known);
        }
        return known;
    }

    private static Set<String> with(Set<String> names, String name) {
        Set<String> grown = names.isEmpty() ? new HashSet<>() : names;
        grown.add(name);
        return grown;
    }

    @Override
    public void checkGroup(boolean inIteration, String path) {
        requirePlain(path);
        if (!inIteration && path.startsWith("data/")) {
            throw new UnsupportedFeatureException(
                    "in BP the group data holds nothing but iterations, so not " + path + USE_ANOTHER_BACKEND);
        }
        if (!isRemembered(inIteration) || path.isEmpty()) {
            return;
        }
        Known earlier = (inIteration ? inSteps : inRoot).get(path);
        Known parent =
                earlier != null && earlier.parent != null ? earlier.parent : known(inIteration, NodePaths.parent(path));
        if (inIteration) {
            if (parent.attributes.containsKey("value") && parent.attributes.containsKey("shape")) {
                throw fixed(
                        true,
                        NodePaths.parent(path)
                                + " has been a constant, and openPMD-api would go on reading it as one, without "
                                + NodePaths.name(path));
            }
            if (path.equals("snapshot")) {
                throw fixed(true, "the name snapshot holds the index of the iteration");
            }
        }
        if (earlier == null || earlier.parent == null) {
            if (parent.attributes.containsKey(NodePaths.name(path))) {
                throw fixed(
                        inIteration,
                        path + " has been an attribute, which would hide a child of that name from openPMD-api");
            }
            known(inIteration, path).parent = parent;
        }
    }

    @Override
    public void checkSharedName(String name) {
        throw new UnsupportedFeatureException(
                "in BP an attribute hides a child of the same name from openPMD-api; rename one " + name
                        + ", or use HDF5");
    }

    @Override
    public void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        checkGroup(inIteration, path);
        requireStorable(spec.type());
        if (spec.strings() != null && spec.strings().latest().hasNul()) {
            throw new UnsupportedFeatureException(
                    "a string contains the character NUL, which ends a text in BP; Zarr can hold it");
        }
        if (spec.shape().rank() > Variable.MAX_RANK
                || spec.shape().count()
                        > Long.MAX_VALUE / 2 / Math.max(1, spec.type().size())) {
            throw new UnsupportedFeatureException("a dataset in BP has at most " + Variable.MAX_RANK
                    + " axes and 2^62 bytes, so not " + spec.shape());
        }
        if (isRemembered(inIteration)) {
            Known known = known(inIteration, path);
            Kind kind = new Kind(spec.type(), spec.shape().rank(), spec.compressed());
            if (known.dataset != null && !known.dataset.matches(kind)) {
                throw fixed(
                        inIteration,
                        "a dataset keeps its type, rank and use of compression, but " + path + " was " + known.dataset
                                + " and is now " + kind);
            }
            known.dataset = kind;
        }
    }

    @Override
    public void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        requirePlain(name);
        requireStorable(value.type());
        if (name.isEmpty() || name.indexOf('/') >= 0) {
            throw new UnsupportedFeatureException(
                    "an attribute in BP needs a name without a slash, so not '" + name + "'" + USE_ANOTHER_BACKEND);
        }
        if (value.count() == 0) {
            throw new UnsupportedFeatureException(
                    "attribute " + name + " is an empty list, on which openPMD-api fails in BP" + USE_ANOTHER_BACKEND);
        }
        if (value.type() == DataType.STRING) {
            requireNoNul(name, value);
        }
        boolean stepwise = encoding == Encoding.VARIABLE;
        if (!inIteration && path.equals(NodePaths.DATA) && stepwise) {
            throw fixed(
                    true,
                    "the attributes of the group data are those of the iteration, so it cannot have " + name
                            + " itself");
        }
        if (name.equals("snapshot") && (inIteration ? stepwise && path.isEmpty() : path.equals(NodePaths.DATA))) {
            throw inIteration
                    ? fixed(true, "the attribute snapshot holds the index of the iteration")
                    : new UnsupportedFeatureException(
                            "in BP the attribute snapshot of data is set for each step" + USE_ANOTHER_BACKEND);
        }
        if (isRemembered(inIteration)) {
            Known known = known(inIteration, path);
            if (known.children.contains(name)) {
                throw fixed(
                        inIteration,
                        NodePaths.join(path, name)
                                + " has been a child, which an attribute of that name would hide from openPMD-api");
            }
            DataType earlier = known.attributes.putIfAbsent(name, value.type());
            boolean narrowed = inIteration
                    && earlier == DataType.FLOAT32
                    && known.inherited.contains(name)
                    && name.equals(NarrowOffsets.NAME)
                    && NarrowOffsets.canBeNarrowed(value);
            if (earlier != null
                    && !narrowed
                    && earlier
                            != (known.inherited.contains(name) ? AppendConstraints.fit(value, earlier) : value)
                                    .type()) {
                throw fixed(
                        inIteration,
                        "an attribute keeps its type, but " + NodePaths.join(path, name) + " was " + earlier
                                + " and is now " + value.type());
            }
        }
    }

    private static UnsupportedFeatureException fixed(boolean inIteration, String reason) {
        return new UnsupportedFeatureException(
                inIteration
                        ? "in BP with variable encoding " + reason + "; group or file encoding can hold this"
                        : "in the root of one BP file " + reason + "; file encoding can hold this");
    }

    private static void requireStorable(DataType type) {
        if (type == DataType.FLOAT16 || type == DataType.COMPLEX_LONG_DOUBLE) {
            throw new UnsupportedFeatureException("BP has no type " + type + USE_ANOTHER_BACKEND);
        }
    }

    private static void requirePlain(String name) {
        if (name.indexOf('\0') >= 0) {
            throw new UnsupportedFeatureException("a name in BP cannot contain the character NUL");
        }
    }

    private static void requireNoNul(String name, Attribute value) {
        for (byte[] text : value.textBytes()) {
            for (byte character : text) {
                if (character == 0) {
                    throw new UnsupportedFeatureException("attribute " + name
                            + " contains the character NUL, which ends a text in BP; JSON can hold it");
                }
            }
        }
    }
}
