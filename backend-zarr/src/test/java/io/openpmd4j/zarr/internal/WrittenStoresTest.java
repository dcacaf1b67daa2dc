package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.store.FilesystemStore;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the writer leaves on disk, as we and other readers see it. */
class WrittenStoresTest {
    private static final List<String> COMPRESSIONS =
            List.of("none", "deflate:5:noshuffle", "zstd:3:noshuffle", "lz4:1:noshuffle", "deflate", "zstd:19", "lz4");
    private static final int MATRIX_ARRAYS = 15 * 7 + 2;

    @TempDir
    Path directory;

    private Path store;

    @BeforeEach
    void nameStore() {
        store = directory.resolve("s.zarr");
    }

    @Test
    void everyTypeAndCompressionComesBack() {
        writeMatrix();
        StoredGroup arrays = (StoredGroup) Stores.node(Stores.open(store), "data/1");
        assertThat(Stores.assertAsExpected(arrays)).isEqualTo(MATRIX_ARRAYS);
        assertThat(Stores.dataset(arrays, "char-none").type()).isEqualTo(DataType.CHAR);
    }

    @Test
    @Tag(Peers.TAG)
    void peersReadWhatWeWriteAndAppend() throws IOException {
        writeMatrix();
        Path consolidated = directory.resolve("consolidated.zarr");
        try (ContainerWriter writer = Stores.FORMAT.create(consolidating(), consolidated, Encoding.GROUP)) {
            writer.publish(Draft.ofRoot(), true, List.of(physical(1), physical(20)));
        }
        Path foreign = Stores.unpack(directory.resolve("foreign")).resolve("series.zarr");
        try (ContainerWriter writer = Stores.append(foreign)) {
            writer.remove(new long[] {10});
            writer.publish(Draft.ofRoot(), false, List.of(Stores.stage(writer, 20)));
            Stores.stage(writer, 30);
            // The peers look while an iteration is open, as they would after a kill.
            assertThat(Peers.python("testdata/peers/zarr/check.py", store, consolidated, foreign)
                            .lines())
                    .containsExactly(
                            "s.zarr consolidated=False iterations=1 arrays=" + MATRIX_ARRAYS,
                            "consolidated.zarr consolidated=True iterations=1,20 arrays=16",
                            "series.zarr consolidated=False iterations=0,20 arrays=2");
        }
    }

    @Test
    void zarrJavaReadsEveryTypeAndCompression() throws IOException, ZarrException {
        writeMatrix();
        assertThat(ZarrJavaOracle.compareAll(directory)).isEqualTo(MATRIX_ARRAYS);
    }

