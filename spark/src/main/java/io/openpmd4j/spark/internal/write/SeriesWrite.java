package io.openpmd4j.spark.internal.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.openpmd4j.Part;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.options.Options;
import io.openpmd4j.spark.internal.Assembly;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Source;
import io.openpmd4j.spark.internal.write.PartitionWrite.Done;
import io.openpmd4j.spark.internal.write.PartitionWrite.Share;
import io.openpmd4j.spark.internal.write.PartitionWrite.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes a DataFrame. The driver holds the series, and each partition is a part of the iterations that it has rows of. */
public final class SeriesWrite {
    private final Dataset<Row> data;
    private final WriteOptions options;
    private final Layout layout;
    private final @Nullable Origin origin;

    /** An iteration that is to be written, with its parts by the partitions' numbers. */
    private record Plan(long index, Layout layout, Content content, Map<Integer, Share> parts, Set<String> names) {}

    private SeriesWrite(Dataset<Row> data, WriteOptions options, Layout layout, @Nullable Origin origin) {
        this.data = data;
        this.options = options;
        this.layout = layout;
        this.origin = origin;
    }

    public static void run(Dataset<Row> given, Map<String, String> parameters, SaveMode mode) {
        WriteOptions options = WriteOptions.of(parameters, given.sparkSession());
        Path stored = mode == SaveMode.Append
                ? null
                : Destination.find(options.path(), options.config()).orElse(null);
        if (stored != null && mode == SaveMode.Ignore) {
            return;
        }
        if (stored != null && mode == SaveMode.ErrorIfExists) {
            throw new MisuseException("it exists already; use the mode append or overwrite").at(stored.toString());
        }
        Dataset<Row> data = Layout.withUsualTypes(given, options);
        Layout layout = Layout.of(data.schema(), options);
        Lineage.requireOneUnitForEachColumn(data);
        List<Source> read = new ArrayList<>(Lineage.sourcesOf(data));
        Optional<Source> source = Origin.sourceOf(data.schema())
                .filter(unused -> options.keepsAttributes())
                .map(each -> each.withAccessOf(read));
        boolean deletes = stored != null && !options.dynamic();
        if (stored != null && deletes) {
            source.ifPresent(read::add);
            read.forEach(each -> requireUnread(stored, each));
        }
        try (Origin origin =
                source.map(each -> Origin.open(each, data.schema(), layout)).orElse(null)) {
            new SeriesWrite(data, options, layout, origin).write(mode, deletes);
        } catch (Exception e) {
            // Spark wraps a task's error in a page of its own, and throws that without declaring it.
            if (e instanceof SparkException && e.getCause() instanceof OpenPmdException cause) {
                throw cause;
            }
            throw e;
        }
    }

    private static void requireUnread(Path stored, Source read) {
        for (String path : read.paths()) {
            if (Destination.find(path, read.config())
                    .filter(each -> Destination.covers(stored, each))
                    .isPresent()) {
                throw new MisuseException("the mode overwrite would delete the series that the rows are read from;"
                                + " set the option partitionOverwriteMode to dynamic, or save to another path")
                        .at(stored.toString());
            }
        }
    }

    /** A series is deleted only when every row has passed the checks. */
    private void write(SaveMode mode, boolean deletes) {
        boolean surveyed = layout.split() || layout.isOfCells() || deletes;
        Survey survey = surveyed ? Survey.of(data, layout) : null;
        JavaRDD<InternalRow> rows = survey == null ? Survey.rowsOf(data) : survey.rows();
        List<Plan> plans = survey == null ? List.of() : plan(survey, deletes);
        if (!layout.split() && !layout.isOfCells()) {
            plans = List.of(planOneOfParticles(rows.getNumPartitions()));
        }
        Options own = Options.parse(options.config());
        boolean replaces = mode == SaveMode.Overwrite;
        Series series = mode == SaveMode.Append || (replaces && options.dynamic())
                ? Series.append(options.path(), own)
                : Series.create(options.path(), own.withOverwrite(deletes));
        try (Destination destination = new Destination(series, own, replaces)) {
            plans.forEach(plan -> destination.requireRoom(plan.index(), plan.names(), layout.isOfCells()));
            Lists.partition(plans, Survey.AT_ONCE).forEach(some -> write(some, rows, destination));
        }
    }

