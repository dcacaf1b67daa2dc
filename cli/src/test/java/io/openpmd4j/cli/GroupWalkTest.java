package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupWalkTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"a.h5", "a.zarr", "a.json"})
    void aGroupComesBeforeItsChildrenAndTheyBeforeItsSiblings(String name) {
        try (Series series = Series.open(Sketch.valid().write(folder.resolve(name)))) {
            Group top = series.iteration(7).group();
            assertThat(top.walk().map(Node::path))
                    .containsExactly(
                            "",
                            "meshes",
                            "meshes/E",
                            "meshes/E/x",
                            "meshes/E/y",
                            "particles",
                            "particles/e",
                            "particles/e/position",
                            "particles/e/position/x",
                            "particles/e/positionOffset",
                            "particles/e/positionOffset/x");
            assertThat(top.group("meshes")
                            .walk()
                            .filter(Dataset.class::isInstance)
                            .map(Node::path))
                    .containsExactly("meshes/E/x");
        }
    }

    @Test
    void aNodeThatCannotBeReadFailsOnlyWhenItIsReached() throws IOException {
        Path store = Sketch.valid().write(folder.resolve("a.zarr"));
        Files.writeString(store.resolve(Sketch.MESH + "/y/zarr.json"), "{");
        try (Series series = Series.open(store)) {
            Iterator<Node> nodes =
                    series.iteration(7).group().group("meshes/E").walk().iterator();
            assertThat(nodes.next().name()).isEqualTo("E");
            assertThat(nodes.next().name()).isEqualTo("x");
            assertThatThrownBy(nodes::next).isInstanceOf(DamagedDataException.class);
        }
    }
}
