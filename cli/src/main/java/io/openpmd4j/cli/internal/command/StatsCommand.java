package io.openpmd4j.cli.internal.command;

import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.Figures;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Prints SI statistics of a field or a species; with no PATH, of all in the iteration.",
        footer = "%nExample:%n  openpmd stats openpmd-demo/two_stream.zarr electrons --where ux=0:")
public final class StatsCommand implements Subcommand {
    private static final List<String> OF_QUANTITY = List.of("mean", "spread", "min", "max");

    @Mixin
    private final DataSelection selection = new DataSelection();

    @Option(names = "--json", description = "Print one JSON object, with null for what is not defined.")
    private boolean json;

    @Option(names = "--energy", description = "Print the energy of a field; with no PATH, of E and B.")
    private boolean energy;

    @Option(names = "--integral", description = "Print the integral of a field over its volume.")
    private boolean integral;

    @Option(
            names = "--laser",
            description = "Print a0, wavelength, duration and waist of a pulse in a field such as E/x.")
    private boolean laser;

    private final Map<String, List<Figure>> fields = new LinkedHashMap<>();

    /** The figures that get no row in the table of fields. */
    private final Map<String, List<Figure>> lists = new LinkedHashMap<>();

    @Override
    public int run(Console console) {
        try (Series series = selection.open()) {
            Iteration iteration = selection.iterationIn(series);
            if (energy || integral || laser) {
                measureAsAsked(iteration);
            } else if (selection.isAboutEverything()) {
                measureAll(iteration);
            } else if (selection.isAboutField()) {
                fields.put(selection.path(), selection.field(iteration).figures());
            } else {
                String path = "particles/" + selection.species(iteration).name();
                List<Figure> figures = measure(path, selection.particles(iteration));
                selection.explainIfEmpty(iteration, (long) figures.get(0).value());
            }
            selection.caveats.watchTime(iteration);
            if (!selection.cutsField() && !energy && !integral && !laser) {
                selection.caveats.ignoreGrids();
            }
            if (json) {
                console.printJson(out -> write(out, iteration, selection.problems(series)));
            } else {
                console.println("Iteration " + iteration.name() + " at "
                        + HumanFormat.number(Timeline.seconds(iteration)) + " s");
                printFields(console);
                lists.forEach((path, figures) -> printList(path, figures, console));
            }
            return selection.report(series, console);
        }
    }

    private void measureAsAsked(Iteration iteration) {
        if (selection.isAboutEverything() && !integral && !laser) {
            List<Figure> energies = Figures.ofFieldEnergy(iteration, selection.caveats);
            if (energies.isEmpty()) {
                throw new MisuseException("there is no mesh E or B; name the field whose energy is wanted")
                        .at(iteration.toString());
            }
            lists.put("meshes", energies);
        } else if (selection.isAboutField()) {
            Field field = selection.field(iteration);
            List<Figure> figures = new ArrayList<>(laser ? Figures.ofLaser(field, selection, false) : List.of());
            figures.addAll(energy ? List.of(field.energy()) : List.of());
            figures.addAll(integral ? List.of(field.integral()) : List.of());
            lists.put(selection.path(), figures);
        } else {
            throw new MisuseException(
                    selection.path() + " is a species; --energy, --integral and --laser are for fields");
        }
    }

    private void measureAll(Iteration iteration) {
        for (Mesh mesh : iteration.meshes()) {
            for (String component : mesh.componentNames()) {
                String path = "meshes/" + mesh.name() + (component.isEmpty() ? "" : "/" + component);
                attempt(
                        path,
                        () -> fields.put(
                                path,
                                selection
                                        .caveats
                                        .watch(path, Field.of(mesh, component))
                                        .figures()));
            }
        }
        for (ParticleSpecies each : iteration.species()) {
            String path = "particles/" + each.name();
            attempt(path, () -> measure(path, selection.caveats.watch(each)));
        }
    }

    /** One record that cannot be read does not hide the others. */
    private void attempt(String path, Runnable measurement) {
        try {
            measurement.run();
        } catch (OpenPmdException e) {
            selection.caveats.add(Problem.error(path, e.at(path).reason()));
        }
    }

