package io.openpmd4j.zarr.internal.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Shows the copies in a store's consolidated metadata as if they were its documents, and passes on what concerns chunks. Only
 * the place of each copy is kept.
 */
final class ConsolidatedStorage implements ReadableStorage {
    private static final String V2_FILE = ".zmetadata";
    private static final long MAX_DOCUMENTS = MemoryBudget.heapShare(8) / 200;

    private final ReadableStorage storage;
    private final Path store;
    private final ReadableFile file;
    private final long fingerprint;

    /** By their path in the store. */
    private final NavigableMap<String, Copy> copies = new TreeMap<>();

    private record Copy(long start, long size, boolean isArray) {}

    private ConsolidatedStorage(ReadableStorage storage, Path store, Path source) {
        this.storage = storage;
        this.store = store;
        fingerprint = storage.fileStatus(source).fingerprint();
        file = storage.openToRead(source);
    }

    /** Returns null if the store has no consolidated metadata, or more than this heap can index. */
    static @Nullable ConsolidatedStorage of(ReadableStorage storage, Path store, NodeDocument root) {
        boolean v3 = root.zarrFormat() == 3;
        Path source = v3 ? root.file() : store.resolve(V2_FILE);
        if (v3 ? !root.isConsolidated() : storage.fileStatus(source).kind() != Kind.FILE) {
            return null;
        }
        ConsolidatedStorage found = new ConsolidatedStorage(storage, store, source);
        try (JsonParser parser = Json.parser(found.file)) {
            parser.nextToken();
            boolean whole =
                    (!v3 || enter(parser, Json.CONSOLIDATED)) && enter(parser, "metadata") && found.index(parser, v3);
            return whole ? found : null;
        } catch (IOException e) {
            throw new DamagedDataException(source.getFileName() + " is no valid JSON", e);
        }
    }

    /** Moves into the object that a member of the current one holds. */
    private static boolean enter(JsonParser parser, String member) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_OBJECT && name.equals(member)) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    private boolean index(JsonParser parser, boolean v3) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() != JsonToken.START_OBJECT || copies.size() > MAX_DOCUMENTS) {
                return false;
            }
            long start = parser.currentTokenLocation().getByteOffset();
            boolean isArray = !v3 && name.endsWith(NodeDocument.V2_ARRAY);
            while (parser.nextFieldName() != null) {
                isArray |= v3 && parser.currentName().equals("shape");
                parser.nextToken();
                parser.skipChildren();
            }
            long end = parser.currentTokenLocation().getByteOffset() + 1;
            copies.put(v3 ? name + "/" + NodeDocument.V3 : name, new Copy(start, end - start, isArray));
        }
        return true;
    }

    @Override
    public FileStatus status(Path path) {
        if (isCopied(path)) {
            return fileStatus(path);
        }
        return isGroup(path) ? new FileStatus(Kind.DIRECTORY, 0, 0, 0) : storage.status(path);
    }

    @Override
    public FileStatus fileStatus(Path path) {
        if (!isCopied(path)) {
            return storage.fileStatus(path);
        }
        return copies.containsKey(keyOf(path)) ? new FileStatus(Kind.FILE, fingerprint, 0, 0) : FileStatus.ABSENT;
    }

    /** A writer drops the copies before it changes anything. */
    @Override
    public FileStatus currentStatus(Path path) {
        return storage.currentStatus(file.path()).fingerprint() == fingerprint ? fileStatus(path) : FileStatus.ABSENT;
    }

    @Override
    public ReadableFile openToRead(Path path) {
        Copy copy = isCopied(path) ? copies.get(keyOf(path)) : null;
        return copy == null ? storage.openToRead(path) : new Slice(path, file, copy.start, copy.size);
    }

    @Override
    public List<String> list(Path directory) {
        if (!isGroup(directory)) {
            return storage.list(directory);
        }
        String prefix = prefixOf(directory);
        List<String> names = new ArrayList<>();
        for (String key = copies.ceilingKey(prefix); key != null && key.startsWith(prefix); ) {
            int slash = key.indexOf('/', prefix.length());
            if (slash >= 0) {
                names.add(key.substring(prefix.length(), slash));
            }
            // The digit 0 follows the slash, so this passes all that lies below a child.
            key = slash < 0 ? copies.higherKey(key) : copies.ceilingKey(key.substring(0, slash) + "0");
        }
        return names;
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        storage.prefetch(
                ranges.stream().filter(range -> !isCopied(range.file())).toList());
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public boolean listsAll() {
        return storage.listsAll();
    }

    private boolean isGroup(Path directory) {
        Copy v3 = copies.get(prefixOf(directory) + NodeDocument.V3);
        return directory.equals(store)
                || (v3 != null ? !v3.isArray : copies.containsKey(prefixOf(directory) + NodeDocument.V2_GROUP));
    }

    private boolean isCopied(Path path) {
        return NodeDocument.FILE_NAMES.contains(String.valueOf(path.getFileName())) && !store.equals(path.getParent());
    }

    private String prefixOf(Path directory) {
        return directory.equals(store) ? "" : keyOf(directory) + "/";
    }

    private String keyOf(Path path) {
        return store.relativize(path).toString().replace(path.getFileSystem().getSeparator(), "/");
    }

    private record Slice(Path path, ReadableFile whole, long start, long size) implements ReadableFile {
        @Override
        public int readSome(ByteBuffer into, long position) {
            int count = (int) Math.max(0, Math.min(into.remaining(), size - position));
            whole.read(into.slice(into.position(), count), start + position);
            into.position(into.position() + count);
            return count;
        }

        @Override
        public void close() {}
    }
}
