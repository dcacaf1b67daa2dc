package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.bp.internal.write.ExistingContainer;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "VARIABLE, md.idx, 5",
        "VARIABLE, md.idx, 41",
        "VARIABLE, md.0, 5",
        "VARIABLE, data.0, 5",
        "GROUP, md.idx, 5",
        "GROUP, md.0, 5",
        "GROUP, mmd.0, 5",
        "GROUP, data.0, 5"
    })
    void aTruncatedFileGivesTheWholeStepsAndNamesTheRest(Encoding encoding, String file, int lost) throws IOException {
        Path path = write(encoding);
        Fixtures.resize(path.resolve(file), -lost);
        try (Series series = Series.open(path, Options.defaults())) {
            Sample.assertWhole(series.iteration(0));
            Sample.assertWhole(series.iteration(1));
            assertThat(series.problems()).anySatisfy(problem -> {
                assertThat(problem.severity()).isEqualTo(Problem.Severity.ERROR);
                assertThat(problem.message()).contains("step 2", "truncated");
            });
            assertThatThrownBy(() -> Sample.assertWhole(series.iteration(2))).isInstanceOf(OpenPmdException.class);
        }
    }

    @Test
    void appendingBehindTruncatedDataDoesNotFillTheGapWithZeros() throws IOException {
        Path path = write(Encoding.VARIABLE);
        Fixtures.resize(path.resolve("data.0"), -5);
        try (Series series = Series.append(path, Options.defaults())) {
            Sample.write(series, 3);
        }
        try (Series series = Series.open(path, Options.defaults())) {
            Sample.assertWhole(series.iteration(3));
            assertThatThrownBy(() -> Sample.assertWhole(series.iteration(2))).isInstanceOf(DamagedDataException.class);
        }
    }

    @Test
    void aTruncatedSeriesIsContinuedOnlyAfterARepair() throws IOException {
        Path path = write(Encoding.VARIABLE);
        Fixtures.resize(path.resolve("md.0"), -5);
        assertThatThrownBy(() -> Series.append(path, Options.defaults()))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("repair");
        assertThat(new BpFormat().repair(Fixtures.context(), path)).isNotEmpty();
        try (Series series = Series.append(path, Options.defaults())) {
            Sample.write(series, 3);
        }
        assertThat(Sample.wholeIterations(path)).containsExactly(0L, 1L, 3L);
    }

    @Test
    void aStepAfterALostOneIsReadOnlyIfItsAttributesDoNotDependOnIt() throws IOException {
        Path path = directory.resolve("run.bp5");
        try (Series series = Series.create(path, Options.defaults())) {
            long index = 0;
            for (double dt : new double[] {1, 2, 2, 3}) {
                Sample.fill(series.createIteration(index++)).setDt(dt).commit();
            }
        }
        try (ExistingContainer existing = ExistingContainer.of(Fixtures.context(), path)) {
            Fixtures.setByte(
                    path.resolve("md.0"), (int) existing.steps().entry(1).position() + 3, 0x7f);
        }
        try (Series series = Series.open(path, Options.defaults())) {
            assertThat(series.problems()).anyMatch(problem -> problem.message().contains("step 1"));
            assertThatThrownBy(() -> series.iteration(2).dt())
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining("step 1");
            Sample.assertWhole(series.iteration(0));
            Sample.assertWhole(series.iteration(3));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "steps.bp5, md.idx mmd.0 md.0 data.0",
        "ranks.bp5, md.idx mmd.0 md.0 data.1",
        "blosc.bp4, md.idx md.0 data.0",
        "groups.bp, ."
    })
    @Timeout(120)
    void spoiledBytesGiveOnlyTheLibrarysErrorsAndTruncationNoOtherValues(String name, String files) throws IOException {
        Path path = Fixtures.copy(name, directory);
        List<String> expected = Fixtures.expected();
        Random random = new Random(3);
        int noticed = 0;
        for (String fileName : files.split(" ", -1)) {
            Path file = path.resolve(fileName).normalize();
            byte[] original = Files.readAllBytes(file);
            for (int round = 0; round < Integer.getInteger("bp.rounds", 120); round++) {
                boolean truncated = round % 4 == 0;
                byte[] bytes = Arrays.copyOf(original, truncated ? random.nextInt(original.length) : original.length);
                for (int changes = truncated ? 0 : 1 + random.nextInt(4); changes > 0; changes--) {
                    bytes[random.nextInt(bytes.length)] =
                            (byte) (random.nextBoolean() ? random.nextInt(256) : -random.nextInt(2));
                }
                Files.write(file, bytes);
                List<String> lines = new ArrayList<>();
                noticed += readAll(path, lines) ? 0 : 1;
                if (truncated) {
                    assertThat(expected)
                            .as("%s cut to %d", fileName, bytes.length)
                            .containsAll(lines);
                }
            }
            Files.write(file, original);
        }
        assertThat(noticed).isGreaterThan(30);
    }

    /** Returns whether nothing was refused or reported. */
    private static boolean readAll(Path path, List<String> lines) {
        try (Series series = Series.open(path, Options.defaults())) {
            boolean whole = true;
            for (Iteration iteration : series.iterations()) {
                try {
                    if (isSmall(iteration.group())) {
                        lines.addAll(View.of(iteration));
                    }
                } catch (DamagedDataException | UnsupportedFeatureException e) {
                    whole = false;
                }
            }
            return whole
                    && series.problems().stream().noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            return false;
        }
    }

    /** Any shape is valid, since what no block covers is zero; a huge one is not loaded. */
    private static boolean isSmall(Node node) {
        if (node instanceof Dataset dataset) {
            dataset.blocks();
            return dataset.box().count() < 100_000;
        }
        Group group = (Group) node;
        return group.childNames().stream().allMatch(name -> isSmall(group.child(name)));
    }

    private Path write(Encoding encoding) {
        Path path = directory.resolve("run.bp5");
        try (Series series = Series.create(path, Options.defaults().withEncoding(encoding))) {
            Sample.write(series, 0, 1, 2);
        }
        return path;
    }
}
