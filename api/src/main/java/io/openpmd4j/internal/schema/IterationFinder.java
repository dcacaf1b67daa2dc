package io.openpmd4j.internal.schema;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the series and its iterations in the plain tree of one container, without parsing any iteration. */
public final class IterationFinder {
    /** Archives keep their series a level or two down; searching deeper would parse whole foreign files. */
    private static final int MAX_SEARCH_DEPTH = 2;

    private static final int MAX_SEARCHED_GROUPS = 1000;

    private final Tree tree;
    private final String seriesPath;
    private final LenientAttributes series;
    private final IndexSet indices = new IndexSet();
    private final Map<Long, String> otherPaths = new HashMap<>();

    private IterationFinder(Tree tree) {
        this.tree = tree;
        seriesPath = findSeries(tree);
        series = new LenientAttributes(tree, seriesPath);
    }

    /** Finds the layout. With {@code lazily}, iterations in their usual place are listed only on demand. */
    public static SeriesLayout find(Tree tree, boolean lazily) {
        return new IterationFinder(tree).layout(lazily);
    }

    private SeriesLayout layout(boolean lazily) {
        checkVersion();
        String template = series.text("basePath");
        String fieldPath = series.text("externalFieldPath");
        String base = template == null ? null : locate(template);
        String fieldBase = fieldPath == null ? null : locate(fieldPath);
        // A conversion that moves field maps to /data leaves both paths pointing there.
        boolean fieldMaps = fieldBase != null && (base == null || base.equals(fieldBase));
        if (fieldMaps) {
            template = base == null ? fieldPath : template;
            base = fieldBase;
            tree.tolerate(seriesPath, "the meshes are field maps under externalFieldPath");
        } else if (fieldPath != null) {
            tree.tolerate(seriesPath, "the field maps under " + fieldPath + " appear in the plain tree only");
        }
        if (template == null || base == null) {
            if (series.has("openPMD")
                    && !(isStandard(template) && tree.childNames(seriesPath).isEmpty())) {
                tree.tolerate(
                        seriesPath,
                        template == null ? "basePath is missing" : "basePath " + template + " names no group");
            }
            template = "/data/%T/";
            base = locate(template);
        } else if (!fieldMaps && !isStandard(template)) {
            tree.tolerate(seriesPath, "basePath is " + template + ", not /data/%T/");
        }
        boolean later = lazily && template.equals("/data/%T/") && !variableBased();
        if (base != null && !later) {
            collect(base, template);
        }
        SeriesLayout layout = new SeriesLayout(
                seriesPath,
                base != null ? base : NodePaths.DATA,
                indices,
                otherPaths,
                fieldMaps ? "" : folder("meshesPath"),
                folder("particlesPath"),
                fieldMaps);
        if (base != null && later) {
            layout.listLater(() -> collect(layout.base(), "/data/%T/"));
        }
        return layout;
    }

    private boolean isStandard(@Nullable String template) {
        return "/data/%T/".equals(template) || ("/data".equals(template) && variableBased());
    }

    private boolean variableBased() {
        return "variableBased".equals(series.text("iterationEncoding"));
    }

    private @Nullable String folder(String name) {
        String text = series.text(name);
        if (text == null) {
            return null;
        }
        String path = NodePaths.normalize(text);
        if (!text.equals(path + "/") || path.isEmpty()) {
            tree.tolerate(seriesPath, name + " is '" + text + "', not a relative path that ends in /");
        }
        return path;
    }

    private void checkVersion() {
        String version = series.text("openPMD");
        if (version == null) {
            return;
        }
        int dot = version.indexOf('.');
        OptionalLong major = NodePaths.parseIndex(dot < 0 ? version : version.substring(0, dot));
        if (major.isEmpty()) {
            tree.tolerate(seriesPath, "the openPMD version '" + version + "' is not of the form 1.1.0");
        } else if (major.getAsLong() > 2) {
            throw new UnsupportedFeatureException("the openPMD version is " + version + "; 1.x and 2.x are supported");
        }
        Attribute extensions = tree.attributes(seriesPath).get("openPMDextension");
        if (extensions != null && extensions.type() == DataType.STRING && !version.startsWith("2")) {
            tree.tolerate(seriesPath, "openPMDextension is a string, not a bit mask");
        }
        if (!series.has("iterationEncoding")) {
            tree.tolerate(seriesPath, "iterationEncoding is missing");
        }
    }

    /** Returns the existing group that a base path names, up to the level of its {@code %T}. */
    private @Nullable String locate(String template) {
        int mark = template.indexOf("%T");
        String group =
                NodePaths.normalize(mark < 0 ? template : template.substring(0, template.lastIndexOf('/', mark) + 1));
        for (String candidate : List.of(NodePaths.join(seriesPath, group), group)) {
            if (tree.kind(candidate) == Tree.Kind.GROUP) {
                return candidate;
            }
        }
        return null;
    }

