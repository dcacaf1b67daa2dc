package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Links;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.NameText;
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

/** A group. It keeps none of its children, and follows hard and soft links but never leaves the file. */
final class Hdf5Group implements StoredGroup {
    /** The soft links on the way to one object; libhdf5 has the same limit. */
    private static final int MAX_SOFT_LINKS = 16;

    private final ObjectRef location;
    private final ObjectHeader header;
    private volatile @Nullable Links links;

    Hdf5Group(ObjectRef location, ObjectHeader header) {
        this.location = location;
        this.header = header;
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
        return location.linkTarget(header);
    }

    @Override
    public long identity(long container) {
        Message identity = header.find(Message.NIL);
        return identity != null
                ? location.file().cursor(identity.bytes(), "identity").seek(8).unsigned(8)
                : Identities.mix(container, header.address());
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
        ObjectHeader child = new Resolver(location.file()).follow(link, header);
        if (child.isGroup()) {
            return new Hdf5Group(location.child(name), child);
        }
        if (child.find(Message.LAYOUT) != null) {
            return new Hdf5Dataset(location.child(name), child);
        }
        if (child.find(Message.DATATYPE) != null && child.find(Message.DATASPACE) == null) {
            throw new UnsupportedFeatureException(
                    "it is a named HDF5 datatype, and only groups and datasets can be opened");
        }
        throw new DamagedDataException(
                "the HDF5 object at address " + child.address() + " is neither a group nor a dataset");
    }

    private Links links() {
        Links known = links;
        if (known == null) {
            known = Links.of(location.file(), header);
            links = known;
        }
        return known;
    }

    /** Finds the object of one link. */
    private static final class Resolver {
        private final Hdf5File file;
        private int softLinks;

        Resolver(Hdf5File file) {
            this.file = file;
        }

        ObjectHeader follow(Link link, ObjectHeader group) {
            return switch (link.type()) {
                case Link.HARD -> file.header(link.address());
                case Link.SOFT -> walk(link.value(), group);
                case Link.EXTERNAL ->
                    throw new UnsupportedFeatureException("it is an external link, to " + externalFile(link)
                            + ", and links to other files are not followed");
                default ->
                    throw new UnsupportedFeatureException("HDF5 links of type " + link.type() + " are not supported");
            };
        }

        private ObjectHeader walk(byte[] target, ObjectHeader group) {
            String path = NameText.decode(target);
            if (++softLinks > MAX_SOFT_LINKS) {
                throw new DamagedDataException(
                        "the soft link to " + path + " is part of a cycle, or of a chain of over " + MAX_SOFT_LINKS);
            }
            ObjectHeader reached =
                    path.startsWith("/") ? file.header(file.superblock().rootAddress()) : group;
            for (String name : path.split("/", -1)) {
                if (!name.isEmpty() && !name.equals(".")) {
                    Link link = reached.isGroup() ? file.link(reached, name) : null;
                    if (link == null) {
                        throw new DamagedDataException("it is a soft link to " + path + ", which does not exist");
                    }
                    reached = follow(link, reached);
                }
            }
            return reached;
        }

        /** The value is {@code flags:u8 file path}, both ending in a NUL. */
        private String externalFile(Link link) {
            return NameText.decode(
                    file.cursor(link.value(), "external link").seek(1).terminated());
        }
    }
}
