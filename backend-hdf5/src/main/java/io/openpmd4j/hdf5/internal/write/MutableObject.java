package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A group or a dataset outside the iterations, which may change after it is published: the root, {@code /data} and
 * custom objects. Each change gives it, and so its ancestors, a new header. It joins what the root's draft says with
 * what an existing file has at the same path.
 */
final class MutableObject {

    /** What all objects of a file share. */
    record Shared(
            Header header,
            NodeSizes sizes,
            Datasets datasets,
            @Nullable ExistingFile existing) {}

    private final Shared shared;
    private final @Nullable MutableObject parent;
    private final Map<String, MutableObject> children = new LinkedHashMap<>();
    private final Map<String, Attribute> adopted = new HashMap<>();
    private final MutableAttributes attributes = new MutableAttributes();
    private List<Message> carried = List.of();
    private @Nullable GroupLinks links;
    private @Nullable DraftNode dataset;
    private @Nullable DatasetSpec declared;

    /** Undefined from a change to the next write. */
    private long address;

    /** Loads the object at an address; if that is undefined, starts an empty group. */
    MutableObject(Shared shared, @Nullable MutableObject parent, long address) {
        this.shared = shared;
        this.parent = parent;
        this.address = address;
        if (address == FileSpace.UNDEFINED) {
            links = new GroupLinks(shared.header().space(), shared.sizes());
            return;
        }
        ExistingFile.StoredObject stored =
                requireNonNull(shared.existing()).load(address, shared.header().space());
        links = stored.links();
        carried = stored.others();
        for (byte[] message : stored.attributes()) {
            attributes.put(message);
        }
    }

    boolean isGroup() {
        return links != null;
    }

    boolean isChanged() {
        return address == FileSpace.UNDEFINED;
    }

    /** Returns a child, or null if there is none. */
    @Nullable
    MutableObject find(String name) {
        MutableObject child = children.get(name);
        Link link = child == null ? links().get(name.getBytes(UTF_8)) : null;
        if (link != null) {
            if (link.type() != Link.HARD || link.address() == FileSpace.UNDEFINED) {
                throw new UnsupportedFeatureException(
                        "'" + name + "' is a link to another place, and cannot be changed; convert the series first");
            }
            child = new MutableObject(shared, this, link.address());
            children.put(name, child);
        }
        return child;
    }

    /** Returns a child, which is a new group if there was none. */
    MutableObject obtain(String name) {
        MutableObject child = find(name);
        if (child == null) {
            child = new MutableObject(shared, this, FileSpace.UNDEFINED);
            children.put(name, child);
            markChanged();
        }
        return child;
    }

    /** Returns the links, for the caller to change. */
    GroupLinks changeLinks() {
        markChanged();
        return links();
    }

    /** Takes over what is new in a draft's tree. */
    void update(DraftNode node) {
        for (Map.Entry<String, Attribute> attribute : node.attributes().entrySet()) {
            if (!attribute.getValue().equals(adopted.put(attribute.getKey(), attribute.getValue()))) {
                attributes.put(Attributes.encode(
                        attribute.getKey(),
                        attribute.getValue(),
                        shared.header().space()));
                markChanged();
            }
        }
        if (node.isDataset()
                && (!node.spec().equals(declared) || shared.datasets().wasWritten(node))) {
            dataset = node;
            declared = node.spec();
            links = null;
            carried = List.of();
            markChanged();
        }
        for (Map.Entry<String, DraftNode> child : node.children().entrySet()) {
            obtain(child.getKey()).update(child.getValue());
        }
    }

    /** Makes a change below this object, which is the root. */
    void apply(RootChange change) {
        String name = change.attribute();
        MutableObject object = this;
        String path = name == null ? NodePaths.parent(change.path()) : change.path();
        for (String step : path.isEmpty() ? new String[0] : path.split("/", -1)) {
            object = object.obtain(step);
        }
        object.markChanged();
        if (name == null) {
            String child = NodePaths.name(change.path());
            object.children.remove(child);
            object.links().removeIf(link -> link.name().equals(child));
            return;
        }
        object.adopted.remove(name);
        object.attributes.remove(name);
        Attribute value = change.value();
        if (value != null) {
            object.adopted.put(name, value);
            object.attributes.put(Attributes.encode(name, value, shared.header().space()));
        }
    }

    /** Stores what has changed, this object's header last of all, and returns the header's address. */
    long write() {
        if (!isChanged()) {
            return address;
        }
        for (Map.Entry<String, MutableObject> child : children.entrySet()) {
            if (child.getValue().isChanged()) {
                links().put(LinkMessages.hard(child.getKey(), child.getValue().write()));
            }
        }
        Header header = shared.header();
        header.start();
        if (links != null) {
            links.write(header, true);
        }
        for (Message message : carried) {
            header.message(message.type(), message.flags()).bytes(message.bytes());
            header.endMessage();
        }
        if (dataset != null) {
            shared.datasets().describe(dataset, true, header);
        }
        attributes.write(header);
        address = header.finish();
        return address;
    }

    /** Does {@link SymbolTableWriter#relink} for this object and those loaded below it. */
    int relink() {
        int corrected = links == null ? 0 : links.relink();
        for (MutableObject child : children.values()) {
            corrected += child.relink();
        }
        return corrected;
    }

    private GroupLinks links() {
        if (links == null) {
            throw new UnsupportedFeatureException("the file has a dataset where a group is needed");
        }
        return links;
    }

    private void markChanged() {
        for (MutableObject object = this; object != null; object = object.parent) {
            object.address = FileSpace.UNDEFINED;
        }
    }
}
