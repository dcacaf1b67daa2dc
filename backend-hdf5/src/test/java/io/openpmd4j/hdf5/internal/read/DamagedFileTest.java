package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages fixtures at random. Checksums are made right again, or they would shield the parsers behind them. */
class DamagedFileTest {
    private static final int ROUNDS = Integer.getInteger("mutations", 400);
    private static final long MAX_ALLOCATION = 64 << 20;
    private static final int MAX_VISITS = 2000;
    private static final int LONGEST_CHECKED_STRUCTURE = 1400;
    private static final List<String> SIGNATURES =
            List.of("\211HDF OHDR OCHK BTHD BTLF BTIN FRHP FHIB FAHD FADB EAHD EAIB EADB EASB".split(" "));

    @TempDir
    Path directory;

    private int visits;
    private int refusals;

    /** Bytes that are followed by their checksum. */
    private record Checked(int start, int end) {
        int checksum(byte[] bytes) {
            return Lookup3.of(Arrays.copyOfRange(bytes, start, end));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest.h5", "latest.h5", "filters.h5", "openpmd-api.h5", "refused.h5"})
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void damageGivesOnlyOurErrorsAndClaimsLittleMemory(String name) throws IOException {
        byte[] original = Files.readAllBytes(Opened.fixture(name));
        List<Checked> checked = checkedRanges(original);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        var random = new Random(name.hashCode());
        readAll(Opened.fixture(name));
        int refusalsWhenIntact = refusals;
        int noticed = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Path path = Files.write(directory.resolve(round + name), damage(original, checked, random));
            long before = threads.getCurrentThreadAllocatedBytes();
            try {
                readAll(path);
            } catch (RuntimeException | Error e) {
                throw new AssertionError("round " + round, e);
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                    .as("round %d", round)
                    .isLessThan(MAX_ALLOCATION);
            noticed += refusals == refusalsWhenIntact ? 0 : 1;
            Files.delete(path);
        }
        assertThat(noticed).isGreaterThan(ROUNDS / 10);
    }

    private static byte[] damage(byte[] original, List<Checked> checked, Random random) {
        byte[] bytes = original.clone();
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
            int at = random.nextInt(bytes.length - 8);
            // Much of a file is unused space, so aim at a byte that is not zero, or just behind one.
            while (original[at] == 0) {
                at = random.nextInt(bytes.length - 8);
            }
            at += random.nextInt(4);
            switch (random.nextInt(5)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt(256);
                case 2 -> bytes[at] = 0;
                case 3 -> Arrays.fill(bytes, at, at + 4, (byte) -1);
                default -> System.arraycopy(original, random.nextInt(bytes.length - 4), bytes, at, 4);
            }
        }
        for (Checked range : checked) {
            littleEndian(bytes).putInt(range.end(), range.checksum(bytes));
        }
        return bytes;
    }

    private static List<Checked> checkedRanges(byte[] bytes) {
        List<Checked> ranges = new ArrayList<>();
        for (int start = 0; start < bytes.length - 4; start++) {
            if (SIGNATURES.contains(new String(bytes, start, 4, StandardCharsets.ISO_8859_1))) {
                for (int end = start + 6; end <= Math.min(bytes.length - 4, start + LONGEST_CHECKED_STRUCTURE); end++) {
                    var range = new Checked(start, end);
                    if (range.checksum(bytes) == littleEndian(bytes).getInt(end)) {
                        ranges.add(range);
                        break;
                    }
                }
            }
        }
        return ranges;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void readAll(Path path) {
        visits = 0;
        refusals = 0;
        var context = new FormatContext(
                Storages.LOCAL, Options.defaults(), new Workers(1), new ChunkCache(), problem -> refusals++);
        attempt(() -> {
            try (ContainerReader reader = Hdf5Reader.open(context, path)) {
                visit(reader.root(), new HashSet<>());
            }
        });
    }

    private void visit(@Nullable StoredNode node, Set<Object> seen) {
        if (node == null || !seen.add(node.linkTarget())) {
            return;
        }
        assertThat(++visits).isLessThan(MAX_VISITS);
        attempt(node::attributes);
        if (node instanceof StoredGroup group) {
            for (String name : group.childNames()) {
                attempt(() -> visit(group.child(name), seen));
            }
        } else if (node instanceof StoredDataset dataset) {
            attempt(dataset::blocks);
            for (Box box : dataset.shape().split(1024)) {
                Opened.load(dataset, box);
                break;
            }
        }
    }

    private void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            refusals++;
        }
    }
}
