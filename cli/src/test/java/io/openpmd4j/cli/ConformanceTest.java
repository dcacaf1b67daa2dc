package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.validate.Check;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the typed calls commit passes {@link Check}, or the writer says why not. */
class ConformanceTest {
    @TempDir
    Path directory;

    private static List<Problem> errorsOf(List<Problem> problems) {
        return problems.stream()
                .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                .toList();
    }

    private static Mesh rho(Iteration iteration) {
        Mesh mesh = iteration.createMesh("rho", Grid.cartesian("x"));
        mesh.createScalar(DataType.FLOAT64, 1);
        return mesh;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json"})
    void standardAttributesGetTheirTypeWhereThatIsExact(String name) {
        try (Series series = Series.create(directory.resolve(name), Options.parse("strict = true"));
                Iteration iteration = series.createIteration(0)) {
            series.root().setAttribute("openPMDextension", 0);
            iteration.setAttribute("time", 3);
            Mesh mesh = rho(iteration);
            mesh.setAttribute("unitSI", 1000);
            mesh.setAttribute("gridSpacing", 2);
            mesh.setAttribute("axisLabels", "z");
            mesh.setAttribute("unitDimension", Attribute.of(DataType.INT32, new long[] {1, 0, 0, 0, 0, 0, 0}));
            mesh.setAttribute("level", 1);
            ParticleRecord position = iteration.createSpecies("e", 1).createRecord("position");
            position.createComponent("x", DataType.FLOAT32).setAttribute("unitSI", Attribute.of(0.5f));
            position.setAttribute("macroWeighted", false);
            position.setAttribute("weightingPower", 0);
            iteration.group().createGroup("own").setAttribute("unitSI", 1);
            iteration.commit();
        }
        try (Series series = Series.open(directory.resolve(name))) {
            assertThat(errorsOf(Check.of(series).run())).isEmpty();
            Group iteration = series.iteration(0).group();
            assertThat(iteration.child("meshes/rho").attributes())
                    .containsEntry("unitSI", Attribute.of(1000.0))
                    .containsEntry("gridSpacing", Attribute.of(new double[] {2}))
                    .containsEntry("level", Attribute.of(1L));
            assertThat(iteration.child("particles/e/position").attribute("macroWeighted"))
                    .isEqualTo(Attribute.of(DataType.UINT32, 0));
            assertThat(iteration.child("own").attribute("unitSI")).isEqualTo(Attribute.of(1L));
        }
    }

    static Stream<Named<Consumer<Iteration>>> mistakes() {
        return Stream.of(
                Named.of("not a float64", iteration -> rho(iteration).setAttribute("unitSI", Long.MAX_VALUE - 1)),
                Named.of("not a float", iteration -> iteration.setAttribute("time", "noon")),
                Named.of(
                        "not 7",
                        iteration -> rho(iteration).setAttribute("unitDimension", Attribute.of(new double[3]))),
                Named.of("geometry is missing", iteration -> {
                    rho(iteration);
                    iteration.group().group("meshes").createDataset("raw", DataType.INT32, 1);
                }),
                Named.of("positionOffset has", iteration -> {
                    ParticleSpecies species = iteration.createSpecies("e", 1);
                    species.createRecord("position").createComponent("x", DataType.FLOAT64);
                    species.createRecord("positionOffset").createComponent("y", DataType.FLOAT64);
                }));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void whatStaysInvalidIsListedOrRefused(Consumer<Iteration> mistake, TestInfo test) {
        String expected = test.getDisplayName().replaceFirst("\\[\\d+] ", "");
        Path path = directory.resolve("s.h5");
        List<Problem> listed;
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            mistake.accept(iteration);
            iteration.commit();
            listed = series.problems();
        }
        assertThat(listed).anyMatch(problem -> problem.message().contains(expected));
        try (Series series = Series.open(path)) {
            assertThat(errorsOf(Check.of(series).run())).containsAll(listed);
        }
        try (Series series = Series.create(
                        directory.resolve("strict.h5"), Options.defaults().withStrict(true));
                Iteration iteration = series.createIteration(0)) {
            mistake.accept(iteration);
            assertThatThrownBy(iteration::commit)
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("strict");
            iteration.discard();
        }
    }

    @Test
    void anExtensionThatIsDeclaredIsDemanded() {
        try (Series series = Series.create(directory.resolve("s.bp5"));
                Iteration iteration = series.createIteration(0)) {
            series.root().setAttribute("openPMDextension", 1);
            series.root().setAttribute("date", "today");
            rho(iteration);
            iteration.commit();
            assertThat(series.problems())
                    .extracting(Problem::message)
                    .contains("the required attribute fieldSolver is missing")
                    .anyMatch(message -> message.startsWith("date is 'today'"));
        }
    }
}
