package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;

/** A series as sorted lines of text, in the form that {@code testdata/peers/bp/view.py} prints. */
public final class View {
    private static final Set<String> LAYOUT =
            Set.of("iterationEncoding", "iterationFormat", "basePath", "date", "software", "softwareVersion");

    private View() {}

    static List<String> of(Path path) {
        try (Series series = Series.open(path, Options.defaults())) {
            List<String> lines = new ArrayList<>();
            addAttributes("", series.root(), lines);
            series.iterations().forEach(iteration -> lines.addAll(of(iteration)));
            assertThat(series.problems()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
            return lines.stream().sorted().toList();
        }
    }

    static List<String> of(Iteration iteration) {
        List<String> lines = new ArrayList<>();
        add("/data/" + iteration.index(), iteration.group(), lines);
        return lines.stream().sorted().toList();
    }

    /** Runs view.py on modes and series in turn, and returns its lines for each such pair. */
    private static Map<String, List<String>> ofPeer(String environment, List<Object> modesAndSeries) {
        List<Object> arguments = new ArrayList<>(modesAndSeries);
        arguments.add(0, Peers.inProject("testdata/peers/bp/view.py"));
        Map<String, List<String>> views = new LinkedHashMap<>();
        List<String> current = new ArrayList<>();
        for (String line : Peers.run(environment, "python", arguments.toArray())
                .succeeded()
                .lines()
                .toList()) {
            if (line.startsWith("== ")) {
                current = new ArrayList<>();
                views.put(line.substring(3), current);
            } else {
                current.add(line);
            }
        }
        assertThat(views).hasSize(modesAndSeries.size() / 2);
        return views;
    }

    /** Fails unless the peer finds in each series, in each mode, exactly what this library finds. */
    public static void assertPeerAgrees(String environment, Collection<Path> series, String... modes) {
        List<Object> arguments = new ArrayList<>();
        for (Path path : series) {
            Arrays.stream(modes).forEach(mode -> arguments.addAll(List.of(mode, path)));
        }
        ofPeer(environment, arguments)
                .forEach((key, lines) -> assertThat(lines).as(key).containsExactlyElementsOf(of(pathOf(key))));
    }

    private static Path pathOf(String modeAndSeries) {
        return Path.of(modeAndSeries.substring(modeAndSeries.indexOf(' ') + 1));
    }

    private static void add(String path, Node node, List<String> lines) {
        addAttributes(path, node, lines);
        if (node instanceof Group group) {
            group.childNames().forEach(name -> add(path + "/" + name, group.child(name), lines));
        } else if (node instanceof Dataset dataset) {
            Values values = dataset.load();
            ByteBuffer bytes =
                    ByteBuffer.allocate(values.count() * dataset.type().size());
            Slab.of(dataset.box(), values).copyTo(Slab.ofBytes(dataset.type(), dataset.box(), bytes));
            CRC32 crc = new CRC32();
            crc.update(bytes);
            lines.add(path + " " + dataset.type() + Arrays.toString(dataset.shape()) + " "
                    + Long.toHexString(crc.getValue()));
        }
    }

    private static void addAttributes(String path, Node node, List<String> lines) {
        node.attributes().forEach((name, value) -> {
            if (!LAYOUT.contains(name)) {
                List<String> words = value.type() == DataType.STRING
                        ? value.asStrings()
                        : Arrays.stream(value.asDoubles())
                                .mapToObj(number -> "%016x".formatted(Double.doubleToLongBits(number)))
                                .toList();
                lines.add(path + "@" + name + " " + String.join(",", words));
            }
        });
    }
}
