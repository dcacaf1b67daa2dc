package io.openpmd4j.json.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.json.internal.syntax.Excerpts;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A group: a table whose members are its children, but for {@code attributes} and the root's two tables about the file. */
record TextGroup(Document document, String path, Value.Table table) implements StoredGroup {
    @Override
    public Map<String, Attribute> attributes() {
        return document.attributesOf(table, path);
    }

    @Override
    public List<String> childNames() {
        List<String> names = new ArrayList<>();
        table.members().forEach((name, value) -> {
            if (isReserved(name)) {
                return;
            }
            if (isNode(name, value)) {
                names.add(name);
            } else {
                document.problems()
                        .accept(Problem.error(
                                document.placeOf(path),
                                "the key " + Excerpts.of(name)
                                        + " is left out: it names neither a group nor a dataset"));
            }
        });
        return names;
    }

    @Override
    public @Nullable StoredNode child(String name) {
        Value value = table.get(name);
        if (value == null || isReserved(name) || !isNode(name, value)) {
            return null;
        }
        Value.Table child = value instanceof Value.Table present ? present : new Value.Table();
        String childPath = NodePaths.join(path, name);
        if (!TextDataset.isDataset(child)) {
            return new TextGroup(document, childPath, child);
        }
        return StringTables.holdsStrings(child)
                ? StringTables.read(document, childPath, child)
                : new TextDataset(document, childPath, child);
    }

    /** Every commit replaces the file, and a reader holds all of it, so the content itself serves. */
    @Override
    public long identity(long container) {
        return hash(table);
    }

    private static long hash(Value value) {
        long hash = 0;
        if (value instanceof Value.Table members) {
            for (Map.Entry<String, Value> member : members.members().entrySet()) {
                hash += Long.rotateLeft(
                        Identities.mix(hash(member.getValue()), 1)
                                * Identities.mix(member.getKey().hashCode(), 1),
                        29);
            }
        } else if (value instanceof Value.Span span) {
            CRC32C crc = new CRC32C();
            crc.update(span.bytes(), span.from(), span.to() - span.from());
            hash = crc.getValue();
        } else {
            hash = value.hashCode();
        }
        return hash;
    }

    private boolean isReserved(String name) {
        return name.equals(Keys.ATTRIBUTES)
                || (path.isEmpty() && (name.equals(Keys.BYTE_WIDTHS) || name.equals(Keys.INTERNAL)));
    }

    private static boolean isNode(String name, Value value) {
        return !name.isEmpty() && name.indexOf('/') < 0 && (value instanceof Value.Table || Document.isNull(value));
    }
}
