package io.openpmd4j.internal.copy;

import io.openpmd4j.Capabilities;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.locate.Formats;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the compression and the rounding of each array that a job copies, and tells afterwards what the choice has cost. */
public final class Packing {
    /** The output is called less compact from this ratio on. */
    private static final double NOTABLE_GROWTH = 1.1;

    /** So many arrays are measured. They stand for the rest, so that a long series costs no more than a short one. */
    private static final int MAX_MEASURED = 256;

    public final ErrorBounds bounds;

    private final Options options;
    private final Format format;
    private final Set<Compression.Algorithm> possible;
    private final boolean keeps;
    private final boolean measures;
    private final Set<Compression> written = new LinkedHashSet<>();

    /** By their paths, the compression of the datasets in the last iteration of an output that is continued. */
    private final Map<String, Compression> earlier = new HashMap<>();

    /** The copies of compressed arrays, and the space that their originals take. */
    private final Map<Place, Long> measured = new LinkedHashMap<>();

    /** Without an iteration, the path starts at the root. */
    private record Place(OptionalLong iteration, String path) {}

    /**
     * @param keeps whether an array keeps its compression where the options give none
     * @param measures whether this is the one writer that tells of the output's size
     */
    public Packing(Series target, boolean keeps, boolean measures, ErrorBounds bounds) {
        this.bounds = bounds;
        this.keeps = keeps;
        this.measures = measures;
        options = target.options();
        format = Formats.named(target.backend());
        possible = keeps ? target.capabilities().compressions() : Set.of();
    }

    /** Lets arrays that the input has plain be compressed as they are in an iteration of the output. */
    public void remember(Iteration last) {
        if (!keeps) {
            return;
        }
        ConversionReport ignored = new ConversionReport(false);
        try {
            MutableTree.read(last.group(), path -> true, ignored)
                    .datasets()
                    .forEach(dataset -> earlier.put(dataset.path(), dataset.compression()));
        } catch (TreeCopy.Unreadable | DamagedDataException | UnsupportedFeatureException noModel) {
            earlier.clear();
        }
    }

    /** Returns the chooser for an iteration that is copied to this index. */
    public TreeCopy.Chooser forIteration(Iteration source, long index) {
        ErrorBounds.Choice rounding = TreeCopy.read(() -> bounds.within(List.of(source)));
        return (node, type, path) -> optionsFor(node, new Place(OptionalLong.of(index), path))
                .orElse(TreeCopy.read(() -> (node.derived == null ? rounding : rounding.forDerived())
                        .optionsFor(List.of((Dataset) node.origin), node.attributes, type, path)));
    }

    /** Returns the chooser for what is copied below the output's root: an iteration that keeps its place, or else what lies around those. */
    public TreeCopy.Chooser forRoot(@Nullable Iteration source) {
        ErrorBounds.Choice rounding = source == null
                ? (sources, attributes, type, path) -> DatasetOptions.defaults()
                : TreeCopy.read(() -> bounds.within(List.of(source)));
        return (node, type, path) -> optionsFor(node, new Place(OptionalLong.empty(), path))
                .orElse(TreeCopy.read(() -> rounding.optionsFor(
                        List.of((Dataset) node.origin), node.attributes, type, node.origin.path())));
    }

    private DatasetOptions optionsFor(MutableTree node, Place place) {
        Dataset from = (Dataset) node.origin;
        measure(node, place);
        Compression original = keeps ? TreeCopy.read(from::compression) : Compression.NONE;
        Compression kept = original.equals(Compression.NONE) ? earlier.getOrDefault(place.path(), original) : original;
        Compression chosen = options.datasetOptions(
                        format.name(), place.iteration().orElse(0), place.path())
                .orElse(DatasetOptions.defaults().withCompression(keeps ? nearest(kept) : Compression.NONE))
                .compression();
        written.add(chosen);
        return DatasetOptions.defaults().withCompression(chosen);
    }

    /** Takes account of the arrays at and below a path that others copy. */
    public void measure(MutableTree tree, long index, String path) {
        if (tree.type != null) {
            measure(tree, new Place(OptionalLong.of(index), path));
        }
        tree.children.forEach((name, child) -> measure(child, index, NodePaths.join(path, name)));
    }

    private void measure(MutableTree node, Place place) {
        Dataset from = (Dataset) node.origin;
        try {
            if (measures
                    && node.derived == null
                    && measured.size() < MAX_MEASURED
                    && !from.compression().equals(Compression.NONE)) {
                measured.put(place, from.storedBytes());
            }
        } catch (DamagedDataException | UnsupportedFeatureException reportedByTheCopy) {
            measured.remove(place);
        }
    }

    private Compression nearest(Compression wanted) {
        if (possible.contains(wanted.algorithm())) {
            return wanted;
        }
        return possible.contains(Compression.Algorithm.DEFLATE) ? Compression.deflate(6) : Compression.NONE;
    }

    /** Notes what other programs need to read the output. */
    public void noteNeeds(Object output, ConversionReport report) {
        for (Compression compression : written) {
            format.needsOfReaders(compression).ifPresent(needs -> report.changed(output, needs));
        }
    }

    /** Notes if the compressed arrays of the input take clearly more space in the closed output at {@code path}. */
    public void noteGrowth(Object input, Path path, ConversionReport report) {
        if (measured.isEmpty()) {
            return;
        }
        long before = 0;
        long after = 0;
        try (Series output = Series.open(path, options)) {
            for (Map.Entry<Place, Long> copy : measured.entrySet()) {
                if (find(output, copy.getKey()).orElse(null) instanceof Dataset dataset) {
                    before += copy.getValue();
                    after += dataset.storedBytes();
                }
            }
        }
        if (before > 0 && (double) after > NOTABLE_GROWTH * (double) before) {
            boolean compresses = Capabilities.of(format.name()).compressions().size() > 1;
            report.changed(
                    input,
                    String.format(
                                    Locale.ROOT,
                                    "the output is less compact than this input, whose compressed arrays take %.1f times the space there",
                                    (double) after / (double) before)
                            + (keeps || !compresses
                                    ? ""
                                    : "; --compression keep, or withKeepCompression, keeps their compression"));
        }
    }

    private static Optional<Node> find(Series series, Place place) {
        if (place.iteration().isEmpty()) {
            return series.root().find(place.path());
        }
        long index = place.iteration().getAsLong();
        return series.hasIteration(index) ? series.iteration(index).group().find(place.path()) : Optional.empty();
    }
}
