package io.openpmd4j.bp.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Group;
import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names that differ only in their slashes are distinct for ADIOS2, and one path in a tree. */
class SpellingsTest {
    @Test
    void theFirstIsReadAndTheOthersAreReported(@TempDir Path directory) throws IOException {
        Path path = Files.createDirectory(directory.resolve("s.bp4"));
        for (String file : List.of("md.idx", "md.0", "data.0")) {
            String bytes = Files.readString(Peers.inProject("testdata/fixtures/fuzz/tiny.bp4/" + file), ISO_8859_1)
                    .replace("/data/0/m/E/x", "/data/0/m/F//")
                    .replace("/data/0/m/E/y", "/data/0/m//F/")
                    .replace("/data/1/m/E/y", "/data/0/m///F")
                    .replace("/data/0/m/E/axisLabels", "/data/0/m/E//attribute")
                    .replace("/data/0/m/E/gridSpacing", "/data/0/m//E//attribute");
            Files.writeString(path.resolve(file), bytes, ISO_8859_1);
        }

        try (Series series = Series.open(path.toString())) {
            Group meshes = series.iteration(0).group().group("m");
            assertThat(meshes.dataset("F").load().toFloats()).containsExactly(0, 1, 2, 0, 1, 2);
            assertThat(meshes.group("E").attribute("attribute").asStrings()).containsExactly("y", "x");
            assertThat(series.problems())
                    .extracting(Problem::message)
                    .contains(
                            "the array /data/0/m//F/ is left out: /data/0/m/F// spells the same path",
                            "the array /data/0/m///F is left out: /data/0/m/F// spells the same path",
                            "the attribute /data/0/m//E//attribute is left out: another name spells the same path");
        }
    }
}
