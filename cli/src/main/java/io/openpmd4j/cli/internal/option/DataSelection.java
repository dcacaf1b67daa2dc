package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Summary;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code stats}, {@code export} and {@code plot} are asked about: a part of a field, or some particles. */
public final class DataSelection {
    @Mixin
    public final SeriesArgument input = new SeriesArgument();

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PATH",
            description = "A field such as E/x, rho or the magnitude B, or a species such as electrons.")
    private String path = "";

    @Mixin
    private final IterationOption iteration = new IterationOption();

    @Option(names = "--time", paramLabel = "TIME", description = "Take the iteration nearest to a time, such as 2ps.")
    private @Nullable String time;

    @Option(
            names = "--where",
            paramLabel = "NAME=MIN:MAX",
            split = ",",
            description =
                    "Keep a range of an axis or a particle quantity, such as z=0:10um. Either end may be left out.")
    private List<String> ranges = new ArrayList<>();

    @Mixin
    public final FieldOptions fieldOptions = new FieldOptions();

    @Mixin
    public final ParticleOptions particleOptions = new ParticleOptions();

    @Mixin
    private final WarningsOption warnings = new WarningsOption();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    public final Caveats caveats = new Caveats();

    private @Nullable Iteration chosen;

    /** Opens the series, and finds what a short path such as {@code E/x} names in it. */
    public Series open() {
        noteRepeatedAxes();
        Series series = input.open();
        try {
            if (!ComponentPath.isComplete(names())) {
                path = String.join("/", complete(series));
            }
            return series;
        } catch (RuntimeException e) {
            series.close();
            throw e;
        }
    }

    /** The parser keeps the last of {@code --probe x=0,x=1um}, where two answers may have been meant. */
    private void noteRepeatedAxes() {
        for (OptionSpec option : command.options()) {
            Map<String, String> seen = new HashMap<>();
            for (String given : option.typeInfo().isMap() ? option.originalStringValues() : List.<String>of()) {
                for (String pair : given.split(",", -1)) {
                    String earlier = seen.put(pair.split("=", -1)[0], pair);
                    if (earlier != null && !earlier.equals(pair)) {
                        caveats.note(
                                option.longestName(),
                                "it takes one value for each axis, so " + pair + " replaces " + earlier);
                    }
                }
            }
        }
    }

    /** Outputs differ in what they hold, so a name that one iteration lacks is looked for in the others. */
    private List<String> complete(Series series) {
        Iteration usual = iterationIn(series);
        Stream<Iteration> others = choosesIteration()
                ? Stream.empty()
                : series.iterations().stream().filter(Iteration::isWhole);
        return ComponentPath.completed(usual, names())
                .or(() -> others.flatMap(each -> ComponentPath.completed(each, names()).stream())
                        .findFirst())
                .orElseThrow(() -> new MisuseException(
                                "there is no mesh or species '" + names().get(0) + "'; there are: "
                                        + Stream.<Node>concat(usual.meshes().stream(), usual.species().stream())
                                                .map(Node::name)
                                                .collect(Collectors.joining(", ")))
                        .at(usual.toString()));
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
            throw new MisuseException("expected a PATH such as E/x or electrons, not '" + path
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

    /** Returns whether an option names the iteration. */
    boolean choosesIteration() {
        return time != null || iteration.isGiven();
    }

    public Iteration iterationIn(Series series) {
        if (time != null && iteration.isGiven()) {
            throw new MisuseException("give either --iteration or --time");
        }
        if (chosen == null) {
            chosen = time == null ? iteration.in(series) : nearest(series, Range.valueOf("--time", time, "s"));
        }
        return chosen;
    }

    private Iteration nearest(Series series, double seconds) {
        Timeline timeline = Timeline.of(series);
        Iteration nearest = timeline.nearest(seconds);
        caveats.watchTime(nearest);
        double found = Timeline.seconds(nearest);
        // A unit may be forgotten or wrong, or the run may not have come so far.
        if (Math.abs(seconds - found) > Math.abs(seconds) / 4) {
            caveats.add(Problem.warning(
                    series.toString(),
                    "no iteration is near " + Units.format(seconds, "s") + "; the nearest is at "
                            + Units.format(found, "s")));
        }
        return nearest;
    }

    /** Returns whether an iteration has the mesh or the species. */
    boolean isIn(Iteration candidate) {
        return names().size() < 2
                ? !candidate.species().isEmpty()
                : isAboutField()
                        ? candidate.findMesh(names().get(1)).isPresent()
                        : candidate.findSpecies(names().get(1)).isPresent();
    }

    /** Returns the chosen iteration, or if that lacks the mesh or the species, the first that has it. */
    public Iteration firstWithData(Series series) {
        Iteration usual = iterationIn(series);
        return isIn(usual)
                ? usual
                : series.iterations().stream()
                        .filter(Iteration::isWhole)
                        .filter(this::isIn)
                        .findFirst()
                        .orElse(usual);
    }

    /** Makes a volume of a thetaMode field, unless an option speaks of its plane. */
    public void preferVolume() {
        fieldOptions.preferVolume(ranges());
    }

    /** Returns whether a part of the field is chosen, which may depend on its grid. */
    public boolean cutsField() {
        return !ranges.isEmpty() || fieldOptions.isGiven();
    }

    public Field field(Iteration chosen) {
        String name = names().get(1);
        List<Mesh> levels = Field.levels(chosen, name);
        if (levels.size() > 1 && !fieldOptions.levels) {
            caveats.add(Problem.warning(path(), "this is the coarsest level alone; --levels overlays the finer ones"));
        }
        return field(fieldOptions.levels ? levels : levels.subList(0, 1));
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

    /** Says where the particles are, if none of them is selected. */
    public void explainIfEmpty(Iteration at, long selected) {
        if (selected == 0) {
            caveats.add(Problem.warning(species(at).toString(), whyEmpty(at)));
        }
    }

    String whyEmpty(Iteration at) {
        Particles all = particleOptions.prepare(caveats.watch(species(at)));
        List<String> words = new ArrayList<>(List.of("no particle is selected"));
        if (all.count() == 0) {
            words.add("the species is empty");
        } else {
            ranges().stream().map(Range::name).distinct().forEach(name -> {
                Summary values = all.statistics(name);
                words.add(name + " runs from " + Units.format(values.minimum(), values.maximum(), all.unit(name)));
            });
        }
        return String.join("; ", words);
    }

    /** Returns figures of the field, as {@code measure} gives them, through time. */
    History ofField(Timeline timeline, Function<Field, List<Figure>> measure) {
        String name = names().get(1);
        return caveats.watch(
                fieldOptions.levels
                        ? timeline.ofLevels(name, levels -> measure.apply(field(levels)))
                        : timeline.ofMesh(name, mesh -> measure.apply(field(List.of(mesh)))));
    }

    String speciesName(Series series) {
        return names().size() == 2
                ? names().get(1)
                : species(iterationIn(series)).name();
    }

    /** Returns what is damaged, and what must be said beside the answer. */
    public List<Problem> problems(Series series) {
        ranges().forEach(range ->
                range.doubt().ifPresent(text -> caveats.add(Problem.warning(range.toString(), text))));
        if (fieldOptions.ignoresAlong()) {
            caveats.note("--along", "it is for lasers, and was ignored; --project integrates along an axis");
        }
        return caveats.after(errorsOf(series));
    }

    /** Prints the {@link #problems} and what else was tolerated, and returns the exit status. */
    public int report(Series series, Console console) {
        return warnings.report(series, problems(series), console);
    }

    /** Returns what is damaged. */
    public static List<Problem> errorsOf(Series series) {
        return series.problems().stream()
                .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                .toList();
    }

    /** Returns the copy of what the options choose of a mesh. Without a component in the path, the first stands for all. */
    Copy copyOf(Mesh mesh) {
        if (names().size() == 3
                || fieldOptions.computes()
                || mesh.componentNames().isEmpty()) {
            return field(fieldOptions.levels ? Field.levels(mesh.iteration(), mesh.name()) : List.of(mesh))
                    .toCopy();
        }
        Field first = fieldOptions.applyTo(Field.of(mesh, mesh.componentNames().get(0)), ranges());
        if (cutsField()) {
            first.gridAssumptions().forEach(text -> caveats.add(Problem.warning(mesh.path(), text)));
        }
        return first.toCopy().withComponents();
    }

    private Field field(List<Mesh> levels) {
        Field whole = Field.ofLevels(levels, names().size() == 3 ? names().get(2) : Mesh.SCALAR);
        Field shown = fieldOptions.applyTo(whole, ranges());
        // A spectrum has lost its grid, and the corners of a revolved field were never meant to be written.
        boolean recast = whole.hasModes() != shown.hasModes() || fieldOptions.spectrum;
        caveats.watch(path(), recast ? whole : shown);
        if (fieldOptions.spectrum) {
            caveats.watch(path(), shown);
        }
        return shown;
    }

    private List<String> names() {
        return ComponentPath.namesOf(path);
    }
}
