package io.openpmd4j.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.OpenPmdException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MappingTest {
    private static final int LENGTH = 8 << 20;

    @TempDir
    Path directory;

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "other systems do not let a mapped file shrink")
    void aFileThatShrinksUnderAMappingGivesOurOwnError() throws IOException {
        Path path = Files.write(directory.resolve("file"), new byte[LENGTH]);
        try (ReadableFile file = Storages.LOCAL.openToRead(path);
                WritableFile other = Storages.LOCAL.openToWrite(path)) {
            assertThatThrownBy(() -> {
                        boolean mapped = file.readMapped(0, LENGTH, bytes -> {
                            other.setSize(100);
                            bytes.get(new byte[LENGTH]);
                        });
                        assertThat(other.size()).isEqualTo(100);
                        if (!mapped) {
                            file.read(0, LENGTH);
                        }
                    })
                    .isInstanceOf(OpenPmdException.class);
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it reads /proc")
    void nothingStaysMapped() throws IOException {
        byte[] content = new byte[LENGTH];
        content[LENGTH - 1] = 7;
        Path path = Files.write(directory.resolve("file"), content);
        try (ReadableFile file = Storages.LOCAL.openToRead(path)) {
            assertThat(file.readMapped(
                            1,
                            LENGTH - 1,
                            bytes -> assertThat(bytes.get(LENGTH - 2)).isEqualTo((byte) 7)))
                    .isTrue();
            assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(path.toString());
        }
    }
}
