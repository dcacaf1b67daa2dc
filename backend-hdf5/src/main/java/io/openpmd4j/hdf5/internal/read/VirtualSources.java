package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.link.FileView;
import io.openpmd4j.hdf5.internal.link.LinkResolver;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.selection.Hyperslab;
import io.openpmd4j.hdf5.internal.selection.Mapping;
import io.openpmd4j.hdf5.internal.selection.MappingParser;
import io.openpmd4j.hdf5.internal.selection.Selection;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.memory.LruCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sources of a virtual dataset, and the shape that they give it. A source is opened when a load needs it; only those of
 * unlimited mappings are opened at once, since the shape depends on them.
 */
final class VirtualSources {
    /** How many virtual datasets may lie between a load and stored values. */
    static final int MAX_DEPTH = 8;

    private static final int SOURCE_BYTES = 1024;

    private final ObjectRef location;
    private final int depth;
    private final List<Part> parts = new ArrayList<>();
    private final Box shape;
    private final BoxIndex index;
    private long footprint;

    /** One part of the place of a limited mapping. */
    record Part(Mapping mapping, Selection place, int number) {
        Hyperslab hyperslab() {
            return place.parts().get(number);
        }
    }

    private VirtualSources(ObjectRef location, Box stored, List<Mapping> mappings, int depth) {
        this.location = location;
        this.depth = depth;
        long[] extent = stored.extent();
        boolean[] unlimited = new boolean[extent.length];
        Map<Mapping, Long> supplied = new LinkedHashMap<>();
        for (Mapping mapping : mappings) {
            int axis = mapping.unlimitedAxis();
            if (axis < 0) {
                add(mapping.block(0));
            } else {
                unlimited[axis] = true;
                extent[axis] = 0;
                supplied.put(mapping, mapping.hasSourceForEachBlock() ? addBlocks(mapping) : addGrowing(mapping));
            }
        }
        List<Box> bounds = parts.stream().map(part -> part.hyperslab().bounds()).toList();
        for (Box box : bounds) {
            Arrays.setAll(extent, axis -> unlimited[axis] ? Math.max(extent[axis], box.end(axis)) : extent[axis]);
        }
        shape = Dataspace.box(extent);
        if (!bounds.stream().allMatch(shape::contains)) {
            throw new DamagedDataException(
                    "damaged HDF5 virtual dataset: the place of a source lies outside its shape");
        }
        supplied.forEach((mapping, size) -> {
            if (size < mapping.reachIn(shape)) {
                location.report(
                        Problem.Severity.ERROR,
                        "its source " + mapping + " ends before the others, and the rest reads as the fill value");
            }
        });
        index = new BoxIndex(bounds);
    }

    /** @param depth the number of virtual datasets that have led to this one */
    static VirtualSources of(ObjectRef location, ObjectHeader header, Box stored, Cursor pointer, int depth) {
        requireDepth(depth);
        LruCache<Object, Object> cache = location.view().others().mappings();
        Object key = List.of(location.view(), header.address());
        if (cache.get(key) instanceof VirtualSources known) {
            return known;
        }
        var sources =
                new VirtualSources(location, stored, MappingParser.parse(location.file(), pointer, stored), depth);
        cache.put(key, sources, sources.footprint);
        return sources;
    }

    static void requireDepth(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new DamagedDataException(
                    "virtual datasets are each other's sources in a cycle, or in a chain of over " + MAX_DEPTH);
        }
    }

    Box shape() {
        return shape;
    }

    List<Part> parts() {
        return parts;
    }

    /** Returns the parts that may have elements in a box. Where they overlap, the later one holds. */
    List<Part> meeting(Box box) {
        return index.meeting(box).stream().map(parts::get).toList();
    }

    /** Returns the source of a limited mapping, which must exist. */
    Hdf5Dataset open(Mapping mapping) {
        Hdf5Dataset source = find(mapping);
        if (source == null) {
            throw new DamagedDataException("its source " + mapping + " is missing: there is no such "
                    + (fileOf(mapping) == null ? "file" : "dataset"));
        }
        return source;
    }

    /** Says in which source an error lies. Only the outermost dataset does, or a cycle would repeat itself in the message. */
    static OpenPmdException inSource(OpenPmdException error, Mapping mapping, int depth) {
        return depth > 0 ? error : error.at("its source " + mapping);
    }

    private @Nullable Hdf5Dataset find(Mapping mapping) {
        LruCache<Object, Object> cache = location.view().others().sources();
        Object key = List.of(location.view(), mapping.file(), mapping.dataset());
        if (cache.get(key) instanceof Hdf5Dataset known) {
            return known;
        }
        FileView file = fileOf(mapping);
        LinkResolver resolver = file == null ? null : new LinkResolver(file);
        if (resolver == null
                || !resolver.walk(mapping.dataset())
                || resolver.header().find(Message.LAYOUT) == null) {
            return null;
        }
        var source = new Hdf5Dataset(resolver.location(), resolver.header());
        long bytes = resolver.header().messages().stream()
                .mapToLong(message -> message.bytes().length)
                .sum();
        cache.put(key, source, SOURCE_BYTES + bytes);
        return source;
    }

    private @Nullable FileView fileOf(Mapping mapping) {
        FileView own = location.view();
        return mapping.file().equals(Mapping.SAME_FILE) ? own : own.others().find(own, mapping.file());
    }

    /** Returns how many indices of the unlimited axis the source fills. */
    private long addGrowing(Mapping unlimited) {
        Mapping named = unlimited.block(0);
        Hdf5Dataset source = open(named);
        try {
            return add(named.clippedTo(source.shape(depth + 1))).sizeOn(unlimited.unlimitedAxis());
        } catch (OpenPmdException e) {
            throw inSource(e, named, depth);
        }
    }

    /** Like libhdf5, takes the numbered sources up to the first that is missing. */
    private long addBlocks(Mapping unlimited) {
        open(unlimited.block(0));
        long size = 0;
        long number = 0;
        for (Mapping block = unlimited.block(0); find(block) != null; block = unlimited.block(++number)) {
            size += add(block).sizeOn(unlimited.unlimitedAxis());
        }
        if (find(unlimited.block(number + 1)) != null) {
            location.report(
                    Problem.Severity.ERROR,
                    "its source " + unlimited.block(number) + " is missing, so those after it are left out");
        }
        return size;
    }

    private Mapping add(Mapping limited) {
        Selection place = limited.place();
        footprint += MappingParser.footprint(
                limited.parts() + 1L,
                place.parts().isEmpty() ? 0 : place.parts().get(0).bounds().rank());
        Hdf5File.requireRoom(footprint, "virtual dataset's list of sources");
        for (int number = 0; number < place.parts().size(); number++) {
            parts.add(new Part(limited, place, number));
        }
        return limited;
    }
}
