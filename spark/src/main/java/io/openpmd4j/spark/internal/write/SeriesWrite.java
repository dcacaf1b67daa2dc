package io.openpmd4j.spark.internal.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.openpmd4j.Part;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.spark.internal.Jobs;
import io.openpmd4j.spark.internal.write.PartitionWrite.Done;
import io.openpmd4j.spark.internal.write.PartitionWrite.Share;
import io.openpmd4j.spark.internal.write.PartitionWrite.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    private final Origins origins;

    /**
     * An iteration that is to be written.
     *
     * @param parts by the partitions' numbers
     * @param attributes null if they follow from rows that have not been surveyed
     */
    private record Plan(
            long index,
            Layout layout,
            Content content,
            Map<Integer, Share> parts,
            Set<String> names,
            Origins.@Nullable Attributes attributes) {}

    private SeriesWrite(Dataset<Row> data, WriteOptions options, Layout layout, Origins origins) {
        this.data = data;
        this.options = options;
        this.layout = layout;
        this.origins = origins;
    }

    public static void run(Dataset<Row> given, Map<String, String> parameters, SaveMode mode) {
        WriteOptions options = WriteOptions.of(parameters, given.sparkSession());
        Path path = Series.pathOf(options.path());
        boolean replaces = mode == SaveMode.Overwrite;
        boolean adds = mode == SaveMode.Append || (replaces && options.dynamic());
        if (!adds && !replaces && Series.exists(path, options.config())) {
            if (mode == SaveMode.Ignore) {
                return;
            }
            throw new MisuseException("it exists already; use the mode append or overwrite").at(path.toString());
        }
        Dataset<Row> data = Layout.withUsualTypes(given, options);
        Layout layout = Layout.of(data.schema(), options);
        Lineage.requireOneUnitForEachColumn(data);
        try (Origins origins = new Origins(data.schema(), layout, options.seconds())) {
            if (options.keepsAttributes()) {
                origins.open(Lineage.sourcesOf(data));
            }
            new SeriesWrite(data, options, layout, origins).write(path, adds, replaces);
        } catch (Exception e) {
            // Spark wraps a task's error in a page of its own, and throws that without declaring it.
            if (e instanceof SparkException && e.getCause() instanceof OpenPmdException cause) {
                throw cause;
            }
            throw e;
        }
    }

    private void write(Path path, boolean adds, boolean replaces) {
        Survey survey = layout.split() || layout.isOfCells() ? Survey.of(data, layout) : null;
        JavaRDD<InternalRow> rows = survey == null ? Survey.rowsOf(data) : survey.rows();
        List<Plan> plans = survey == null ? List.of(planOneOfParticles(rows.getNumPartitions())) : plan(survey);
        Consumer<Series> writer = series -> {
            try (Destination destination = new Destination(series, replaces)) {
                plans.forEach(plan -> destination.requireRoom(plan.index(), plan.names(), layout.isOfCells()));
                Lists.partition(plans, Survey.AT_ONCE).forEach(some -> write(some, rows, destination));
            }
        };
        if (adds) {
            try (Series series = Series.append(path, options.config())) {
                writer.accept(series);
            }
        } else {
            Series.createWhole(path, options.config().withOverwrite(replaces), writer);
        }
    }

    private List<Plan> plan(Survey survey) {
        if (options.seconds().isPresent() && survey.tallies().size() > 1) {
            throw new MisuseException("the option time is for one iteration; give several a column iteration_time");
        }
        List<Plan> plans = new ArrayList<>();
        survey.tallies().forEach((index, tally) -> {
            Layout own = origins.layoutIn(index);
            Content content;
            Set<String> names;
            if (layout.isOfCells()) {
                MeshContent cells = MeshContent.of(own, tally, options.allowsGaps());
                content = cells;
                names = cells.fields().stream().map(ComponentField::recordName).collect(Collectors.toSet());
            } else {
                tally.requireWholeSpecies();
                content = new SpeciesContent(own.fields());
                names = tally.groups.keySet();
            }
            Map<Integer, Share> parts = new HashMap<>();
            requireNonNull(survey.partitions().get(index))
                    .forEach((partition, rows) -> parts.put(partition, new Share(parts.size(), rows)));
            plans.add(new Plan(index, own, content, parts, names, origins.attributesOf(index, own, tally)));
        });
        return plans;
    }

    /** Every partition is a part, so one pass over the rows is enough. */
    private Plan planOneOfParticles(int partitions) {
        Layout own = origins.layoutIn(layout.onlyIteration());
        Map<Integer, Share> parts = new HashMap<>();
        IntStream.range(0, partitions).forEach(partition -> parts.put(partition, new Share(partition, -1)));
        return new Plan(
                layout.onlyIteration(),
                own,
                new SpeciesContent(own.fields()),
                parts,
                layout.species() < 0 ? Set.of(layout.onlySpecies()) : Set.of(),
                null);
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
            Map<Long, List<Done>> done = Jobs.run(rows, partitions, new PartitionWrite(layout, targets)).stream()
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
        Origins.Attributes found = plan.attributes() != null
                ? plan.attributes()
                : origins.attributesOf(plan.index(), plan.layout(), tally);
        paths.forEach((name, path) -> found.ofRecords()
                .getOrDefault(name, Map.of())
                .forEach((key, value) -> shared.setAttribute(path, key, value)));
        found.ofIteration().forEach((key, value) -> shared.setAttribute("", key, value));
        Jobs.commit(shared, count, data.sparkSession());
    }
}
