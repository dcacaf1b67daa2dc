package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zarr.zarrjava.ZarrException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.testdata.BackendContract;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What both encodings offer and refuse. After each test, Zarr-Java reads the stores that it has left. */
abstract class ZarrContract extends BackendContract {
    @AfterEach
    void zarrJavaReadsTheSame() throws IOException, ZarrException {
        ZarrJavaOracle.compareAll(directory);
    }

    /** The crash tests write to a simulated disk, so their stores reach Zarr-Java only through this copy. */
    @Test
    void zarrJavaReadsWhatEveryKillLeaves() throws IOException, ZarrException {
        Set<List<String>> seen = new HashSet<>();
        for (Wreck wreck : kills()) {
            List<String> stores = wreck.disk().list(directory).stream()
                    .filter(name -> name.endsWith(".zarr"))
                    .sorted()
                    .map(name -> name + contents(wreck.disk(), directory.resolve(name)))
                    .toList();
            if (!stores.isEmpty() && seen.add(stores)) {
                Path copy = directory.resolve("wreck" + seen.size());
                wreck.disk().exportTo(copy);
                assertThat(ZarrJavaOracle.compareAll(copy))
                        .as(wreck.when())
                        .isBetween(
                                2 * wreck.promised().size(), 2 * wreck.allowed().size());
            }
        }
        // The run passes through five sets of iterations.
        assertThat(seen).hasSizeGreaterThanOrEqualTo(5);
    }

    /** Returns the names and bytes of all files below a path, as text that tells two states apart. */
    static String contents(WritableStorage disk, Path path) {
        if (disk.kind(path) == Kind.DIRECTORY) {
            return disk.list(path).stream()
                    .sorted()
                    .map(name -> name + contents(disk, path.resolve(name)))
                    .toList()
                    .toString();
        }
        try (ReadableFile file = disk.openToRead(path)) {
            return StandardCharsets.ISO_8859_1.decode(file.read(0, file.size())).toString();
        }
    }
}
