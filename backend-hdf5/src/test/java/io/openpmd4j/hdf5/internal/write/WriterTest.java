package io.openpmd4j.hdf5.internal.write;

import static io.openpmd4j.hdf5.internal.write.ModelledFile.declare;
import static io.openpmd4j.hdf5.internal.write.ModelledFile.fixed;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.jhdf.JhdfComparison;
import io.openpmd4j.hdf5.internal.read.Hdf5Reader;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WriterTest {
    @TempDir
    Path directory;

    private Path path() {
        return directory.resolve("series.h5");
    }

    @ParameterizedTest
    @EnumSource
    void readsBackAndCanBeContinued(Scenario scenario) {
        Set<String> expected = scenario.write(path());
        assertThat(Hdf5Writer.repair(ModelledFile.context(), path())).isEmpty();
        try (ModelledFile file = ModelledFile.append(path(), expected)) {
            file.root.top().attributes().put("a7", Attribute.of("replaced"));
            file.publishRoot(file.smallIteration(123_456));
            Listings.assertSame(Listings.byOurReader(path()), file.expected());
        }
        assertThat(directory.toFile().list()).containsExactly("series.h5");
    }

    @ParameterizedTest
    @EnumSource
    void jhdfReadsEveryStructure(Scenario scenario) {
        scenario.write(path());
        JhdfComparison.assertSame(path());
    }

    @Test
    void jhdfReadsZstdAndLz4() {
        Scenario.writeWithPluginFilters(path());
        JhdfComparison.assertSame(path());
    }

    @Test
    void aKillLeavesTheLastCommitAndAFileThatContinues() {
        KillStates states = KillStates.in(directory);
        List<String> repairs = new ArrayList<>();
        for (int i = 0; i < states.files().size(); i++) {
            Path killed = states.files().get(i);
            Listings.assertSame(Listings.byOurReader(killed), states.listings().get(i));
            Path repaired = KillStates.copy(killed, directory.resolve("repaired" + i));
            repairs.addAll(Hdf5Writer.repair(ModelledFile.context(), repaired));
            assertThat(Hdf5Writer.repair(ModelledFile.context(), repaired)).isEmpty();
            Listings.assertSame(
                    Listings.byOurReader(repaired), states.listings().get(i));
            try (ModelledFile file =
                    ModelledFile.append(killed, states.listings().get(i))) {
                Draft draft = Draft.ofIteration(3000);
                file.write(draft, declare(draft, "mostlyZeros", fixed(DataType.INT64, 9000)), Box.of(1, 1));
                file.publish(draft);
                Listings.assertSame(Listings.byOurReader(killed), file.expected());
            }
        }
        assertThat(repairs).anyMatch(done -> done.startsWith("cut ")).anyMatch(done -> done.startsWith("corrected "));
    }

    @Test
    void aNewFileAppearsWithItsFirstCommit() {
        try (ModelledFile file = ModelledFile.create(path())) {
            file.fill(Draft.ofIteration(0), "x", fixed(DataType.INT64, 50_000));
            assertThat(path()).doesNotExist();
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aReaderKeepsItsViewWhileTheFileChanges() {
        try (ModelledFile file = ModelledFile.create(path())) {
            DraftNode table = declare(file.root, "table", fixed(DataType.INT32, 100));
            file.write(file.root, table, Box.of(0, 60));
            file.publishRoot(file.smallIteration(10), file.smallIteration(20));
            Set<String> before = file.expected();
            try (ContainerReader reader = Hdf5Reader.open(ModelledFile.context(), path())) {
                file.write(file.root, table, Box.of(30, 60));
                file.remove(20);
                for (long index = 11; index < 400; index++) {
                    file.publishRoot(file.smallIteration(index));
                }
                Listings.assertSame(Listings.of(reader), before);
                reader.refresh();
                Listings.assertSame(Listings.of(reader), file.expected());
            }
        }
    }

    @Test
    void storesBoxesBeyondFourGibibytes() {
        long count = 5L << 30;
        Slab last = Slab.ofBytes(DataType.INT8, Box.of(count - 2, 2), ByteBuffer.wrap(new byte[] {7, 8}));
        try (ContainerWriter writer = Hdf5Writer.create(ModelledFile.context(), path(), Encoding.GROUP)) {
            Draft draft = Draft.ofIteration(0);
            writer.write(draft, List.of(new Piece(declare(draft, "x", fixed(DataType.INT8, count)), last)));
            writer.publish(Draft.ofRoot(), true, List.of(draft));
        }
        try (ContainerReader reader = Hdf5Reader.open(ModelledFile.context(), path())) {
            StoredNode node = reader.root();
            for (String name : List.of("data", "0", "x")) {
                node = requireNonNull(((StoredGroup) node).child(name));
            }
            byte[] tail = {1, 1, 1};
            ((StoredDataset) node).read(Slab.ofBytes(DataType.INT8, Box.of(count - 3, 3), ByteBuffer.wrap(tail)));
            assertThat(tail).containsExactly(0, 7, 8);
        }
    }

    @Test
    void refusesADamagedIndexBeforeChangingAnything() throws IOException {
        try (ModelledFile file = ModelledFile.create(path())) {
            file.publishRoot(file.smallIteration(1));
        }
        byte[] bytes = Files.readAllBytes(path());
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("TREE") + 6] = 33;
        Files.write(path(), bytes);
        assertThatThrownBy(() -> Hdf5Writer.append(ModelledFile.context(), path()))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("33 children");
        assertThat(path()).hasBinaryContent(bytes);
    }

    @Test
    void declaresWhatHdf5CannotHold() {
        Limits limits = Hdf5Limits.INSTANCE;
        Box huge = Box.whole(1L << 31);
        assertRefused(() -> limits.checkGroup(true, "a/b\0c"), "NUL");
        assertRefused(() -> limits.checkGroup(true, "a/" + "θ".repeat(33_000)), "not 66000");
        assertRefused(() -> limits.checkAttribute(true, "", "a\0", Attribute.of(1)), "NUL");
        assertRefused(() -> limits.checkAttribute(true, "", "a", Attribute.of("x\0y")), "uint8");
        assertRefused(() -> limits.checkDataset(true, "x", fixed(DataType.INT8, new long[33])), "not 33");
        assertRefused(() -> limits.checkDataset(true, "x", fixed(DataType.UINT8, 1L << 57)), "2^57");
        assertRefused(
                () -> limits.checkDataset(
                        true,
                        "x",
                        new DatasetSpec(DataType.INT8, huge, false, new long[0], Compression.parse("bzip2"))),
                "use deflate");
        assertRefused(
                () -> limits.checkDataset(
                        true, "x", new DatasetSpec(DataType.INT8, huge, false, huge.extent(), Compression.NONE)),
                "smaller chunks");
        DatasetSpec packed = new DatasetSpec(DataType.INT8, huge, false, new long[] {1 << 30}, Compression.deflate(1));
        assertRefused(() -> limits.checkDataset(true, "x", packed), "a quarter of the heap");
    }

    private static void assertRefused(Runnable check, String reason) {
        assertThatThrownBy(check::run)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(reason);
    }
}
