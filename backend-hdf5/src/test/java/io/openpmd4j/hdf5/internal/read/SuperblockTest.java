package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuperblockTest {
    @Test
    void tornReadIsRepeated() {
        try (ReadableFile file = Storages.LOCAL.openToRead(Opened.fixture("latest.h5"))) {
            assertThat(Hdf5File.of(tearing(file, 2)).superblock())
                    .isEqualTo(Hdf5File.of(file).superblock());
        }
    }

    @Test
    void lastingDamageIsRefused() {
        try (ReadableFile file = Storages.LOCAL.openToRead(Opened.fixture("latest.h5"))) {
            assertThatThrownBy(() -> Hdf5File.of(tearing(file, Integer.MAX_VALUE)))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessage("damaged HDF5 superblock: its checksum is wrong");
        }
    }

    @Test
    void nothingBeyondTheEndAddressIsRead(@TempDir Path directory) throws IOException {
        byte[] bytes = Files.readAllBytes(Opened.fixture("latest.h5"));
        Path longer = Files.write(directory.resolve("longer.h5"), Arrays.copyOf(bytes, bytes.length + 100));
        try (ReadableFile file = Storages.LOCAL.openToRead(longer)) {
            Hdf5File view = Hdf5File.of(file);
            assertThat(view.read(bytes.length - 1, 1, "test").u8()).isEqualTo(bytes[bytes.length - 1] & 0xff);
            assertThatThrownBy(() -> view.read(bytes.length - 1, 2, "test"))
                    .hasMessageContaining("beyond the file's end");
        }
    }

    /** Changes the end address in the first reads, as if they overlapped a commit. */
    private static ReadableFile tearing(ReadableFile file, int tornReads) {
        var reads = new AtomicLong();
        InvocationHandler handler = (proxy, method, arguments) -> {
            Object result = method.invoke(file, arguments);
            if (method.getName().equals("readSome") && reads.incrementAndGet() <= tornReads) {
                ((ByteBuffer) arguments[0]).array()[28]++;
            }
            return result;
        };
        return (ReadableFile)
                Proxy.newProxyInstance(file.getClass().getClassLoader(), new Class<?>[] {ReadableFile.class}, handler);
    }
}
