package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.store.FilesystemStore;
import dev.zarr.zarrjava.v3.Array;
import dev.zarr.zarrjava.v3.Group;
import dev.zarr.zarrjava.v3.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads stores with Zarr-Java and with our reader, and requires the same groups, attributes, types, shapes and elements.
 * Where it departs from Zarr-Java's plain use, it names the test of {@link ZarrJavaFaultsTest} that shows why.
 */
final class ZarrJavaOracle {
    /** The native library behind Zarr-Java's Blosc is built for x86-64 and for macOS only. */
    static final boolean HAS_BLOSC = System.getProperty("os.arch").equals("amd64")
            || System.getProperty("os.name").startsWith("Mac");

    /** See {@code lacksThreeCoreTypes}. Zarr-Java reads the bits of these types as integers. */
    private static final Map<String, String> INTEGER_FOR =
            Map.of("float16", "int16", "complex64", "int64", "complex128", "int64");

    private static final ObjectMapper JSON = new ObjectMapper();

    private ZarrJavaOracle() {}

    /** Compares every store below a directory, which must have one unless it is empty. Returns the number of arrays. */
    static int compareAll(Path directory) throws IOException, ZarrException {
        List<Path> paths;
        try (Stream<Path> all = Files.walk(directory)) {
            paths = all.skip(1).toList();
        }
        List<Path> stores =
                paths.stream().filter(path -> path.toString().endsWith(".zarr")).toList();
        assertThat(paths.isEmpty() || !stores.isEmpty())
                .as("a store among %s", paths)
                .isTrue();
        int arrays = 0;
        for (Path store : stores) {
            arrays += compare(store, Stores.open(store));
        }
        return arrays;
    }

    private static int compare(Path directory, StoredNode ours) throws IOException, ZarrException {
        if (ours instanceof StoredDataset array) {
            compareArray(directory, array);
            return 1;
        }
        StoredGroup group = (StoredGroup) ours;
        compareAttributes(directory, Group.open(directory).metadata.attributes, group.attributes());
        // See listsAGroupWithoutTheChildrenThatItCannotParse.
        List<String> names;
        try (Stream<String> keys = new FilesystemStore(directory).resolve().list()) {
            names = keys.filter(key -> !key.equals(Node.ZARR_JSON)).toList();
        }
        assertThat(group.childNames()).as("%s", directory).containsExactlyInAnyOrderElementsOf(names);
        int arrays = 0;
        for (String name : names) {
            arrays += compare(directory.resolve(name), group.child(name));
        }
        return arrays;
    }

    private static void compareArray(Path directory, StoredDataset ours) throws IOException, ZarrException {
        JsonNode document = JSON.readTree(directory.resolve(Node.ZARR_JSON).toFile());
        if (!HAS_BLOSC && document.get("codecs").findValuesAsText("name").contains("blosc")) {
            return;
        }
        String type = document.get("data_type").asText();
        long[] shape = ours.shape().extent();
        Array theirs;
        if (INTEGER_FOR.containsKey(type)) {
            theirs = openAsIntegers(directory, (ObjectNode) document);
            if (type.equals("complex128")) {
                shape = Arrays.copyOf(shape, shape.length + 1);
                shape[shape.length - 1] = 2;
            }
        } else {
            theirs = Array.open(directory);
            type = theirs.metadata().dataType.getValue();
        }
        assertThat(Stores.numpyName(ours.type())).as("%s", directory).isEqualTo(type);
        assertThat(shape).as("%s", directory).isEqualTo(theirs.metadata().shape);
        compareAttributes(directory, theirs.metadata().attributes, ours.attributes());
        byte[] elements = Stores.read(ours, ours.shape());
        for (int i = 0; ours.type() == DataType.BOOL && i < elements.length; i++) {
            // We keep the stored byte of a bool, and Zarr-Java gives true for any byte but 0.
            elements[i] = (byte) (elements[i] == 0 ? 0 : 1);
        }
        boolean rawBytesInShards = ours.type().size() == 1
                && ours.layout().shardShape().length > 0
                && ours.layout().codecs().isEmpty();
        assertThat(Arrays.mismatch(
                        elements,
                        rawBytesInShards ? readHalfShards(theirs, ours) : Elements.littleEndian(theirs.read())))
                .as("the first byte of %s that differs", directory)
                .isEqualTo(-1);
    }

