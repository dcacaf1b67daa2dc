package io.openpmd4j.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Edits switch iterations between two versions, and are stopped: at every operation of a simulated disk, and by killing a
 * process. Other programs must find one of the two versions in each iteration.
 */
@Tag(Peers.TAG)
class EditKillTest {
    private static final int KILLS = Integer.getInteger("kills", 2);
    private static final List<String> NAMES = List.of(
            "run.h5", "run_%T.h5", "run.bp5", "groups.bp5", "run_%T.bp5", "run.zarr", "run_%T.zarr", "run.json");
    private static final Pattern IN_ITERATION = Pattern.compile("/data/(\\d+)(.*)");

    @TempDir
    Path directory;

    /** For each name, the series in its first version, in its second, and as each stop has left it. */
    private final Map<String, List<Path>> states = new LinkedHashMap<>();

    private int places;

    @Test
    void otherReadersFindTheOldOrTheNewAfterAKill() throws Exception {
        Path running = newPlace();
        for (String name : NAMES) {
            stopAtEveryOperation(name);
            create(running.resolve(name));
        }
        Random random = new Random(1);
        for (int kill = 0; kill < KILLS; kill++) {
            kill(running, random.nextInt(100));
            Path copy = newPlace();
            for (Path file : filesOf(running)) {
                Files.createDirectories(copy.resolve(file).getParent());
                Files.copy(running.resolve(file), copy.resolve(file));
            }
            states.forEach((name, paths) -> paths.add(copy.resolve(name)));
        }

        assertOldOrNew("bp/view.py", ".*(h5|bp5|json)", "random", "linear");
        assertOldOrNew("edit/tree.py", ".*(h5|zarr)", "");
        states.values().stream().flatMap(List::stream).forEach(EditKillTest::assertRecovers);
    }

    private void stopAtEveryOperation(String name) throws IOException {
        Path simulated = newPlace();
        SimulatedDisk disk = new SimulatedDisk(simulated);
        List<SimulatedDisk> stopped = new ArrayList<>();
        Mounts.Mount mount = Mounts.mount(simulated, disk);
        try (mount) {
            create(simulated.resolve(name));
            stopped.add(disk.afterKill());
            disk.observe((operation, torn) -> {
                // The simulation tears a write anywhere. A kill does so at a page boundary, where mmd.0 stays whole.
                if (!(torn && operation.endsWith("mmd.0"))) {
                    stopped.add(disk.afterKill());
                }
            });
            edit(simulated.resolve(name));
            stopped.add(1, disk.afterKill());
        }
        Set<String> seen = new HashSet<>();
        for (SimulatedDisk state : stopped) {
            Path place = newPlace();
            state.exportTo(place);
            StringBuilder visible = new StringBuilder();
            for (Path file : filesOf(place)) {
                if (!("/" + file).contains("/.")) {
                    visible.append(file).append(Arrays.hashCode(Files.readAllBytes(place.resolve(file))));
                }
            }
            if (seen.add(visible.toString())) {
                states.computeIfAbsent(name, key -> new ArrayList<>()).add(place.resolve(name));
            }
        }
    }

    private static void kill(Path place, int afterMillis) throws IOException, InterruptedException {
        List<Object> command =
                Child.java(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), EditKillTest.class, place);
        Process process = new ProcessBuilder(
                        command.stream().map(String::valueOf).toList())
                .redirectErrorStream(true)
                .start();
        try {
            // Ends the read below if the process hangs.
            process.onExit()
                    .orTimeout(3, TimeUnit.MINUTES)
                    .whenComplete((ended, late) -> process.toHandle().destroyForcibly());
            List<String> printed = process.inputReader()
                    .lines()
                    .takeWhile(line -> !line.equals("editing"))
                    .toList();
            assertThat(process.waitFor(afterMillis, TimeUnit.MILLISECONDS))
                    .as("ended by itself: %s", printed)
                    .isFalse();
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    /** Edits all series in a directory, until it is killed or its parent is gone. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        CountDownLatch started = new CountDownLatch(NAMES.size());
        for (String name : NAMES) {
            new Thread(() -> {
                        edit(Path.of(arguments[0], name));
                        started.countDown();
                        while (true) {
                            edit(Path.of(arguments[0], name));
                        }
                    })
                    .start();
        }
        started.await();
        System.out.println("editing");
        Runtime.getRuntime().halt(System.in.read());
    }

    /** It has no meshes, so the first edit must also name their group in the root. */
    private static void create(Path path) {
        Options options = Options.defaults().withSetting("zarr.consolidate", "" + path.endsWith("run.zarr"));
        try (Series series =
                Series.create(path, path.endsWith("groups.bp5") ? options.withEncoding(Encoding.GROUP) : options)) {
            series.setAuthor("first").root().removeAttribute("meshesPath");
            for (long index : new long[] {0, 10, 20}) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .createSpecies("e", 4)
                        .createRecord("position")
                        .createComponent("x", DataType.FLOAT64)
                        .store(new double[] {index, 0, 2, 3});
                iteration.commit();
            }
        }
    }

