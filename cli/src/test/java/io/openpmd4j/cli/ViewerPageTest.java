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
import java.io.FileFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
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
        assertIsExported(".particles", "-q", "z,uz");

        browser.click(".field", "electrons");
        browser.click(".panel:first-child [aria-label=Across]", "x");
        browser.drag(".panel:last-child", false, 0.4, 0.2, 0.7, 0.6);
        List<String> selected = commandOf(".panel:first-child");
        assertThat(selected).containsSubsequence("-q", "x,uz", "--where", "--where");
        List<String> filters = new ArrayList<>(selected.subList(0, 4));
        filters.addAll(selected.subList(8, 12));
        long count = rows(run("export", filters)).size();
        assertThat(count).isBetween(100L, PARTICLES - 100L);
        assertThat(browser.text(".panel:first-child .readout"))
                .startsWith(String.format(Locale.ROOT, "%,d of 3,000", count));
        assertFiguresAreThoseOfStats(".panel:first-child", filters);

        browser.click(".panel:first-child", "Stats");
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
        assertIsExported(".history", "--probe", "--probe", "--probe");
    }

    @Test
    void derivedFieldsHaveTheNumbersOfTheirCommands() throws IOException {
        browser.click(".field", "envelope");
        assertIsExported(".field", "meshes/E/x", "--envelope", "--along", "z");

        browser.click(".field", "|E|");
        browser.click(".field", "∫ dy");
        assertIsExported(".field", "meshes/E", "--project", "y");

        browser.click(".field", "Stats");
        browser.click(".field", "stats of mesh");
        browser.click(".field", "energy");
        assertIsExported(".history", "meshes/E", "--history", "energy");
        assertThat(browser.one(".history [aria-label='Upper limit']").getDomProperty("placeholder"))
                .endsWith("J");
    }

    @Test
    void slicesAndAHistoryAgainstAFigureHaveTheNumbersOfTheirCommands() throws IOException {
        browser.click(".particles", "slices");
        assertIsExported(".particles", "-q", "z", "--slices", "emittance.x");

        browser.click(".particles", "Stats");
        browser.click(".particles .figures", "emittance.y");
        browser.click(".history [aria-label=Against]", "z.mean");
        assertIsExported(".history", "--history", "emittance.y", "--against", "z.mean");
    }

    @Test
    void aRingKeepsItsRadii() throws IOException {
        Path ring = directory.resolve("ring.h5");
        try (Series series = Series.create(ring)) {
            Iteration iteration = series.createIteration(0);
            iteration
                    .createMesh("rho", Grid.of(Grid.THETA_MODE, "z", "r").withOffset(1, 10))
                    .createScalar(DataType.FLOAT64, 1, 4, 8)
                    .store(new Random(1).doubles(32).toArray());
            iteration.commit();
        }
        view(ring);
        assertIsExported(".field", "meshes/rho");
        browser.drag(".field", false, 0.3, 0.2, 0.7, 0.8);
        assertIsExported(".field", "--where", "--where");
    }

    @Test
    void aLimitTakesAUnitAndLeavesTheOtherEndToTheData() {
        String upper = ".field [aria-label='Upper limit']";
        browser.one(upper).sendKeys("5 um", Keys.ENTER);
        browser.await(() -> !browser.all(upper + ":invalid").isEmpty());
        assertThat(browser.one(upper).getDomProperty("validationMessage")).contains("does not fit a quantity in V/m");

        browser.one(upper).sendKeys(Keys.chord(Keys.CONTROL, "a"), "5 GV/m", Keys.ENTER);
        browser.await(() -> "5 GV/m".equals(browser.one(upper).getDomProperty("placeholder")));
        String last = commandOf(".field").toString();
        assertThat(last).containsPattern("--limits=1\\d{9}[.\\d]*:5000000000]");
        browser.press(Keys.HOME);
        assertThat(commandOf(".field").toString().replace("-i, 0", "-i, 20"))
                .isNotEqualTo(last)
                .endsWith(":5000000000]");
    }

    @Test
    void keysStepAndPlayAndTheAddressKeepsTheView() {
        browser.press(Keys.ARROW_LEFT);
        assertThat(browser.text("#when")).startsWith("iteration 10");
        assertThat(browser.text(".particles .remark")).isEqualTo("This iteration has no species electrons.");
        // A button that was clicked leaves Space to the page.
        browser.click(".field", "1:1");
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
        view(json);

        browser.press("t");
        browser.await(() -> browser.text("#tree").contains("comment = \"" + MARKUP + "\""));
        browser.click(".field", "=" + MARKUP);
        assertThat(browser.all("img")).isEmpty();
        assertThat(savedCsv(".field")).startsWith("x (m),'=" + MARKUP + "\n");
        browser.click(".field", "Command");
        assertThat(browser.text(".field .command")).contains(" 'meshes/=" + MARKUP + "' ");
        assertThat(ImageIO.read(saved(".field", "PNG").toFile()).getWidth()).isGreaterThan(300);
    }

    private void view(Path other) {
        browser.driver.get("about:blank");
        viewer.close();
        viewer = Viewer.start(other);
        browser.open(viewer.uri());
    }

    private static void assertIsExported(String panel, String... arguments) throws IOException {
        List<String> command = commandOf(panel);
        assertThat(command).containsSubsequence(arguments);
        assertSameRows(savedCsv(panel), run("export", command));
    }

    private void assertFiguresAreThoseOfStats(String panel, List<String> command) throws IOException {
        browser.click(panel, "Stats");
        List<String> arguments = new ArrayList<>(command);
        arguments.add("--json");
        JsonNode stats = new ObjectMapper().readTree(run("stats", arguments));
        List<String> rows =
                browser.each(panel + " .figures button", "row => `${row.firstChild.textContent} ${row.title}`");
        assertThat(rows).hasSizeGreaterThan(5);
        for (String row : rows) {
            String[] words = row.split(" ", -1);
            assertThat(Double.valueOf(words[1]))
                    .as(words[0])
                    .isEqualTo(Double.valueOf(stats.findValue(words[0]).asDouble(Double.NaN)));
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
        // A download has other names until it is whole.
        FileFilter isWhole = each -> each.getName().matches("(?i).*\\." + button) && each.length() > 0;
        browser.await(() -> folder.listFiles(isWhole).length == 1);
        return folder.listFiles(isWhole)[0].toPath();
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
            int last = expected.get(i).length - 1;
            assertThat(actual.get(i)).hasSize(last + 1).endsWith(expected.get(i)[last]);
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
        e.createComponent("y", DataType.FLOAT64, 40, 5, 30)
                .setUnitSI(1e9)
                .setPosition(0, 0.5, 0)
                .store(random.doubles(40 * 5 * 30, -90, 90).toArray());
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
