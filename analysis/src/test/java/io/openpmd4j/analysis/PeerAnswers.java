package io.openpmd4j.analysis;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Asks the questions that {@code testdata/peers/analysis/answers.py} has answered, and compares. */
final class PeerAnswers {
    private PeerAnswers() {}

    /** Returns a line for each answer that differs from ours. */
    static List<String> disagreements(Series series, List<String> lines) {
        List<String> found = new ArrayList<>();
        for (String line : lines) {
            String[] columns = line.split("\t", -1);
            double tolerance = Double.parseDouble(columns[1]);
            double[] theirs = Arrays.stream(columns, 2, columns.length)
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            double[] ours = answer(series, columns[0].split(" "));
            if (ours.length != theirs.length) {
                found.add(columns[0] + ": " + ours.length + " values, not " + theirs.length);
                continue;
            }
            for (int i = 0; i < ours.length; i++) {
                if (Double.compare(ours[i], theirs[i]) != 0 && !(Math.abs(ours[i] - theirs[i]) <= tolerance)) {
                    found.add(columns[0] + ": value " + i + " is " + ours[i] + ", not " + theirs[i]);
                    break;
                }
            }
        }
        return found;
    }

    private static double[] answer(Series series, String[] words) {
        Iteration iteration = words[1].equals("-")
                ? series.lastIteration().orElseThrow()
                : series.iteration(Long.parseLong(words[1]));
        return switch (words[0]) {
            case "nearest" ->
                new double[] {
                    Timeline.of(series).nearest(Double.parseDouble(words[2])).index()
                };
            case "field" -> field(iteration, words).load();
            case "plane" -> {
                Field field = field(iteration, words).atAngle(Double.parseDouble(words[3]));
                yield (words[4].equals("all") ? field : field.mode(Integer.parseInt(words[4]))).load();
            }
            case "axis" -> field(iteration, words).axis(words[3]).coordinates();
            case "particles" -> particles(iteration, words).load(words[4]);
            case "figure" ->
                particles(iteration, words).statistics().figures().stream()
                        .filter(figure -> figure.name().equals(words[4]))
                        .mapToDouble(Figure::value)
                        .toArray();
            case "current" ->
                Arrays.stream(particles(iteration, words)
                                .current(Bins.of("z", 10))
                                .values())
                        .map(Math::abs)
                        .toArray();
            case "histogram" ->
                particles(iteration, words)
                        .histogram(Bins.of(words[4], 6), Bins.of(words[5], 4))
                        .values();
            case "slices" -> {
                Slices slices = particles(iteration, words)
                        .slices(Bins.of(words[4], Integer.parseInt(words[5]))
                                .between(Double.parseDouble(words[6]), Double.parseDouble(words[7])));
                yield words.length > 9
                        ? new double[] {slices.average(words[8])}
                        : slices.asField(words[8]).load();
            }
            case "cartesian" -> {
                Field points = field(iteration, words).cartesian();
                long step = Long.parseLong(words[4]);
                for (String axis : List.of("x", "y")) {
                    points = points.range(axis, Long.parseLong(words[3]), step + 1)
                            .stride(axis, step);
                }
                yield points.load();
            }
            case "track" -> {
                long id = Long.parseLong(words[3]);
                yield Timeline.of(series)
                        .track(words[2], new long[] {id}, words[4])
                        .get(id)
                        .values(words[4]);
            }
            case "envelope" -> Laser.of(field(iteration, words)).envelope().load();
            case "spectrum" -> Laser.of(field(iteration, words)).spectrum().load();
            case "laser" ->
                Laser.of(field(iteration, words)).figures().stream()
                        .filter(figure -> figure.name().equals(words[3]))
                        .mapToDouble(Figure::value)
                        .toArray();
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    private static Field field(Iteration iteration, String[] words) {
        String[] names = words[2].split("/");
        return Field.of(iteration.mesh(names[0]), names.length == 1 ? "" : names[1]);
    }

    private static Particles particles(Iteration iteration, String[] words) {
        Particles all = Particles.of(words[2].equals("-") ? iteration.species().get(0) : iteration.species(words[2]));
        String[] filter = words[3].split(">");
        return filter.length == 2 ? all.above(filter[0], Double.parseDouble(filter[1])) : all;
    }
}
