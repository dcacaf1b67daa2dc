package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of edit is made to series of openPMD-api and of ours. Other readers must then find what openPMD-api writes for the result. */
@Tag(Peers.TAG)
class EditPeerTest {
    private static final String WRITE = "testdata/peers/edit/write.py";

    @TempDir
    Path directory;

    @Test
    void otherReadersSeeEachKindOfEditInEachOfTheirModes() {
        Path expected = directory.resolve("after.h5");
        Path source = directory.resolve("source.h5");
        List<Object> arguments = new ArrayList<>(List.of("after", "group", expected, "before", "group", source));
        List<Path> edited = new ArrayList<>();
        for (String name : List.of(
                "group.h5",
                "file_%T.h5",
                "group.json",
                "file_%T.toml",
                "variable.bp5",
                "twice.bp5",
                "group.bp5",
                "file_%T.bp5")) {
            edited.add(directory.resolve(name));
            arguments.addAll(List.of("before", name.split("[._]", -1)[0], directory.resolve(name)));
        }
        Peers.python(WRITE, arguments.toArray());
        for (String name : List.of(
                "own.h5",
                "own_%T.h5",
                "own.toml",
                "own_%T.json",
                "own.bp5",
                "owngroups.bp5",
                "own_%T.bp5",
                "own.zarr",
                "own_%T.zarr")) {
            Options options =
                    name.contains("groups") ? Options.defaults().withEncoding(Encoding.GROUP) : Options.defaults();
            edited.add(directory.resolve(name));
            Conversion.of(source, directory.resolve(name))
                    .withOutputOptions(options.withSetting("zarr.consolidate", "" + name.equals("own.zarr")))
                    .run();
        }
        edited.forEach(EditPeerTest::edit);

        List<Path> standard = edited.stream()
                .filter(path -> !path.toString().endsWith(".zarr"))
                .toList();
        assertSameViews(Peers.CURRENT, expected, standard);
        assertSameViews(
                "previous",
                expected,
                Stream.of("own.h5", "owngroups.bp5", "own_%T.bp5")
                        .map(directory::resolve)
                        .toList());
        // h5py and zarr-python
        Peers.assertSame(expected, directory.resolve("own.zarr"));
        Peers.assertSame(expected, directory.resolve("own_%T.zarr"));
        Peers.assertSame(directory.resolve("group.h5"), directory.resolve("own.zarr"));
        assertThat(directory.resolve("own.zarr/zarr.json"))
                .content()
                .contains("data/20/meshes/u")
                .doesNotContain("data/10", "data/0/meshes/rho", "data/20/particles/e/charge");
    }

    @Test
    void theFirstMeshOfASeriesIsNamedInItsRoot() {
        Path expected = directory.resolve("after_%T.h5");
        List<Path> edited = Stream.of("bare.h5", "bare_%T.h5", "bare.bp5", "bare_%T.bp5", "bare.json")
                .map(directory::resolve)
                .toList();
        Peers.python(
                WRITE,
                Stream.concat(
                                Stream.of("after", "bare", expected),
                                edited.stream().flatMap(path -> Stream.of("before", "bare", path)))
                        .toArray());
        for (Path path : edited) {
            try (Series series = Series.edit(path)) {
                try (Iteration iteration = series.editIteration(20)) {
                    iteration
                            .createMesh("u", Grid.cartesian("y", "x"))
                            .createScalar(DataType.FLOAT32, 2, 2)
                            .store(new float[] {1, 1, 1, 1});
                    editParticles(iteration);
                    iteration.commit();
                }
                editRest(series);
            }
        }
        assertSameViews(Peers.CURRENT, expected, edited);
    }

    @Test
    void adios2ReadsStepsThatEditsHavePutIntoAHole() throws IOException {
        List<Object> arguments = new ArrayList<>();
        for (Encoding encoding : List.of(Encoding.VARIABLE, Encoding.GROUP)) {
            Path path = directory.resolve(encoding + ".bp5");
            EditCommandTest.editOneAfterAnother(path, encoding);
            arguments.addAll(List.of("random", path, "linear", path));
        }
        List<String> lines = Peers.python("testdata/peers/bp/view.py", arguments.toArray())
                .lines()
                .toList();
        for (int index = 0; index <= 40; index++) {
            long dt = Double.doubleToLongBits(index < 38 ? index + 2 : 1);
            assertThat(Collections.frequency(lines, "/data/" + index + "@dt " + Long.toHexString(dt)))
                    .as("iteration %d", index)
                    .isEqualTo(4);
        }
    }