    /** Gets around the fault that {@link ZarrJavaFaultsTest#readsEveryRawChunkOfBytesFromTheStartOfItsShard} pins. */
    private static byte[] readHalfShards(Array theirs, StoredDataset ours) throws ZarrException {
        byte[] all = new byte[(int) ours.shape().count()];
        Slab whole = Slab.ofBytes(ours.type(), ours.shape(), ByteBuffer.wrap(all));
        for (Box shard : new ChunkGrid(ours.layout().shardShape()).chunksOf(ours.shape())) {
            for (Box box : shard.intersection(ours.shape()).split(shard.count() / 2)) {
                Slab.ofBytes(
                                ours.type(),
                                box,
                                ByteBuffer.wrap(Elements.littleEndian(theirs.read(
                                        box.offset(),
                                        Arrays.stream(box.extent())
                                                .mapToInt(Math::toIntExact)
                                                .toArray()))))
                        .copyTo(whole);
            }
        }
        return all;
    }

    /** Shows Zarr-Java the same chunks under an integer type. A complex128 becomes two int64, along one more axis. */
    private static Array openAsIntegers(Path directory, ObjectNode document) throws IOException, ZarrException {
        String type = document.get("data_type").asText();
        boolean pairs = type.equals("complex128");
        assertThat(document.get("fill_value").toString()).isEqualTo(type.equals("float16") ? "0.0" : "[0.0,0.0]");
        document.put("data_type", INTEGER_FOR.get(type)).put("fill_value", 0);
        if (pairs) {
            ((ArrayNode) document.get("shape")).add(2);
            ((ArrayNode) document.at("/chunk_grid/configuration/chunk_shape")).add(2);
        }
        byte[] changed = JSON.writeValueAsBytes(document);
        return Array.open(
                new FilesystemStore(directory) {
                    @Override
                    public boolean exists(String[] keys) {
                        return super.exists(stored(keys));
                    }

                    @Override
                    public ByteBuffer get(String[] keys) {
                        return keys[0].equals(Node.ZARR_JSON) ? ByteBuffer.wrap(changed) : super.get(stored(keys));
                    }

                    private String[] stored(String[] keys) {
                        return pairs ? new String[] {keys[0].replaceFirst("\\.0$", "")} : keys;
                    }
                }.resolve());
    }

    private static void compareAttributes(Path node, Map<String, Object> theirs, Map<String, Attribute> ours) {
        Map<String, Object> values = new HashMap<>(theirs == null ? Map.of() : theirs);
        JsonNode types = JSON.valueToTree(values).path("_openpmd").path("types");
        values.remove("_openpmd");
        assertThat(ours.keySet()).as("the attributes of %s", node).isEqualTo(values.keySet());
        ours.forEach((name, attribute) -> {
            String what = node + ", attribute " + name;
            String emptyShape = Arrays.toString(attribute.shape()).replace(" ", "");
            assertThat(attribute.type() + (attribute.count() == 0 ? emptyShape : ""))
                    .as(what)
                    .isEqualTo(types.path(name).asText());
            List<Long> shape =
                    new ArrayList<>(Arrays.stream(attribute.shape()).boxed().toList());
            if (attribute.type().isComplex()) {
                shape.add(2L);
            }
            List<Object> items = new ArrayList<>();
            flatten(what, values.get(name), attribute.count() == 0 ? List.of(0L) : shape, items);
            assertThat(plainItems(attribute)).as(what).isEqualTo(items);
        });
    }

    private static void flatten(String what, Object value, List<Long> shape, List<Object> items) {
        if (shape.isEmpty()) {
            items.add(value instanceof Integer || value instanceof Long ? new BigInteger(value.toString()) : value);
            return;
        }
        assertThat(value).as(what).isInstanceOf(List.class);
        assertThat((List<?>) value).as(what).hasSize(shape.get(0).intValue());
        ((List<?>) value).forEach(item -> flatten(what, item, shape.subList(1, shape.size()), items));
    }

    /** Returns the elements in the plain form that docs/zarr.md gives them. */
    private static List<?> plainItems(Attribute attribute) {
        DataType type = attribute.type();
        if (type == DataType.STRING) {
            return attribute.asStrings();
        } else if (type.partType().isFloat()) {
            return Arrays.stream(attribute.asDoubles())
                    .mapToObj(number -> Double.isFinite(number) ? (Object) number : Double.toString(number))
                    .toList();
        }
        return Arrays.stream(attribute.asLongs())
                .<Object>mapToObj(number -> switch (type) {
                    case BOOL -> number != 0;
                    case UINT64 -> new BigInteger(Long.toUnsignedString(number));
                    default -> BigInteger.valueOf(number);
                })
                .toList();
    }
}
