package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Summary;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code stats}, {@code export} and {@code plot} are asked about: a part of a field, or some particles. */
public final class DataSelection {
    @Mixin
    public final SeriesArgument input = new SeriesArgument();

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PATH",
            description = "A field such as meshes/E/x or meshes/rho, or a species such as particles/electrons.")
    private String path = "";

    @Mixin
    private final IterationOption iteration = new IterationOption();

    @Option(names = "--time", paramLabel = "SECONDS", description = "Take the iteration nearest to this time.")
    private @Nullable Double time;

    @Option(
            names = "--where",
            paramLabel = "NAME=MIN:MAX",
            split = ",",
            description = "Keep an SI range of an axis or a particle quantity. Either end may be left out.")
    private List<String> ranges = new ArrayList<>();

    @Mixin
    public final FieldOptions fieldOptions = new FieldOptions();

    @Mixin
    public final ParticleOptions particleOptions = new ParticleOptions();

    public final Caveats caveats = new Caveats();

    /** The values of a quantity from {@code minimum} to {@code maximum}, both included. */
    record Range(String name, double minimum, double maximum) {
        static Range parse(String text) {
            int equals = text.lastIndexOf('=');
            String[] ends = text.substring(equals + 1).split(":", -1);
            String expected = "'" + text + "' is no range; expected NAME=MIN:MAX, such as z=0:1e-5 or uz=100:";
            if (equals < 1 || ends.length != 2) {
                throw new MisuseException(expected);
            }
            try {
                return new Range(
                        text.substring(0, equals),
                        ends[0].isEmpty() ? Double.NEGATIVE_INFINITY : Double.parseDouble(ends[0]),
                        ends[1].isEmpty() ? Double.POSITIVE_INFINITY : Double.parseDouble(ends[1]));
            } catch (NumberFormatException e) {
                throw new MisuseException(expected, e);
            }
        }
    }

    /** Returns whether there is neither a path nor an option that needs one. */
    public boolean isAboutEverything() {
        return path.isEmpty() && ranges.isEmpty() && !fieldOptions.isGiven() && !particleOptions.isGiven();
    }

    /** Returns whether the path names a field rather than a species, and refuses the options of the other. */
    public boolean isAboutField() {
        List<String> names = names();
        boolean field = names.size() >= 2 && names.size() <= 3 && names.get(0).equals("meshes");
        if (!field && (names.isEmpty() || names.size() > 2 || !names.get(0).equals("particles"))) {
            throw new MisuseException("expected a PATH such as meshes/E/x or particles/electrons, not '" + path
                    + "'; openpmd ls lists them, and -q chooses the quantities of a species");
        }
        if (field ? particleOptions.isGiven() : fieldOptions.isGiven()) {
            throw new MisuseException(
                    field
                            ? path + " is a field; " + ParticleOptions.NAMES + " are for particles"
                            : path + " is a species; " + FieldOptions.NAMES + " are for fields");
        }
        return field;
    }

    public String path() {
        return String.join("/", names());
    }

    List<Range> ranges() {
        return ranges.stream().map(Range::parse).toList();
    }

    public Iteration iterationIn(Series series) {
        if (time != null && iteration.isGiven()) {
            throw new MisuseException("give either --iteration or --time");
        }
        if (time == null) {
            return iteration.in(series);
        }
        Iteration nearest = Timeline.of(series).nearest(time);
        caveats.watchTime(nearest);
        return nearest;
    }

    /** Returns whether a part of the field is chosen, which may depend on its grid. */
    public boolean cutsField() {
        return !ranges.isEmpty() || fieldOptions.isGiven();
    }

    public Field field(Iteration chosen) {
        return field(chosen.mesh(names().get(1)));
    }

    /** Returns the field's time less the iteration's, in seconds. */
    public double timeOffset(Iteration chosen) {
        return chosen.mesh(names().get(1)).timeOffset() * chosen.timeUnitSI();
    }

    public ParticleSpecies species(Iteration chosen) {
        if (names().size() == 2) {
            return chosen.species(names().get(1));
        }
        List<ParticleSpecies> all = chosen.species();
        if (all.size() != 1) {
            throw new MisuseException("name a species, as in particles/electrons; there are "
                            + all.stream().map(ParticleSpecies::name).toList())
                    .at(chosen.toString());
        }
        return all.get(0);
    }

    public Particles particles(Iteration chosen) {
        return particleOptions.applyTo(caveats.watch(species(chosen)), ranges());
    }

    /** Returns the figures of {@code stats} through all iterations; with a point, the field there. */
    public History history(Series series, Map<String, Double> point) {
        return caveats.watch(measure(series, point));
    }

    private History measure(Series series, Map<String, Double> point) {
        if (time != null || iteration.isGiven()) {
            throw new MisuseException("--history and --probe run through all iterations; drop --iteration and --time");
        }
        Timeline timeline = Timeline.of(series).inParallel();
        if (isAboutField()) {
            return timeline.ofMesh(names().get(1), mesh -> {
                Field field = field(mesh);
                return point.isEmpty()
                        ? field.figures()
                        : List.of(new Figure(field.name(), field.valueAt(point), field.unit()));
            });
        }
        if (!point.isEmpty()) {
            throw new MisuseException(path + " is a species; --probe is for fields");
        }
        String name = names().size() == 2
                ? names().get(1)
                : species(iteration.in(series)).name();
        return timeline.ofSpecies(name, all -> {
            Particles particles = particleOptions.applyTo(all, ranges());
            return particleOptions.quantities.isEmpty()
                    ? particles.statistics().figures()
                    : figures(particles, particleOptions.quantities);
        });
    }

    public static List<Figure> figures(Particles particles, List<String> quantities) {
        List<Figure> figures = new ArrayList<>(List.of(new Figure("count", (double) particles.count(), "")));
        for (String name : quantities.stream().distinct().toList()) {
            Summary summary = particles.statistics(name);
            String unit = particles.unit(name);
            figures.add(new Figure(name + ".mean", summary.mean(), unit));
            figures.add(new Figure(name + ".spread", summary.spread(), unit));
            figures.add(new Figure(name + ".min", summary.minimum(), unit));
            figures.add(new Figure(name + ".max", summary.maximum(), unit));
            if (summary.notFinite() > 0) {
                figures.add(new Figure(name + ".notFinite", (double) summary.notFinite(), ""));
            }
        }
        return figures;
    }

    /** Returns what is damaged. What was merely tolerated is for {@code ls} to tell. */
    public static List<Problem> errorsOf(Series series) {
        return series.problems().stream()
                .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                .toList();
    }

    private Field field(Mesh mesh) {
        Field whole = Field.of(mesh, names().size() == 3 ? names().get(2) : Mesh.SCALAR);
        return caveats.watch(path(), fieldOptions.applyTo(whole, ranges()));
    }

    private List<String> names() {
        return Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList();
    }
}
