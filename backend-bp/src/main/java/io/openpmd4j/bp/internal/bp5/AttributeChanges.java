package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Remembers the attributes in a file, so that a step holds only those that differ and names those that it lacks. */
public final class AttributeChanges {
    private final Map<String, Map<String, Stored>> byOwner = new HashMap<>();

    private static final class Stored {
        final String name;

        @Nullable
        Attribute value;

        long checksum;

        Stored(String name) {
            this.name = name;
        }
    }

    /** Notes an attribute that is in the file with an unknown value. */
    public void assume(String name) {
        if (FlatNames.subjectStart(name) == 0) {
            byOwner.computeIfAbsent(FlatNames.ownerOf(name), owner -> new HashMap<>())
                    .put(NodePaths.name(name), new Stored(name));
        }
    }

    /** Adds to a step what makes {@code attributes} those of a node, and returns their share of the checksum. */
    public long update(String owner, Map<String, Attribute> attributes, StepContent step) {
        Map<String, Stored> stored = byOwner.get(owner);
        if (stored == null) {
            stored = new HashMap<>();
            byOwner.put(owner, stored);
        }
        long checksum = 0;
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            Stored old = stored.get(attribute.getKey());
            if (old == null) {
                old = new Stored(owner + "/" + attribute.getKey());
                stored.put(attribute.getKey(), old);
            }
            if (!attribute.getValue().equals(old.value)) {
                old.value = attribute.getValue();
                old.checksum = checksum(old.name, attribute.getValue());
                step.define(old.name, attribute.getValue());
            }
            checksum += old.checksum;
        }
        if (stored.size() > attributes.size()) {
            for (Iterator<Map.Entry<String, Stored>> all = stored.entrySet().iterator(); all.hasNext(); ) {
                Map.Entry<String, Stored> old = all.next();
                if (!attributes.containsKey(old.getKey())) {
                    step.attributes().put(old.getValue().name, Optional.empty());
                    all.remove();
                }
            }
        }
        return checksum;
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