    private void collect(String base, String template) {
        int mark = template.indexOf("%T");
        if (mark < 0 && !variableBased()) {
            tree.tolerate(base, "there is no iteration level; this group counts as iteration 0");
            add(0, base);
            return;
        }
        String tail = mark < 0 ? "" : template.substring(mark + 2);
        int slash = (tail + "/").indexOf('/');
        String prefix = mark < 0 ? "" : template.substring(template.lastIndexOf('/', mark) + 1, mark);
        String suffix = tail.substring(0, slash);
        String below = NodePaths.normalize(tail.substring(slash));
        List<String> unnumbered = collectNumbered(base, prefix, suffix, below);
        if (indices.size() == 0 && variableBased() && !unnumbered.isEmpty()) {
            // Outside formats with steps, the variable encoding holds one iteration, directly in the base group.
            Attribute snapshot = tree.attributes(base).get("snapshot");
            boolean numbered = snapshot != null && snapshot.type().isInteger() && snapshot.count() > 0;
            add(numbered ? requireNonNull(snapshot).asLongs()[0] : 0, base);
            return;
        }
        boolean named = indices.size() == 0;
        Collections.sort(unnumbered);
        for (String name : unnumbered) {
            String path = NodePaths.join(base, name);
            if (named && tree.kind(path) == Tree.Kind.GROUP) {
                tree.tolerate(path, "the iteration has a name, not a number; it counts as " + indices.size());
                add(indices.size(), NodePaths.join(path, below));
            } else {
                tree.tolerate(path, "is no iteration, and appears in the plain tree only");
            }
        }
    }

    /** Adds the children that carry a number, and returns the names of the others. */
    private List<String> collectNumbered(String base, String prefix, String suffix, String below) {
        List<String> names = new ArrayList<>(tree.childNames(base));
        // Shortest first: indices then arrive nearly in order, and an unpadded name wins over a padded twin.
        names.sort((a, b) -> a.length() != b.length() ? a.length() - b.length() : a.compareTo(b));
        List<String> unnumbered = new ArrayList<>();
        boolean plain = prefix.isEmpty() && suffix.isEmpty() && below.isEmpty();
        boolean padded = false;
        for (String name : names) {
            boolean framed =
                    name.startsWith(prefix) && name.substring(prefix.length()).endsWith(suffix);
            OptionalLong index = NodePaths.parseIndex(
                    framed ? name.substring(prefix.length(), name.length() - suffix.length()) : "");
            if (index.isEmpty()) {
                unnumbered.add(name);
            } else if (!indices.add(index.getAsLong())) {
                tree.tolerate(
                        NodePaths.join(base, name),
                        "repeats another iteration's number, and appears in the plain tree only");
            } else if (!plain || (name.length() > 1 && name.charAt(0) == '0')) {
                padded |= plain;
                otherPaths.put(index.getAsLong(), NodePaths.join(NodePaths.join(base, name), below));
            }
        }
        if (padded) {
            tree.tolerate(base, "the iterations' names are padded with zeros");
        }
        return unnumbered;
    }

    private void add(long index, String path) {
        indices.add(index);
        otherPaths.put(index, path);
    }

    private static String findSeries(Tree tree) {
        if (tree.attributes("").containsKey("openPMD")) {
            return "";
        }
        List<String> found = new ArrayList<>();
        List<String> level = List.of("");
        for (int depth = 0; depth < MAX_SEARCH_DEPTH && found.isEmpty(); depth++) {
            level = groupsBelow(tree, level);
            level.stream()
                    .filter(path -> tree.attributes(path).containsKey("openPMD"))
                    .forEach(found::add);
        }
        if (found.isEmpty()) {
            tree.tolerate("", "there is no openPMD attribute; this may not be an openPMD file");
            return "";
        }
        // One with iterations is the archive's output; a lone bunch beside it is its input.
        found.sort(Comparator.comparing(path -> !String.valueOf(new LenientAttributes(tree, path).text("basePath"))
                .contains("%T")));
        tree.tolerate(found.get(0), "the series starts here, not at the root");
        for (String other : found.subList(1, found.size())) {
            tree.tolerate(other, "is a further series, and appears in the plain tree only");
        }
        return found.get(0);
    }

    private static List<String> groupsBelow(Tree tree, List<String> parents) {
        List<String> groups = new ArrayList<>();
        for (String parent : parents) {
            for (String name : new TreeSet<>(tree.childNames(parent))) {
                String path = NodePaths.join(parent, name);
                try {
                    if (groups.size() < MAX_SEARCHED_GROUPS && tree.kind(path) == Tree.Kind.GROUP) {
                        tree.attributes(path);
                        groups.add(path);
                    }
                } catch (DamagedDataException | UnsupportedFeatureException e) {
                    tree.tolerate(path, "was passed over in the search for the series: " + e.reason());
                }
            }
        }
        return groups;
    }
}
