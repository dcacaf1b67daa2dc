package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Remembers the attributes in a file, so that a step holds only those that differ and names those that it lacks. */
public final class AttributeChanges {
    private final Map<String, Stored> byOwner = new HashMap<>();

    /** By owner, the attributes that are in the file with an unknown value. */
    private final Map<String, Set<String>> assumed = new HashMap<>();

    private static final class Stored {
        Map<String, Attribute> attributes = Map.of();
        long checksum;
    }

    /** Notes an attribute that is in the file with an unknown value. */
    public void assume(String name) {
        if (FlatNames.subjectStart(name) == 0) {
            assumed.computeIfAbsent(FlatNames.ownerOf(name), owner -> new HashSet<>())
                    .add(NodePaths.name(name));
        }
    }

    /**
     * Reports what makes {@code attributes} those of a node, and returns their share of the checksum.
     *
     * @param attributes are kept, and must not change
     * @param changes takes each flat name with its new value, or with null if it is gone
     */
    public long update(
            String owner, Map<String, Attribute> attributes, BiConsumer<String, @Nullable Attribute> changes) {
        Stored stored = byOwner.get(owner);
        if (stored == null) {
            stored = new Stored();
            byOwner.put(owner, stored);
        }
        int kept = 0;
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            Attribute old = stored.attributes.get(attribute.getKey());
            kept += old == null ? 0 : 1;
            if (!attribute.getValue().equals(old)) {
                String name = owner + "/" + attribute.getKey();
                stored.checksum += checksum(name, attribute.getValue()) - (old == null ? 0 : checksum(name, old));
                changes.accept(name, attribute.getValue());
            }
        }
        if (kept < stored.attributes.size()) {
            for (Map.Entry<String, Attribute> old : stored.attributes.entrySet()) {
                if (!attributes.containsKey(old.getKey())) {
                    stored.checksum -= checksum(owner + "/" + old.getKey(), old.getValue());
                    changes.accept(owner + "/" + old.getKey(), null);
                }
            }
        }
        Set<String> unknown = assumed.isEmpty() ? null : assumed.remove(owner);
        if (unknown != null) {
            unknown.removeAll(attributes.keySet());
            unknown.forEach(name -> changes.accept(owner + "/" + name, null));
        }
        stored.attributes = attributes;
        return stored.checksum;
    }

    /** Sums up attributes under their flat names. A reader that has lost a step learns from it whether that matters. */
    public static long checksum(Map<String, Attribute> attributes) {
        long sum = 0;
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            sum += FlatNames.subjectStart(attribute.getKey()) == 0
                    ? checksum(attribute.getKey(), attribute.getValue())
                    : 0;
        }
        return sum;
    }

    private static long checksum(String name, Attribute value) {
        ByteSink bytes = new ByteSink(128);
        bytes.terminated(name);
        for (long extent : value.shape()) {
            bytes.u64(extent);
        }
        if (value.type() == DataType.STRING) {
            for (byte[] text : value.textBytes()) {
                bytes.bytes(text).skip(1);
            }
        } else {
            bytes.bytes(value.bytes());
        }
        CRC32 crc = new CRC32();
        crc.update(bytes.view());
        return crc.getValue();
    }
}