    private List<Plan> plan(Survey survey, boolean deletes) {
        if (options.seconds().isPresent() && survey.tallies().size() > 1) {
            throw new MisuseException("the option time is for one iteration; give several a column iteration_time");
        }
        List<Plan> plans = new ArrayList<>();
        Map<Long, MeshContent> meshes = new HashMap<>();
        survey.tallies().forEach((index, tally) -> {
            Layout own = layoutIn(index);
            Set<String> names = tally.groups.keySet();
            if (layout.isOfCells()) {
                MeshContent content = MeshContent.of(own, tally, options.allowsGaps());
                meshes.put(index, content);
                names = content.fields().stream()
                        .map(ComponentField::recordName)
                        .collect(Collectors.toSet());
            } else {
                tally.requireWholeSpecies();
            }
            attributesOf(index, own, tally);
            Map<Integer, Share> parts = new HashMap<>();
            requireNonNull(survey.partitions().get(index))
                    .forEach((partition, rows) -> parts.put(partition, new Share(parts.size(), rows)));
            Content content = meshes.get(index);
            plans.add(new Plan(index, own, content != null ? content : new SpeciesContent(own.fields()), parts, names));
        });
        if (deletes && layout.isOfCells()) {
            survey.rehearse(layout, meshes);
        }
        return plans;
    }

    /** Every partition is a part, so one pass over the rows is enough. */
    private Plan planOneOfParticles(int partitions) {
        Layout own = layoutIn(layout.onlyIteration());
        Map<Integer, Share> parts = new HashMap<>();
        IntStream.range(0, partitions).forEach(partition -> parts.put(partition, new Share(partition, -1)));
        return new Plan(
                layout.onlyIteration(),
                own,
                new SpeciesContent(own.fields()),
                parts,
                layout.species() < 0 ? Set.of(layout.onlySpecies()) : Set.of());
    }

    private void write(List<Plan> plans, JavaRDD<InternalRow> rows, Destination destination) {
        Map<Long, SharedIteration> open = new HashMap<>();
        try {
            Map<Long, Target> targets = new HashMap<>();
            for (Plan plan : plans) {
                SharedIteration shared = destination.share(plan.index());
                open.put(plan.index(), shared);
                targets.put(
                        plan.index(),
                        new Target(
                                shared.token(),
                                destination.optionsOfParts(plan.index()),
                                plan.content(),
                                plan.parts()));
            }
            int[] partitions = plans.stream()
                    .flatMap(plan -> plan.parts().keySet().stream())
                    .mapToInt(Integer::intValue)
                    .distinct()
                    .sorted()
                    .toArray();
            Map<Long, List<Done>> done = Stream.of(
                            rows.mapPartitionsWithIndex(new PartitionWrite(layout, targets), false)
                                    .collectPartitions(partitions))
                    .flatMap(List::stream)
                    .collect(Collectors.groupingBy(Done::iteration));
            for (Plan plan : plans) {
                commit(
                        plan,
                        done.getOrDefault(plan.index(), List.of()),
                        requireNonNull(open.get(plan.index())),
                        destination);
                open.remove(plan.index());
            }
            destination.finish();
        } finally {
            open.values().forEach(SharedIteration::discard);
        }
    }

    private void commit(Plan plan, List<Done> parts, SharedIteration shared, Destination destination) {
        Tally tally = new Tally(layout);
        Map<String, String> paths = new HashMap<>();
        for (Done part : parts) {
            tally.addAll(part.tally());
            paths.putAll(part.paths());
        }
        int count = parts.size();
        if (plan.content() instanceof SpeciesContent particles) {
            tally.requireWholeSpecies();
            destination.requireRoom(plan.index(), paths.keySet(), false);
            if (tally.rows == 0 && layout.species() < 0) {
                try (Part part = shared.token().createPart(count++, destination.optionsOfParts(plan.index()))) {
                    paths.put(layout.onlySpecies(), particles.declareIn(part.iteration(), layout.onlySpecies()));
                    part.iteration().commit();
                }
            }
        }
        Origin.Attributes found = attributesOf(plan.index(), plan.layout(), tally);
        paths.forEach((name, path) ->
                found.ofRecord().apply(name).forEach((key, value) -> shared.setAttribute(path, key, value)));
        withTime(found.ofIteration(), tally).forEach((key, value) -> shared.setAttribute("", key, value));
        Assembly.commit(shared, count, data.sparkSession());
    }

    private Map<String, Attribute> withTime(Map<String, Attribute> ofIteration, Tally tally) {
        Map<String, Attribute> all = new LinkedHashMap<>(ofIteration);
        boolean inSeconds = tally.times.size() == 1
                && !ColumnMetadata.isRaw(data.schema().apply(layout.time()).metadata());
        if (options.seconds().isPresent() || inSeconds) {
            // Time offsets and the step stay in the unit that the rows had.
            double unit = all.getOrDefault("timeUnitSI", Attribute.of(1.0)).asDouble();
            all.put(
                    "time",
                    Attribute.of(options.seconds()
                                    .orElseGet(() -> tally.times.iterator().next())
                            / unit));
        }
        return all;
    }

    private Layout layoutIn(long index) {
        return origin == null ? layout : origin.layoutIn(index, layout);
    }

    private Origin.Attributes attributesOf(long index, Layout own, Tally tally) {
        return origin == null ? Origin.Attributes.NONE : origin.attributesOf(index, own, tally);
    }
}
