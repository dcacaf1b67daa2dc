package io.openpmd4j.bp.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.internal.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
    @Test
    void aRangeKeepsItsBytesWhileTheFileChangesAndGrows(@TempDir Path directory) throws IOException {
        Path path = Files.writeString(directory.resolve("md.0"), "a".repeat(100));
        try (ReadAhead file = new ReadAhead(Storages.of(path).openMetadata(path))) {
            file.refresh();
            Bytes first = file.read(10, 3);

            Files.writeString(path, "b".repeat(8000));
            file.refresh();
            Bytes second = file.read(10, 3);

            Files.writeString(path, "c".repeat(9000));
            file.refresh();

            assertThat(file.read(2000, 3).text()).isEqualTo("ccc");
            assertThat(second.text()).isEqualTo("bbb");
            assertThat(first.text()).isEqualTo("aaa");
        }
    }
}
