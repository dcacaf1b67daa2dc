package io.openpmd4j.hdf5.internal.link;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.NameText;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;

/** Finds one object, through hard, soft and external links. */
public final class LinkResolver {
    /** The soft and external links on the way to one object; libhdf5 has the same limit. */
    private static final int MAX_LINKS = 16;

    private ObjectRef location;
    private ObjectHeader header;
    private int followed;

    /** Starts at a group. */
    public LinkResolver(ObjectRef location, ObjectHeader header) {
        this.location = location;
        this.header = header;
    }

    /** Starts at the root of a file. */
    public LinkResolver(FileView view) {
        this(new ObjectRef(view, ""), view.root());
    }

    public ObjectRef location() {
        return location;
    }

    public ObjectHeader header() {
        return header;
    }

    /** Moves along a link of the present group, which has this name. */
    public void follow(Link link, String name) {
        ObjectRef named = location.child(name);
        switch (link.type()) {
            case Link.HARD -> header = location.file().header(link.address());
            case Link.SOFT -> followSoft(NameText.decode(link.value()));
            case Link.EXTERNAL -> followExternal(location.file().cursor(link.value(), "external link"));
            default ->
                throw new UnsupportedFeatureException("HDF5 links of type " + link.type() + " are not supported");
        }
        if (location.view() == named.view()) {
            location = named;
        }
    }

    /** Moves along a path, and returns whether all of it exists. */
    public boolean walk(String path) {
        if (path.startsWith("/")) {
            moveToRoot(location.view());
        }
        for (String name : path.split("/", -1)) {
            if (!name.isEmpty() && !name.equals(".")) {
                Link link = header.isGroup() ? location.file().link(header, name) : null;
                if (link == null) {
                    return false;
                }
                follow(link, name);
            }
        }
        return true;
    }

    private void followSoft(String path) {
        count("soft link to " + path);
        if (!walk(path)) {
            throw new DamagedDataException("it is a soft link to " + path + ", which does not exist");
        }
    }

    /** The value is {@code versionAndFlags:u8 file path}, both ending in a NUL. */
    private void followExternal(Cursor value) {
        value.version(0, 0);
        String file = NameText.decode(value.terminated());
        String path = NameText.decode(value.terminated());
        count("external link to " + path + " in " + file);
        FileView target = location.view().others().find(location.view(), file);
        if (target == null) {
            throw new DamagedDataException("it is an external link to the file " + file + ", which does not exist");
        }
        moveToRoot(target);
        if (!walk(path)) {
            throw new DamagedDataException(
                    "it is an external link to " + path + " in " + file + ", which has no such object");
        }
    }

    private void moveToRoot(FileView view) {
        location = new ObjectRef(view, "");
        header = view.root();
    }

    private void count(String link) {
        if (++followed > MAX_LINKS) {
            throw new DamagedDataException("the " + link + " is part of a cycle, or of a chain of over " + MAX_LINKS);
        }
    }
}
