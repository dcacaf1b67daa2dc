package io.openpmd4j.convert;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.conversion.ConversionJob;
import io.openpmd4j.internal.conversion.JobSettings;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.extract.AxisCut;
import io.openpmd4j.internal.extract.ComputedMesh;
import io.openpmd4j.internal.extract.Extract;
import io.openpmd4j.internal.extract.IterationTree;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;

/**
 * Copies a mesh, a species or an iteration, whole or cut down, into an open iteration or a series of its own. Arrays pass
 * through bounded memory, and every record, type and attribute is kept.
 *
 * <pre>{@code
 * Copy.of(source.mesh("E")).into(iteration);
 * Copy.of(source.species("electrons")).withThinning(0.01, 1).writeTo(Path.of("few.h5"));
 * }</pre>
 *
 * <p>The source must be committed, and its series must stay open. A copy is immutable, and reads no values until it is written.
 */
public final class Copy {
    final Extract extract;

    private Copy(Extract extract) {
        this.extract = extract;
    }

    /** Prepares the copy of a mesh. */
    public static Copy of(Mesh mesh) {
        return new Copy(new Extract(mesh.iteration(), mesh));
    }

    /** Prepares the copy of a species. */
    public static Copy of(ParticleSpecies species) {
        return new Copy(new Extract(species.iteration(), species));
    }

    /** Prepares the copy of all that an iteration has: its time and other attributes, its meshes and species, and custom groups. */
    public static Copy of(Iteration iteration) {
        return new Copy(new Extract(iteration, iteration));
    }

    /**
     * Prepares a scalar mesh of float64 values in SI units that are computed from a stored mesh, whose unit dimension and time offset it
     * takes. Each value lies at the corner of its cell.
     *
     * @param values hands boxes of the shape, and their values, to its argument
     */
    public static Copy ofComputed(Mesh origin, Grid grid, long[] shape, Consumer<BiConsumer<Box, Values>> values) {
        Copy plain = of(origin);
        plain.require(!origin.componentNames().isEmpty(), "the mesh has no component");
        plain.require(
                grid.rank() > 0 && grid.rank() == shape.length,
                "the shape " + Arrays.toString(shape) + " does not suit the axes " + grid.axisLabels());
        return new Copy(plain.extract.with(copy -> copy.computed = new ComputedMesh(grid, shape.clone(), values)));
    }

    /** Returns this copy with an attribute added or replaced. */
    public Copy withAttribute(String name, Attribute value) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(extract.attributes);
        attributes.put(name, value);
        return new Copy(extract.with(copy -> copy.attributes = attributes));
    }

    /** Returns this copy of a mesh or a species under another name. */
    public Copy withName(String name) {
        require(!(extract.node instanceof Iteration), "an iteration gets its index from the one that it goes into");
        require(RecordFinder.isValidName(name), "'" + name + "' is no valid name: use A-Z, a-z, 0-9 and _");
        return new Copy(extract.with(copy -> copy.name = name));
    }

    /** Returns this copy of a mesh with only these components; with no argument, with all. */
    public Copy withComponents(String... names) {
        List<String> wanted = List.of(names);
        wanted.forEach(mesh()::component);
        return new Copy(extract.with(copy -> copy.components = wanted));
    }

    /**
     * Returns this copy of a mesh with {@code count} cells along an axis, from the index {@code first} on. Like the other
     * cuts, it counts the cells that earlier cuts have left, and adjusts the grid so that every value stays in its place.
     */
    public Copy withCrop(String axis, long first, long count) {
        return cut(axis, cut -> cut.crop(first, count));
    }

    /**
     * Returns this copy of a mesh with the one cell at an index of an axis. A Cartesian mesh loses that axis, unless it
     * would have none left, and its components get the attributes {@code sliceLabels} and {@code slicePositionsSI}.
     */
    public Copy withSlice(String axis, long index) {
        return cut(axis, cut -> cut.slice(index));
    }

    /** Returns this copy of a mesh with every {@code step}-th cell along an axis. */
    public Copy withStride(String axis, long step) {
        return cut(axis, cut -> cut.stride(step));
    }

    /**
     * Returns this copy of a mesh with the mean of each block of {@code cells} cells along an axis. Cells at the end that
     * fill no block are dropped, and those that nobody wrote count in no mean. Integers become float64.
     */
    public Copy withAverage(String axis, long cells) {
        return cut(axis, cut -> cut.average(cells));
    }

    /**
     * Returns this copy of a species with only some particles. Patches, constants and the stated totals are adjusted. The
     * artifact {@code openpmd4j-analysis} selects by physical quantities.
     *
     * @param indices hands the particles' indices to its argument, in rising order. It is called more than once, and must
     *     give the same each time
     */
    public Copy withParticles(Consumer<LongConsumer> indices) {
        require(extract.node instanceof ParticleSpecies, "only a species has particles to select");
        return new Copy(extract.with(copy -> copy.particles = indices));
    }

    /**
     * Returns this copy of a species, keeping each selected particle with a probability. All weights then grow by one
     * factor, so that their sum stays the same, and the macro-weighted records grow with them.
     *
     * @param fraction above 0 and at most 1
     * @param seed the same seed keeps the same particles
     */
    public Copy withThinning(double fraction, long seed) {
        require(extract.node instanceof ParticleSpecies, "only a species can be thinned");
        require(fraction > 0 && fraction <= 1, "the fraction to keep must be above 0 and at most 1, not " + fraction);
        return new Copy(extract.with(copy -> {
            copy.fraction = fraction;
            copy.seed = seed;
        }));
    }

    /**
     * Copies into an open iteration, with the compression that its series' options give. A mesh or a species has its time
     * offsets converted to the iteration's time unit, so set that first.
     *
     * @return a warning for each thing that changed its form
     * @throws MisuseException if the iteration has something of that name already. Nothing has changed then
     * @throws UnsupportedFeatureException if something cannot be held by the iteration's backend. The rest is copied, and
     *     the iteration can be committed without it. After any other error, discard the iteration
     */
    public List<Problem> into(Iteration target) {
        ConversionReport report = new ConversionReport(true);
        IterationTree.copy(extract, target, report);
        report.requireComplete();
        return report.problems();
    }

    /** Writes a new series, with the default options. */
    public List<Problem> writeTo(Path output) {
        return writeTo(output, Options.defaults());
    }

    /**
     * Writes a new series with one iteration, which has the source's index and time. The root has the source's attributes,
     * and each array its compression unless the options give one.
     * The series appears whole or not at all. {@link Conversion#withSelection} does the same for many iterations.
     *
     * @return a warning for each thing that changed its form
     */
    public List<Problem> writeTo(Path output, Options options) {
        JobSettings settings = JobSettings.of(extract.iteration.series(), output);
        settings.outputOptions = options;
        settings.iterations = index -> index == extract.iteration.index();
        settings.selection = iteration -> List.of(extract);
        settings.allOrNothing = true;
        settings.keepCompression = true;
        return new ConversionJob(settings, null).run().problems();
    }

    /** Returns what is copied. */
    @Override
    public String toString() {
        return "copy of " + extract.node;
    }

    private Mesh mesh() {
        require(extract.node instanceof Mesh, "only a mesh has components and axes to choose from");
        require(extract.computed == null, "only stored values can be cut or averaged, and these are computed");
        return (Mesh) extract.node;
    }

    private Copy cut(String axis, UnaryOperator<AxisCut> change) {
        return new Copy(extract.cut(mesh(), axis, change));
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new MisuseException(otherwise).at(extract.node.toString());
        }
    }
}
