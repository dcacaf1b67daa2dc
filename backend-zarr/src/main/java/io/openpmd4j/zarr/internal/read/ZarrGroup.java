package io.openpmd4j.zarr.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.array.ZarrLimits;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Links;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.StandIn;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored group: a directory with a document, whose children are the directories in it that have one too. */
final class ZarrGroup implements StoredGroup {
    private final StoreView view;
    private final ReadableStorage storage;
    private final String path;
    private final int depth;
    private final NodeDocument document;
    private final Path directory;
    private final @Nullable IterationStamp stamp;

    ZarrGroup(StoreView view, String path, int depth, NodeDocument document, @Nullable IterationStamp stamp) {
        this.stamp = stamp;
        this.view = view;
        this.storage = view.context.storage();
        this.path = path;
        this.depth = depth;
        this.document = document;
        this.directory = Staging.parentOf(document.file());
    }

    @Override
    public Map<String, Attribute> attributes() {
        return view.attributes(path, document);
    }

    @Override
    public long identity(long container) {
        return stamp != null ? stamp.fingerprint() : container;
    }

    @Override
    public List<String> childNames() {
        return IterationStamp.checked(stamp, this::listChildren);
    }

    @Override
    public @Nullable StoredNode child(String name) {
        return IterationStamp.checked(stamp, () -> readChild(name));
    }

    private List<String> listChildren() {
        List<String> names = new ArrayList<>();
        List<String> listed = storage.list(directory);
        if (path.equals(NodePaths.DATA) && listed.stream().anyMatch(StandIn::is)) {
            listed = StandIn.withoutEarly(listed);
        }
        if (storage.isRemote()) {
            ByteRange.inWindows(listed, this::documentOf, storage::prefetch, some -> addNodes(some, names));
        } else {
            addNodes(listed, names);
        }
        return names;
    }

    private void addNodes(List<String> listed, List<String> names) {
        for (String name : listed) {
            if (isOwnIteration(name) || (!isNoChild(name) && isNode(name))) {
                names.add(name);
            }
        }
    }

    private @Nullable ByteRange documentOf(String name) {
        return isOwnIteration(name) || isNoChild(name) || !ZarrLimits.staysInside(name)
                ? null
                : ByteRange.headOf(directory
                        .resolve(name)
                        .resolve(document.zarrFormat() == 3 ? NodeDocument.V3 : NodeDocument.V2_ARRAY));
    }

    private @Nullable StoredNode readChild(String name) {
        if (!ZarrLimits.staysInside(name) || isNoChild(name)) {
            return null;
        }
        Path place = Links.refuse(storage, directory.resolve(name));
        boolean isIteration =
                path.equals(NodePaths.DATA) && NodePaths.parseIndex(name).isPresent();
        IterationStamp childStamp = isIteration ? IterationStamp.of(storage, place, document.zarrFormat()) : stamp;
        NodeDocument child = NodeDocument.read(storage, place, document.zarrFormat());
        if (child == null) {
            if (isOwnIteration(name) && storage.kind(place) != Kind.ABSENT) {
                throw new DamagedDataException("the iteration lacks its " + NodeDocument.V3);
            }
            if (storage.kind(document.file()) == Kind.ABSENT) {
                throw new StorageException("it was removed").at(directory.toString());
            }
            return null;
        }
        if (depth >= ZarrLimits.MAX_DEPTH) {
            throw new UnsupportedFeatureException(
                    "groups are nested over the limit of " + ZarrLimits.MAX_DEPTH + " levels");
        }
        String childPath = NodePaths.join(path, name);
        return child.isArray()
                ? new ZarrArray(view, childPath, child, childStamp)
                : new ZarrGroup(view, childPath, depth + 1, child, childStamp);
    }

    private boolean isNoChild(String name) {
        return NodeDocument.FILE_NAMES.contains(name)
                || TypeTable.coordinatesIn(document.attributes()).contains(name);
    }

    /** Such a name needs no look inside, so that listing thousands of iterations is one system call. */
    private boolean isOwnIteration(String name) {
        return view.ownLayout
                && path.equals(NodePaths.DATA)
                && NodePaths.parseIndex(name).isPresent();
    }

    private boolean isNode(String name) {
        if (!ZarrLimits.staysInside(name)) {
            view.report(path, Json.quote(name) + " is left out: its name cannot be read in this locale");
            return false;
        }
        Path place = directory.resolve(name);
        if (NodeDocument.locate(storage, place, document.zarrFormat()) != null) {
            return true;
        }
        boolean hidden = name.startsWith(".") || name.startsWith("__");
        if (!hidden && storage.kind(place) != Kind.FILE) {
            view.report(
                    NodePaths.join(path, name),
                    "left out: it has no Zarr " + document.zarrFormat() + " metadata that can be read");
        }
        return false;
    }
}