    private List<Figure> measure(String path, Particles particles) {
        List<Figure> figures;
        if (selection.particleOptions.quantities.isEmpty()) {
            BeamStatistics statistics = particles.statistics();
            figures = statistics.figures();
            statistics.omissions().forEach(why -> selection.caveats.add(Problem.warning(path, why)));
        } else {
            figures = Figures.ofQuantities(particles, selection.particleOptions.quantities);
        }
        lists.put(path, figures);
        return figures;
    }

    private void printFields(Console console) {
        List<List<String>> rows = new ArrayList<>();
        fields.forEach((path, figures) -> {
            if (rows.isEmpty()) {
                rows.add(row("", figures.stream().map(Figure::name).toList(), "unit"));
            }
            rows.add(row(
                    path,
                    figures.stream().map(StatsCommand::format).toList(),
                    figures.get(0).unit()));
        });
        if (!rows.isEmpty()) {
            console.println("");
            console.printTable("", rows);
        }
    }

    private static void printList(String path, List<Figure> figures, Console console) {
        List<List<String>> singles = new ArrayList<>();
        Map<String, List<Figure>> byQuantity = new LinkedHashMap<>();
        for (Figure figure : figures) {
            int dot = figure.name().lastIndexOf('.');
            if (dot > 0 && OF_QUANTITY.contains(figure.name().substring(dot + 1))) {
                byQuantity
                        .computeIfAbsent(figure.name().substring(0, dot), name -> new ArrayList<>())
                        .add(figure);
            } else {
                singles.add(List.of(figure.name(), format(figure), figure.unit()));
            }
        }
        console.println("");
        console.println(path);
        console.printTable("  ", singles);
        if (!byQuantity.isEmpty()) {
            List<List<String>> rows = new ArrayList<>(List.of(row("", OF_QUANTITY, "unit")));
            byQuantity.forEach((name, four) -> rows.add(row(
                    name,
                    four.stream().map(StatsCommand::format).toList(),
                    four.get(0).unit())));
            console.println("");
            console.printTable("  ", rows);
        }
    }

    private static List<String> row(String first, List<String> middle, String last) {
        List<String> row = new ArrayList<>(List.of(first));
        row.addAll(middle);
        row.add(last);
        return row;
    }

    private static String format(Figure figure) {
        return isCount(figure) ? Long.toString((long) figure.value()) : HumanFormat.number(figure.value());
    }

    private static boolean isCount(Figure figure) {
        return figure.name().equals("count") || figure.name().endsWith("notFinite");
    }

    private void write(JsonGenerator out, Iteration iteration, List<Problem> problems) throws IOException {
        out.writeStartObject();
        out.writeNumberField("iteration", new BigInteger(Long.toUnsignedString(iteration.index())));
        out.writeStringField("name", iteration.name());
        write(out, new Figure("time", Timeline.seconds(iteration), "s"));
        Map<String, List<Figure>> all = new LinkedHashMap<>(fields);
        all.putAll(lists);
        out.writeObjectFieldStart("figures");
        for (Map.Entry<String, List<Figure>> entry : all.entrySet()) {
            out.writeObjectFieldStart(entry.getKey());
            for (Figure figure : entry.getValue()) {
                write(out, figure);
            }
            out.writeEndObject();
        }
        out.writeEndObject();
        out.writeObjectFieldStart("units");
        for (Map.Entry<String, List<Figure>> entry : all.entrySet()) {
            out.writeObjectFieldStart(entry.getKey());
            for (Figure figure : entry.getValue()) {
                out.writeStringField(figure.name(), figure.unit());
            }
            out.writeEndObject();
        }
        out.writeEndObject();
        Console.writeProblems(out, problems);
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, Figure figure) throws IOException {
        if (isCount(figure)) {
            out.writeNumberField(figure.name(), (long) figure.value());
        } else if (Double.isFinite(figure.value())) {
            out.writeNumberField(figure.name(), figure.value());
        } else {
            out.writeNullField(figure.name());
        }
    }
}