    private static void edit(Path path) {
        try (Series series = Series.edit(path);
                Iteration iteration = series.editIteration(10)) {
            boolean second = iteration.time() == 0;
            iteration.setTime(second ? 1 : 0);
            positionOf(iteration).store(Box.of(1, 1), new double[] {iteration.time()});
            if (second) {
                iteration
                        .createMesh("u", Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT32, 2)
                        .store(new float[] {4, 5});
            } else {
                iteration.group().remove("meshes/u");
            }
            iteration.commit();
            series.editRoot(root -> root.setAttribute("author", second ? "second" : "first"));
        }
    }

    private static Component positionOf(Iteration iteration) {
        return iteration.species("e").record("position").component("x");
    }

    /** Our reader needs no repair, and after one Zarr's groups have their usual names. */
    private static void assertRecovers(Path path) {
        try (Series series = Series.open(path)) {
            assertThat(series.iterations()).as("%s", path).map(Iteration::index).containsExactly(0L, 10L, 20L);
            Iteration edited = series.iteration(10);
            assertThat(positionOf(edited).load().toDoubles()).containsExactly(10, edited.time(), 2, 3);
            assertThat(edited.meshes()).hasSize((int) edited.time());
            assertThat(series.problems())
                    .as("%s", path)
                    .noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }
        if (path.toString().endsWith(".zarr")) {
            Repair.run(path, Options.defaults());
            Path store = Path.of(path.toString().replace("%T", "10"));
            assertThat(store.resolve("data"))
                    .isDirectoryContaining("glob:**/10")
                    .isDirectoryNotContaining("glob:**/00*");
        }
    }

    private void assertOldOrNew(String script, String names, String... modes) {
        List<String> chosen = NAMES.stream().filter(name -> name.matches(names)).toList();
        List<Object> arguments = new ArrayList<>(List.of(Peers.inProject("testdata/peers/" + script)));
        for (String name : chosen) {
            for (String mode : modes) {
                requireNonNull(states.get(name))
                        .forEach(path -> arguments.addAll(mode.isEmpty() ? List.of(path) : List.of(mode, path)));
            }
        }
        Child peer = Peers.run(Peers.CURRENT, "python", arguments.toArray());
        List<String> views = new ArrayList<>(List.of(("\n" + peer.out()).split("\n== ", -1)));
        assertThat(peer.status())
                .as("%s%n%s", views.get(views.size() - 1), peer.err())
                .isZero();
        views.remove(0);
        for (String name : chosen) {
            for (int mode = 0; mode < modes.length; mode++) {
                List<String> own =
                        views.subList(0, requireNonNull(states.get(name)).size());
                Map<String, List<String>> first = byGroup(own.get(0));
                Map<String, List<String>> second = byGroup(own.get(1));
                assertThat(second.get("10")).anyMatch(line -> line.startsWith("/meshes/u float32"));
                for (String view : own) {
                    Set<String> indices = new HashSet<>();
                    byGroup(view).forEach((group, lines) -> {
                        String index = "" + Long.parseLong(group);
                        indices.add(index);
                        assertThat(lines).as(view).isIn(first.get(index), second.get(index));
                    });
                    assertThat(indices).as(view).containsExactlyInAnyOrder("0", "10", "20");
                    assertThat(view).containsPattern("\n@author (b')?(first|second)");
                }
                own.clear();
            }
        }
    }

    /** Returns the lines of each iteration by the name of its group. */
    private static Map<String, List<String>> byGroup(String view) {
        Map<String, List<String>> groups = new TreeMap<>();
        view.lines()
                .map(IN_ITERATION::matcher)
                .filter(Matcher::matches)
                .forEach(line -> groups.computeIfAbsent(line.group(1), key -> new ArrayList<>())
                        .add(line.group(2)));
        return groups;
    }

    private Path newPlace() throws IOException {
        return Files.createDirectory(directory.resolve("place" + places++));
    }

    private static List<Path> filesOf(Path place) throws IOException {
        try (Stream<Path> all = Files.walk(place)) {
            return all.filter(Files::isRegularFile)
                    .map(place::relativize)
                    .sorted()
                    .toList();
        }
    }
}
