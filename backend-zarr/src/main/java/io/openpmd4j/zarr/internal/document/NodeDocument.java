package io.openpmd4j.zarr.internal.document;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of one node: {@code zarr.json} in Zarr 3, or {@code .zgroup} or {@code .zarray} with {@code .zattrs} in
 * Zarr 2.
 *
 * @param file the document that makes the directory a node
 * @param members all that it holds
 * @param attributes the attributes as plain JSON, the type table among them
 */
public record NodeDocument(Path file, int zarrFormat, boolean isArray, Members members, Members attributes) {
    public static final String V3 = "zarr.json";
    public static final String V2_GROUP = ".zgroup";
    public static final String V2_ARRAY = ".zarray";
    public static final String V2_ATTRIBUTES = ".zattrs";

    /** The names that Zarr's own files have in a group's directory. */
    public static final Set<String> FILE_NAMES = Set.of(V3, V2_GROUP, V2_ARRAY, V2_ATTRIBUTES, ".zmetadata");

    private static final Set<String> GROUP_MEMBERS =
            Set.of("zarr_format", "node_type", "attributes", Json.CONSOLIDATED);
    private static final Set<String> ARRAY_MEMBERS = Set.of(
            "zarr_format",
            "node_type",
            "attributes",
            "shape",
            "data_type",
            "chunk_grid",
            "chunk_key_encoding",
            "fill_value",
            "codecs",
            "storage_transformers",
            "dimension_names");

    /** Returns the document that makes a directory a node; null if it is none. */
    public static @Nullable Path locate(ReadableStorage storage, Path directory, int zarrFormat) {
        Path file = directory.resolve(zarrFormat == 3 ? V3 : V2_ARRAY);
        if (storage.fileStatus(file).kind() == Kind.FILE) {
            return file;
        }
        file = directory.resolve(V2_GROUP);
        return zarrFormat == 2 && storage.fileStatus(file).kind() == Kind.FILE ? file : null;
    }

    /** Reads the root of a store of either version, which must be a group. */
    public static NodeDocument readRoot(ReadableStorage storage, Path store) {
        NodeDocument root = read(storage, store, 3);
        root = root != null ? root : read(storage, store, 2);
        if (root == null && storage.kind(store) == Kind.ABSENT) {
            throw new StorageException("no such file or directory").at(store.toString());
        }
        if (root == null) {
            throw new DamagedDataException(
                    "this is no Zarr store: that is a directory with zarr.json or .zgroup in it");
        }
        if (root.isArray) {
            throw new UnsupportedFeatureException(
                    "the root of this Zarr store is an array, but a series needs a group");
        }
        return root;
    }

    /** Reads a node's metadata; null if the directory is no node. */
    public static @Nullable NodeDocument read(ReadableStorage storage, Path directory, int zarrFormat) {
        Path file = locate(storage, directory, zarrFormat);
        if (file == null) {
            return null;
        }
        Members members = new Members(Json.read(storage, Links.refuse(storage, file), true));
        long found = members.whole("zarr_format");
        if (found > 3) {
            throw new UnsupportedFeatureException("Zarr version " + found + " is not supported; versions 2 and 3 are");
        } else if (found != zarrFormat) {
            throw Members.wrong("zarr_format in " + file.getFileName(), found, Integer.toString(zarrFormat));
        }
        NodeDocument document = zarrFormat == 3 ? ofV3(file, members) : ofV2(storage, file, members);
        TypeTable.checkVersion(document.attributes);
        return document;
    }

    /** Returns the document of a Zarr 3 group with these plain attributes. */
    public static Map<String, Object> ofGroup(Map<String, Object> attributes) {
        return Json.object("zarr_format", 3L, "node_type", "group", "attributes", attributes);
    }

    public boolean isConsolidated() {
        return members.find(Json.CONSOLIDATED) != null;
    }

    /** Refuses a Zarr 3 extension that may change what the node means. */
    public void refuseExtensions() {
        if (zarrFormat == 2) {
            return;
        }
        for (Map.Entry<String, Object> member : members.asMap().entrySet()) {
            boolean known = (isArray ? ARRAY_MEMBERS : GROUP_MEMBERS).contains(member.getKey());
            if (!known
                    && !(member.getValue() instanceof Map<?, ?> extension
                            && Objects.equals(extension.get("must_understand"), false))) {
                throw new UnsupportedFeatureException(
                        "the Zarr extension " + Json.quote(member.getKey()) + " is not supported");
            }
        }
    }

    private static NodeDocument ofV3(Path file, Members members) {
        members.get("node_type");
        boolean isArray = members.choice("node_type", "group", "array");
        NodeDocument document = new NodeDocument(file, 3, isArray, members, members.object("attributes"));
        if (!isArray) {
            document.refuseExtensions();
        }
        return document;
    }

    private static NodeDocument ofV2(ReadableStorage storage, Path file, Members members) {
        Path attributes = Links.refuse(storage, file.resolveSibling(V2_ATTRIBUTES));
        boolean present = storage.fileStatus(attributes).kind() != Kind.ABSENT;
        return new NodeDocument(
                file,
                2,
                file.endsWith(V2_ARRAY),
                members,
                new Members(present ? Json.read(storage, attributes, false) : Map.of()));
    }
}
