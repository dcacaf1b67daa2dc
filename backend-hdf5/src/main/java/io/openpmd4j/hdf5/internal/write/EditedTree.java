package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.NameText;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DraftNode;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stores an edited iteration. Each object that changes gets a new header, and so do the groups above it. These link to the
 * untouched objects where they are, and keep every message that the edit does not concern.
 */
final class EditedTree {
    /** The messages that {@link Datasets#describe} makes anew, or that would contradict it. */
    private static final Set<Integer> OF_VALUES = Set.of(
            Message.DATASPACE,
            Message.DATATYPE,
            Message.OLD_FILL_VALUE,
            Message.FILL_VALUE,
            Message.EXTERNAL_FILES,
            Message.LAYOUT,
            Message.FILTERS);

    private final ExistingFile file;
    private final Header header;
    private final Datasets datasets;
    private final ToLongFunction<DraftNode> newTrees;

    /** @param newTrees stores a new node with all below it, and returns its address */
    EditedTree(ExistingFile file, Header header, Datasets datasets, ToLongFunction<DraftNode> newTrees) {
        this.file = file;
        this.header = header;
        this.datasets = datasets;
        this.newTrees = newTrees;
    }

    /** Stores the changed copy of the object that a link leads to, and returns the copy's address. */
    long write(DraftNode node, @Nullable Link link) {
        if (link == null || link.type() != Link.HARD) {
            throw ContainerWriter.overwritten("the edited iteration");
        }
        Changes changes = requireNonNull(node.changes());
        ExistingFile.StoredObject stored = file.load(link.address(), header.space());
        GroupLinks links = node.isDataset() ? null : writeChildren(node, changes, link.address());
        header.start();
        if (links != null) {
            links.write(header, false);
        }
        if (node.hasNewValues()) {
            datasets.describe(node, false, header);
        }
        for (Message message : stored.others()) {
            if (message.type() != Message.NIL && !(node.hasNewValues() && OF_VALUES.contains(message.type()))) {
                header.message(message.type(), message.flags()).bytes(message.bytes());
                header.endMessage();
            }
        }
        if (node.path().isEmpty()) {
            header.identity();
        }
        MutableAttributes attributes = new MutableAttributes();
        for (byte[] message : stored.attributes()) {
            if (!changes.attributes().contains(NameText.decode(Attributes.nameOf(message)))) {
                attributes.put(message);
            }
        }
        for (String name : changes.attributes()) {
            Attribute value = node.attributes().get(name);
            if (value != null) {
                attributes.put(Attributes.encode(name, value, header.space()));
            }
        }
        attributes.write(header);
        return header.finish();
    }

    /** The links are built anew, so that no node of a stored table needs its neighbours corrected. */
    private GroupLinks writeChildren(DraftNode group, Changes changes, long address) {
        GroupLinks links = new GroupLinks(header.space(), file.sizes());
        for (Link link : file.links(address)) {
            DraftNode child = group.children().get(link.name());
            if (!changes.removedChildren().contains(link.name())) {
                links.add(
                        child != null && child.isChanged()
                                ? LinkMessages.hard(link.nameBytes(), write(child, link))
                                : link);
            }
        }
        group.children().forEach((name, child) -> {
            if (child.changes() == null) {
                links.add(LinkMessages.hard(name, newTrees.applyAsLong(child)));
            }
        });
        return links;
    }
}
