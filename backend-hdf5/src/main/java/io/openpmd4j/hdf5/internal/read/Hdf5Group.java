package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.link.FileView;
import io.openpmd4j.hdf5.internal.link.LinkResolver;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Links;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A group. It keeps none of its children. */
final class Hdf5Group implements StoredGroup {
    private final ObjectRef location;
    private final ObjectHeader header;
    private final Object linkTarget;
    private volatile @Nullable Links links;

    Hdf5Group(ObjectRef location, ObjectHeader header) {
        this.location = location;
        this.header = header;
        linkTarget = location.linkTarget(header);
    }

    FileView view() {
        return location.view();
    }

    ObjectHeader header() {
        return header;
    }

    @Override
    public Map<String, Attribute> attributes() {
        return AttributeReader.read(location, header);
    }

    @Override
    public Object linkTarget() {
        return linkTarget;
    }

    @Override
    public long identity(long container) {
        Message identity = header.find(Message.NIL);
        return identity != null
                ? location.file().cursor(identity.bytes(), "identity").seek(8).unsigned(8)
                : Identities.mix(
                        view().isLinked() ? Identities.mix(container, view().key()) : container, header.address());
    }

    @Override
    public List<String> childNames() {
        List<Link> all = links().list();
        Set<String> names = new LinkedHashSet<>(2 * all.size());
        for (Link link : all) {
            String name = link.name();
            if (name.isEmpty() || name.equals(".") || name.indexOf('/') >= 0) {
                location.report(Problem.Severity.ERROR, "the child '" + name + "' is left out: its name is invalid");
            } else if (!names.add(name)) {
                location.report(Problem.Severity.ERROR, "a second child named '" + name + "' is left out");
            }
        }
        return new ArrayList<>(names);
    }

    @Override
    public @Nullable StoredNode child(String name) {
        Link link = links().find(name);
        if (link == null) {
            return null;
        }
        LinkResolver resolver = new LinkResolver(location, header);
        resolver.follow(link, name);
        ObjectHeader child = resolver.header();
        if (child.isGroup()) {
            return new Hdf5Group(resolver.location(), child);
        }
        if (child.find(Message.LAYOUT) != null) {
            return new Hdf5Dataset(resolver.location(), child);
        }
        if (child.find(Message.DATATYPE) != null && child.find(Message.DATASPACE) == null) {
            throw new UnsupportedFeatureException(
                    "it is a named HDF5 datatype, and only groups and datasets can be opened");
        }
        throw new DamagedDataException(
                "the HDF5 object at address " + child.address() + " is neither a group nor a dataset");
    }

    @Override
    public @Nullable String whyFixed(String child) {
        Link link = links().find(child);
        if (link == null) {
            return null;
        }
        if (link.type() != Link.HARD) {
            return "'" + child + "' is a link to another place; edit its target, or remove the link";
        }
        try {
            long names = location.file().header(link.address()).referenceCount();
            // A changed copy would be seen under one of the names only.
            return names > 1
                    ? "'" + child + "' has " + names
                            + " hard links; remove it and create it again, or convert the series first"
                    : null;
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            return e.reason();
        }
    }

    private Links links() {
        Links known = links;
        if (known == null) {
            known = Links.of(location.file(), header);
            links = known;
        }
        return known;
    }
}