    @Test
    void whatOnlyLibhdf5WritesSurvivesAnEdit() {
        Object[] files = {"write", directory.resolve("earliest.h5"), directory.resolve("latest.h5")};
        Peers.python("testdata/peers/edit/links.py", files);
        for (int file = 1; file < files.length; file++) {
            try (Series series = Series.edit((Path) files[file]);
                    Iteration iteration = series.editIteration(7)) {
                Group top = iteration.group();
                assertThatThrownBy(() -> top.child("soft/d5").setAttribute("seen", true))
                        .hasMessageContaining("is a link");
                assertThatThrownBy(() -> top.dataset("one").store(new double[1]))
                        .hasMessageContaining("2 hard links");
                assertThatThrownBy(() -> top.child("table")).isInstanceOf(UnsupportedFeatureException.class);
                List.of("nowhere", "same", "many/d0").forEach(top::remove);
                top.child("many/d5").setAttribute("seen", true);
                for (String name : List.of("packed", "grown")) {
                    top.dataset(name).store(Box.of(new long[] {9, 3}, new long[] {1, 1}), new double[] {-1});
                }
                top.dataset("large").store(Box.of(new long[] {700, 3}, new long[] {1, 1}), new double[] {-1});
                top.dataset("filled").store(Box.of(new long[] {1}, new long[] {1}), new double[] {1});
                top.child("packed").removeAttribute("a0");
                top.child("packed").setAttribute("a1", 100);
                iteration.commit();
            }
        }
        files[0] = "check";
        Peers.python("testdata/peers/edit/links.py", files);
    }

    private static void edit(Path path) {
        try (Series series = Series.edit(path)) {
            try (Iteration iteration = series.editIteration(0)) {
                iteration.mesh("E").removeAttribute("comment");
                iteration.group().remove("meshes/rho");
                iteration.commit();
            }
            try (Iteration iteration = series.editIteration(20)) {
                Mesh e = iteration.mesh("E");
                double[] squares = Arrays.stream(e.component("x").load().toDoubles())
                        .map(x -> x * x)
                        .toArray();
                iteration
                        .createMesh("u", e.grid())
                        .createScalar(DataType.FLOAT32, 6, 4)
                        .store(Source.of(squares).narrowed());
                e.component("x").setUnitSI(1e9).store(Box.of(new long[] {1, 1}, new long[] {1, 2}), new double[] {-1, -2
                });
                iteration.group().remove("meshes/rho");
                iteration
                        .createMesh("rho", e.grid())
                        .createScalar(DataType.FLOAT64, 2, 2)
                        .store(new double[] {1, 1, 1, 1});
                editParticles(iteration);
                iteration.commit();
            }
            editRest(series);
        } catch (RuntimeException e) {
            throw new AssertionError(path.toString(), e);
        }
    }

    private static void editParticles(Iteration iteration) {
        iteration.setTime(2.5).group().remove("particles/e/charge");
        iteration.species("e").createRecord("mass").setConstant(2);
        iteration.species("e").createRecord("id").createScalar(DataType.INT64).store(new long[] {0, 1, 2, 3});
    }

    private static void editRest(Series series) {
        series.removeIteration(10);
        series.editRoot(root -> {
            root.setAttribute("author", "second");
            root.removeAttribute("comment");
        });
    }

    private static void assertSameViews(String environment, Path expected, List<Path> edited) {
        List<Object> arguments =
                new ArrayList<>(List.of(Peers.inProject("testdata/peers/bp/view.py"), "random", expected));
        edited.forEach(path -> arguments.addAll(List.of("random", path, "linear", path)));
        String[] views =
                ("\n" + Peers.run(environment, "python", arguments.toArray()).succeeded()).split("\n== ", -1);
        assertThat(views).hasSize(2 + 2 * edited.size());
        // Of a file-based series the peer shows one root, which need not be that of the file with meshes.
        List<String> wanted = views[1].lines()
                .skip(1)
                .filter(line -> !line.startsWith("@meshesPath"))
                .toList();
        assertThat(wanted).contains("@author second").anyMatch(line -> line.startsWith("/data/20/meshes/u float32"));
        List<String> differences = new ArrayList<>();
        for (String view : List.of(views).subList(2, views.length)) {
            List<String> lines =
                    view.lines().filter(line -> !line.startsWith("@meshesPath")).toList();
            lines.stream()
                    .skip(1)
                    .filter(line -> !wanted.contains(line))
                    .forEach(line -> differences.add(lines.get(0) + " has " + line));
            wanted.stream()
                    .filter(line -> !lines.contains(line))
                    .forEach(line -> differences.add(lines.get(0) + " lacks " + line));
        }
        assertThat(differences).isEmpty();
    }
}