    @Test
    void zarrJavaReadsWhatWeWrite() throws IOException, ZarrException {
        try (ContainerWriter writer = Stores.create(store)) {
            writer.publish(Draft.ofRoot(), true, List.of(Stores.stage(writer, 4)));
        }
        Object values = dev.zarr.zarrjava.v3.Array.open(
                        new FilesystemStore(store).resolve("data", "4", "meshes", "rho"))
                .read()
                .copyTo1DJavaArray();
        assertThat((double[]) values).containsExactly(4, 5, 6, 7, 8, 9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            meshes/E/x                                  | "y_4","x_5"
            meshes/E/y                                  | "y_5","x_4"
            meshes/fortran                              | "y_4","x_4"
            meshes/theta                                | "mode_3","r_4","z_4"
            meshes/repeated                             | "dim0_4","dim1_4"
            particles/e/position/x                      | "particle_9"
            particles/e/particlePatches/numParticles    | "patch_2"
            """)
    void axesAreNamedByLabelAndExtent(String path, String names) throws IOException {
        try (ContainerWriter writer = Stores.create(store)) {
            writer.publish(Draft.ofRoot(), true, List.of(physical(1)));
        }
        assertThat(store.resolve("data/1").resolve(path).resolve("zarr.json"))
                .content()
                .contains("\"dimension_names\":[" + names + "]");
    }

    @Test
    void anArrayThatGrowsGetsFewFilesAndNoUnusedRoom() throws IOException {
        try (ContainerWriter writer = Stores.create(store)) {
            Draft iteration = Draft.ofIteration(0);
            for (int length : new int[] {1000, 600_000}) {
                DraftNode array =
                        Stores.declare(iteration, "a" + length, DataType.FLOAT64, Box.whole(0), Compression.NONE);
                for (Box box : List.of(Box.of(0, 10), Box.of(10, length - 10))) {
                    array.declare(array.spec().withShape(Box.whole(box.end(0))));
                    writer.write(iteration, List.of(Stores.counting(array, box, box.offset(0))));
                }
            }
            writer.publish(Draft.ofRoot(), true, List.of(iteration));
        }
        assertThat(store.resolve("data/0/a1000/c.0")).hasSize(8000);
        assertThat(store.resolve("data/0/a600000").toFile().list()).containsOnly("zarr.json", "c.0", "c.1");
        for (int length : new int[] {1000, 600_000}) {
            assertThat(Stores.doubles(Stores.open(store), "data/0/a" + length))
                    .isEqualTo(IntStream.range(0, length).asDoubleStream().toArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd"})
    void anArrayAtTheRootChangesBetweenCommits(String compression) {
        try (ContainerWriter writer = Stores.create(store)) {
            Draft root = Draft.ofRoot();
            root.obtain("extra/log").attributes().put("unit", Attribute.of("s"));
            writer.publish(root, true, List.of());
            DraftNode log = Stores.declare(
                    root, "extra/log", DataType.FLOAT64, Box.whole(0), Compression.parse(compression), 4);
            for (int length = 3; length <= 9; length += 3) {
                log.declare(log.spec().withShape(Box.whole(length)));
                writer.write(root, List.of(Stores.counting(log, Box.of(length - 3, 3), length - 3)));
                writer.publish(root, true, List.of());
                assertThat(Stores.doubles(Stores.open(store), "extra/log"))
                        .isEqualTo(IntStream.range(0, length).asDoubleStream().toArray());
            }
        }
        assertThat(Stores.node(Stores.open(store), "extra/log").attributes()).containsOnlyKeys("unit");
    }

    @Test
    void appendingKeepsWhatItCannotRepresentAndDropsConsolidatedMetadata() throws IOException {
        Path foreign = Stores.unpack(directory).resolve("series.zarr");
        try (ContainerWriter writer = Stores.append(foreign)) {
            assertThat(foreign.resolve("zarr.json")).content().doesNotContain("consolidated_metadata");
            Draft root = Draft.ofRoot();
            root.top().attributes().put("openPMDextension", Attribute.of(DataType.UINT32, 1));
            writer.publish(root, true, List.of(Stores.stage(writer, 20)));
        }
        assertThat(foreign.resolve("zarr.json"))
                .content()
                .contains("\"limit\":NaN", "\"provenance\":{\"tool\":\"zarr-python\",\"arguments\":[1,\"two\",null]}");
        assertThat(Stores.open(foreign, new ArrayList<>()).attributes())
                .containsEntry("openPMDextension", Attribute.of(DataType.UINT32, 1))
                .containsEntry("openPMD", Attribute.of("1.1.0"));
        assertThat(Stores.iterations(foreign)).containsOnly("0", "010", "20");
    }

    @Test
    void appendingRefusesZarr2AndALinkThatLeadsOutside() throws IOException {
        Path old = Stores.unpack(directory).resolve("v2.zarr");
        assertThatThrownBy(() -> Stores.append(old))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("Zarr 2");
        Path linked = directory.resolve("v3.zarr");
        Files.createSymbolicLink(linked.resolve("data"), directory.resolve("series.zarr/data"));
        assertThatThrownBy(() -> Stores.append(linked))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("symbolic link");
        assertThat(directory.toFile().list()).containsOnly("v2.zarr", "v3.zarr", "refused.zarr", "series.zarr");
    }

    @Test
    void aStoreThatIsALinkIsAppendedToOnItsOwnFileSystem() throws IOException {
        Stores.create(store).close();
        Path link = Files.createSymbolicLink(directory.resolve("link.zarr"), store);
        try (ContainerWriter writer = Stores.append(link)) {
            Draft iteration = Stores.stage(writer, 3);
            assertThat(directory.toFile().list()).containsOnly("s.zarr", "link.zarr");
            assertThat(Stores.open(link).childNames()).isEmpty();
            writer.publish(Draft.ofRoot(), false, List.of(iteration));
        }
        assertThat(store.toFile().list()).containsOnly("zarr.json", "data");
    }

    @Test
    void repairRemovesWhatAnAbandonedWriterLeftAndNothingElse() {
        ContainerWriter abandoned = Stores.create(store);
        abandoned.publish(Draft.ofRoot(), true, List.of(Stores.stage(abandoned, 1)));
        Stores.stage(abandoned, 2);
        assertThat(store.toFile().list()).containsOnly("zarr.json", "data");
        FormatContext context = Stores.context(Storages.LOCAL, Options.defaults());
        assertThat(Stores.FORMAT.repair(context, store))
                .singleElement()
                .asString()
                .contains(".s.zarr.partial");
        assertThat(Stores.FORMAT.repair(context, store)).isEmpty();
        assertThat(directory.toFile().list()).containsOnly("s.zarr");
        assertThat(Stores.doubles(Stores.open(store), "data/1/meshes/rho")).containsExactly(1, 2, 3, 4, 5, 6);
    }

    @Test
    void aRemovedOrGuttedIterationIsAnErrorAndNotZeros() throws IOException {
        try (ContainerWriter writer = Stores.create(store)) {
            writer.publish(Draft.ofRoot(), true, List.of(Stores.stage(writer, 1), Stores.stage(writer, 2)));
            StoredDataset held = Stores.dataset(Stores.open(store), "data/2/meshes/rho");
            writer.remove(new long[] {2});
            assertThatThrownBy(() -> Stores.read(held, held.shape()))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("removed");
        }
        Files.delete(store.resolve("data/1/zarr.json"));
        assertThat(Stores.iterations(store)).containsOnly("1");
        assertThatThrownBy(() -> Stores.node(Stores.open(store), "data/1")).isInstanceOf(DamagedDataException.class);
    }

    @Test
    void limitsNameWhatZarrCannotHold() {
        Limits limits = Stores.FORMAT.limits(Encoding.GROUP);
        List<Runnable> refused = new ArrayList<>();
        for (String name : List.of("zarr.json", ".zattrs", ".", "..", "...", "__x", "a\\b", "a\0", "x".repeat(256))) {
            refused.add(() -> limits.checkGroup(true, "meshes/" + name));
        }
        for (DatasetSpec spec : List.of(
                new DatasetSpec(DataType.LONG_DOUBLE, Box.whole(1), false, new long[0], Compression.NONE),
                new DatasetSpec(DataType.INT8, Box.whole(1), false, new long[0], Compression.parse("bzip2")),
                new DatasetSpec(DataType.INT8, Box.whole(new long[33]), false, new long[0], Compression.NONE),
                new DatasetSpec(DataType.INT8, Box.whole(1L << 40), false, new long[] {1L << 32}, Compression.NONE))) {
            refused.add(() -> limits.checkDataset(true, "a", spec));
        }
        refused.add(() -> limits.checkAttribute(false, "", "_openpmd", Attribute.of(1)));
        for (Runnable call : refused) {
            assertThatThrownBy(call::run).isInstanceOf(UnsupportedFeatureException.class);
        }
        limits.checkGroup(true, "particles/Hydrogen1+/_x/.hidden/\u00b5 m");
    }

    private static FormatContext consolidating() {
        return Stores.context(Storages.LOCAL, Options.defaults().withSetting("zarr.consolidate", "true"));
    }

    /** Declares the shapes that trouble xarray: staggered components, a component named like an axis, and patches. */
    private static Draft physical(long index) {
        Draft draft = Draft.ofIteration(index);
        Map<String, Box> shapes = Map.of(
                "meshes/E/x", Box.whole(4, 5),
                "meshes/E/y", Box.whole(5, 4),
                "meshes/fortran", Box.whole(4, 4),
                "meshes/theta", Box.whole(3, 4, 4),
                "meshes/repeated", Box.whole(4, 4),
                "particles/e/position/x", Box.whole(9),
                "particles/e/weighting", Box.whole(9),
                "particles/e/particlePatches/numParticles", Box.whole(2));
        shapes.forEach((path, shape) -> Stores.declare(draft, path, DataType.FLOAT32, shape, Compression.NONE));
        draft.obtain("meshes/E").attributes().put("axisLabels", Attribute.of(List.of("y", "x")));
        draft.obtain("meshes/fortran")
                .attributes()
                .putAll(Map.of("axisLabels", Attribute.of(List.of("x", "y")), "dataOrder", Attribute.of("F")));
        draft.obtain("meshes/theta")
                .attributes()
                .putAll(Map.of("axisLabels", Attribute.of(List.of("r", "z")), "geometry", Attribute.of("thetaMode")));
        draft.obtain("meshes/repeated").attributes().put("axisLabels", Attribute.of(List.of("x", "x")));
        Random random = new Random(index);
        byte[] edges = HexFormat.of().parseHex("41808f909fa0bfc0c2dfe0e1edeff0f1f4f5ff");
        List<byte[]> texts = Stream.generate(() -> new byte[6]).limit(2000).toList();
        texts.forEach(text -> IntStream.range(0, 6).forEach(at -> text[at] = edges[random.nextInt(edges.length)]));
        draft.top().attributes().put("notUtf8", Attribute.ofTextBytes(texts));
        draft.obtain("particles/e/charge").attributes().put("value", Attribute.of(Double.NaN));
        draft.obtain("particles/e/weighting").attributes().put("limit", Attribute.of(Double.POSITIVE_INFINITY));
        return draft;
    }

    /** Writes overlapping random boxes that leave gaps, and notes beside each array what it must hold. */
    private void writeMatrix() {
        Random random = new Random(3);
        try (ContainerWriter writer = Stores.create(store)) {
            Draft draft = Draft.ofIteration(1);
            for (DataType type : DataType.values()) {
                for (String compression : COMPRESSIONS) {
                    if (type != DataType.STRING && type.partType() != DataType.LONG_DOUBLE) {
                        String name = type + "-" + compression.replace(':', '-');
                        fill(
                                writer,
                                draft,
                                Stores.declare(
                                        draft, name, type, Box.whole(9, 40), Compression.parse(compression), 8, 32),
                                random);
                    }
                }
            }
            fill(writer, draft, Stores.declare(draft, "scalar", DataType.INT32, Box.whole(), Compression.NONE), random);
            fill(
                    writer,
                    draft,
                    Stores.declare(draft, "empty", DataType.INT32, Box.whole(0, 3), Compression.zstd(1)),
                    random);
            writer.publish(Draft.ofRoot(), true, List.of(draft));
        }
    }

    private static void fill(ContainerWriter writer, Draft draft, DraftNode array, Random random) {
        DataType type = array.spec().type();
        Box shape = array.spec().shape();
        byte[] expected = new byte[(int) shape.count() * type.size()];
        for (int call = 0; call < 2 && shape.count() > 0; call++) {
            List<Piece> pieces = new ArrayList<>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                Box box = Stores.randomBox(shape, random);
                byte[] bytes = new byte[(int) box.count() * type.size()];
                for (int at = 0; at < bytes.length; at++) {
                    bytes[at] = (byte) random.nextInt(type == DataType.BOOL ? 2 : 8);
                }
                Slab slab = Slab.ofBytes(type, box, ByteBuffer.wrap(bytes));
                slab.copyTo(Slab.ofBytes(type, shape, ByteBuffer.wrap(expected)));
                pieces.add(new Piece(array, slab));
            }
            writer.write(draft, pieces);
        }
        array.attributes().put("expected", Attribute.of(Base64.getEncoder().encodeToString(expected)));
        array.attributes().put("type", Attribute.of(Stores.numpyName(type)));
    }
}
