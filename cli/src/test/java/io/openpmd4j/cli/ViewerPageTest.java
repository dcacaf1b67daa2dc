package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.viewer.Viewer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Uses the viewer in a browser, and holds its numbers against those of the commands. */
@Tag(Peers.TAG)
class ViewerPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final int PARTICLES = 3000;

    @TempDir
    static Path downloads;

    private static Browser browser;

    @TempDir
    Path directory;

    private Path file;
    private Viewer viewer;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser(downloads);
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @BeforeEach
    void open() {
        file = directory.resolve("run.h5");
        try (Series series = Series.create(file)) {
            for (int index = 0; index <= 20; index += 10) {
                write(series, index);
            }
        }
        viewer = Viewer.start(file);
        browser.open(viewer.uri());
    }

    @AfterEach
    void close() {
        List<String> errors = browser.errors();
        browser.driver.get("about:blank");
        viewer.close();
        assertThat(errors).isEmpty();
    }

    @Test
    void aZoomedSliceHasTheNumbersOfExportAndStats() throws IOException {
        assertThat(browser.text("#when")).isEqualTo("iteration 20, t = 20 fs");
        browser.one("[aria-label='Slice along y']").sendKeys(Keys.ARROW_RIGHT);
        browser.drag(".field", false, 0.3, 0.3, 0.6, 0.6);
        List<String> command = commandOf(".field");
        assertThat(command).containsSubsequence("meshes/E/x", "-i", "20", "--index", "y=3", "--where", "--where");
        assertSameRows(savedCsv(".field"), run("export", command));
        assertFiguresAreThoseOfStats(".field", command);

        browser.pointAt(".field", 0.5, 0.5).perform();
        String[] readout = browser.text(".field .readout").replace('−', '-').split("[ ,:]+");
        assertThat(List.of(readout[0], readout[3], readout[4], readout[8], readout[11]))
                .containsExactly("z", "µm", "x", "E/x", "GV/m");
        String at = "y=3e-6,z=" + readout[2] + "e-6,x=" + readout[6] + "e-6";
        String exported = run("export", List.of(file.toString(), "meshes/E/x", "--at", at));
        assertThat(Double.parseDouble(readout[10]) * 1e9)
                .isCloseTo(rows(exported).get(0)[0], withinPercentage(1e-3));
    }

    @Test
    void aDraggedBoxSelectsInEveryPanelOfTheSpecies() throws IOException {
        List<String> whole = commandOf(".particles");
        assertSameRows(savedCsv(".particles"), run("export", whole));

        browser.click(".field", "electrons");
        browser.click(".panel:first-child [aria-label=Across]", "x");
        browser.drag(".panel:last-child", false, 0.4, 0.2, 0.7, 0.6);
        List<String> selected = commandOf(".panel:first-child");
        assertThat(selected).containsSubsequence("-q", "x,uz", "--where", "--where");
        List<String> filters = new ArrayList<>(selected.subList(0, 4));
        filters.addAll(selected.subList(8, 12));
        long count = rows(run("export", filters)).size();
        assertThat(count).isBetween(100L, PARTICLES - 100L);
        assertThat(browser.text(".panel:first-child .readout")).startsWith("%,d of 3,000".formatted(count));
        assertFiguresAreThoseOfStats(".panel:first-child", filters);

        browser.click(".panel:first-child", "Track");
        browser.press(Keys.ESCAPE);
        assertThat(browser.text(".panel:first-child .readout")).startsWith("3,000 macroparticles");
    }

    @Test
    void aClickGivesAHistoryAndALineAProfile() throws IOException {
        browser.drag(".field", true, 0.3, 0.5, 0.7, 0.4);
        assertThat(savedCsv(".profile")).startsWith("distance (m),E/x (V/m)\n0,");
        browser.click(".profile", "×");

        browser.pointAt(".field", 0.5, 0.5).click().perform();
        browser.await(() -> !browser.all(".history").isEmpty());
        browser.settle();
        assertSameRows(savedCsv(".history"), run("export", commandOf(".history")));
    }

    @Test
    void keysStepAndPlayAndTheAddressKeepsTheView() {
        browser.press(Keys.ARROW_LEFT);
        assertThat(browser.text("#when")).startsWith("iteration 10");
        assertThat(browser.text(".particles .remark")).isEqualTo("This iteration has no species electrons.");
        browser.press(" ");
        browser.await(() -> browser.text("#play").equals("Play"));
        assertThat(browser.text("#when")).startsWith("iteration 20");

        browser.press(Keys.HOME);
        browser.press("d");
        browser.click(".field", "symlog");
        browser.click(".field", "Hold");
        List<String> command = commandOf(".field");
        browser.await(() -> browser.driver.getCurrentUrl().contains("limits"));
        browser.driver.navigate().refresh();
        browser.settle();
        assertThat(commandOf(".field")).isEqualTo(command).containsSubsequence("-i", "0", "--scale", "symlog");
        assertThat(browser.one("html").getDomAttribute("data-theme")).isEqualTo("dark");
    }

    @Test
    void followingShowsEachNewIteration() {
        browser.press("f");
        try (Series series = Series.append(file)) {
            write(series, 30);
            browser.await(() -> browser.text("#when").equals("iteration 30, t = 30 fs"));
        }
        assertThat(browser.text("#about")).isEqualTo("hdf5, 4 iterations");
    }

    @Test
    void aFilesTextStaysText() throws IOException {
        // Our writer refuses such a name.
        Path json = directory.resolve("run.json");
        Cli.run("convert", file, json).succeeded();
        Files.writeString(json, Files.readString(json).replace("\"named\"", "\"=" + MARKUP + "\""));
        browser.driver.get("about:blank");
        viewer.close();
        viewer = Viewer.start(json);
        browser.open(viewer.uri());

        browser.press("t");
        browser.await(() -> browser.text("#tree").contains("comment = \"" + MARKUP + "\""));
        browser.click(".field", "=" + MARKUP);
        assertThat(browser.all("img")).isEmpty();
        assertThat(savedCsv(".field")).startsWith("x (m),'=" + MARKUP + "\n");
        browser.click(".field", "Command");
        assertThat(browser.text(".field .command")).contains(" 'meshes/=" + MARKUP + "' ");
        assertThat(ImageIO.read(saved(".field", "PNG").toFile()).getWidth()).isGreaterThan(300);
    }

    private void assertFiguresAreThoseOfStats(String panel, List<String> command) throws IOException {
        browser.click(panel, "Stats");
        List<String> arguments = new ArrayList<>(command);
        arguments.add("--json");
        JsonNode stats = new ObjectMapper().readTree(run("stats", arguments));
        List<WebElement> rows = browser.all(panel + " .figures button");
        assertThat(rows).hasSizeGreaterThan(5);
        for (WebElement row : rows) {
            String name = row.getDomProperty("innerText").split("\\s")[0];
            double shown = Double.parseDouble(row.getDomAttribute("title").split(" ")[0]);
            assertThat(shown).as(name).isEqualTo(stats.findValue(name).asDouble(Double.NaN));
        }
    }

    /** Returns the arguments of the panel's plot command. */
    private static List<String> commandOf(String panel) {
        browser.click(panel, "Command");
        List<String> words = List.of(browser.text(panel + " .command").split(" "));
        browser.click(panel, "Command");
        assertThat(words).startsWith("openpmd", "plot");
        return words.subList(2, words.size());
    }

    private static String run(String command, List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        words.add(0, command);
        return Cli.run(words.toArray()).succeeded();
    }

    private static String savedCsv(String panel) throws IOException {
        return Files.readString(saved(panel, "CSV"));
    }

    private static Path saved(String panel, String button) {
        File folder = downloads.toFile();
        Arrays.stream(folder.listFiles()).forEach(File::delete);
        browser.click(panel, button);
        browser.await(() -> folder.list().length == 1 && folder.list()[0].matches("(?i).*\\." + button));
        return folder.listFiles()[0].toPath();
    }

    /** The rows may come in another order, and a coordinate may be rounded otherwise. */
    private static void assertSameRows(String page, String export) {
        assertThat(page.lines().findFirst()).isEqualTo(export.lines().findFirst());
        Comparator<double[]> byPlace =
                Comparator.<double[]>comparingDouble(row -> (float) row[0]).thenComparingDouble(row -> row[1]);
        List<double[]> actual = rows(page).stream().sorted(byPlace).toList();
        List<double[]> expected = rows(export).stream().sorted(byPlace).toList();
        assertThat(actual).hasSameSizeAs(expected).hasSizeGreaterThan(2);
        for (int i = 0; i < actual.size(); i++) {
            assertThat(actual.get(i)[0]).isCloseTo(expected.get(i)[0], withinPercentage(1e-8));
            assertThat(actual.get(i)[1]).isCloseTo(expected.get(i)[1], withinPercentage(1e-8));
            assertThat(actual.get(i)[2]).isEqualTo(expected.get(i)[2]);
        }
    }

    private static List<double[]> rows(String csv) {
        return csv.lines()
                .skip(1)
                .map(line -> Arrays.stream(line.split(","))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }

    private static void write(Series series, int index) {
        Random random = new Random(index);
        Iteration iteration = series.createIteration(index).setTime(index).setTimeUnitSI(1e-15);
        iteration.setAttribute("comment", MARKUP);
        Grid grid = Grid.cartesian("z", "y", "x").withOffset(10, 0, 5).withUnitSI(1e-6);
        Mesh e = iteration.createMesh("E", grid).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        e.createComponent("x", DataType.FLOAT64, 40, 5, 30)
                .setUnitSI(1e9)
                .setPosition(0.5, 0, 0)
                .store(random.doubles(40 * 5 * 30, 1, 9).toArray());
        iteration
                .createMesh("named", Grid.cartesian("x"))
                .createScalar(DataType.FLOAT64, 3)
                .store(new double[] {1, 2, 3});
        if (index != 10) {
            ParticleSpecies species = iteration.createSpecies("electrons", PARTICLES);
            species.setAttribute("speciesType", Attribute.of("electron"));
            for (String name : List.of("position", "momentum")) {
                ParticleRecord record = species.createRecord(name);
                for (String axis : List.of("x", "y", "z")) {
                    record.createComponent(axis, DataType.FLOAT64)
                            .setUnitSI(name.equals("position") ? 1e-6 : axis.equals("z") ? 1e-20 : 1e-23)
                            .store(random.doubles(PARTICLES, 1, 2).toArray());
                }
            }
            species.createRecord("id")
                    .createScalar(DataType.UINT64)
                    .store(LongStream.range(0, PARTICLES).toArray());
        }
        iteration.commit();
    }
}
