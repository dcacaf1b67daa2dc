package io.openpmd4j.zarr.internal.write;

import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Options;
import io.openpmd4j.zarr.internal.array.ZarrLimits;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Links;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies the documents of all nodes into the root's, in the form that zarr-python reads, one node at a time:
 *
 * <pre>"consolidated_metadata": {"kind": "inline", "must_understand": false, "metadata": {"data": {...}, "data/0": {...}}}</pre>
 */
final class Consolidation {
    private static final String SETTING = "zarr.consolidate";

    private Consolidation() {}

    static boolean isWanted(Options options) {
        return options.setting(SETTING).orElse("").equals("true");
    }

    static void write(WriteContext context, Path store) {
        WritableStorage storage = context.storage();
        NodeDocument root = NodeDocument.readRoot(storage, store);
        Path built = context.work().newPath();
        try (WritableFile file = storage.create(built)) {
            try (JsonGenerator out = Json.generator(new FileOutput(file))) {
                out.writeStartObject();
                Map<String, Object> members = new LinkedHashMap<>(root.members().asMap());
                members.remove(Json.CONSOLIDATED);
                Json.writeMembers(out, members);
                out.writeObjectFieldStart(Json.CONSOLIDATED);
                out.writeStringField("kind", "inline");
                out.writeBooleanField("must_understand", false);
                out.writeObjectFieldStart("metadata");
                writeChildren(storage, out, store, "");
                out.writeEndObject();
                out.writeEndObject();
                out.writeEndObject();
            } catch (IOException e) {
                throw new StorageException("cannot write " + built + ": " + e.getMessage(), e);
            }
            if (context.sync()) {
                file.sync();
            }
        }
        storage.rename(built, root.file());
        context.work().syncDirectory(store);
    }

    private static void writeChildren(WritableStorage storage, JsonGenerator out, Path directory, String path)
            throws IOException {
        List<String> names = new ArrayList<>(storage.list(directory));
        Collections.sort(names);
        for (String name : names) {
            if (NodeDocument.FILE_NAMES.contains(name) || !ZarrLimits.staysInside(name)) {
                continue;
            }
            Path place = Links.refuse(storage, directory.resolve(name));
            NodeDocument child = NodeDocument.read(storage, place, 3);
            if (child != null) {
                out.writeFieldName(NodePaths.join(path, name));
                Json.write(out, child.members().asMap());
                if (!child.isArray()) {
                    writeChildren(storage, out, place, NodePaths.join(path, name));
                }
            }
        }
    }

    private static final class FileOutput extends OutputStream {
        private final WritableFile file;
        private long position;

        FileOutput(WritableFile file) {
            this.file = file;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            file.write(ByteBuffer.wrap(bytes, offset, length), position);
            position += length;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }
    }
}
