package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.read.VirtualSources.Part;
import io.openpmd4j.hdf5.internal.selection.Mapping;
import io.openpmd4j.hdf5.internal.selection.Selection;
import io.openpmd4j.hdf5.internal.selection.SelectionCopy;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.options.Compression;
import java.util.ArrayList;
import java.util.List;

/** The elements are those of other datasets. What no mapping covers has the fill value; a missing source is an error. */
record VirtualLayout(VirtualSources sources, FillValue fill) implements Layout {
    /** What a load may still ask of virtual sources. Mappings that overlap, level below level, multiply the work. */
    private static final class Allowance {
        private static final int PER_ELEMENT = 1024;
        private static final int LEAST_PER_READ = 256;

        private long left;

        Allowance(long elements) {
            left = PER_ELEMENT * (elements + PER_ELEMENT);
        }

        void spend(long elements) {
            left -= Math.max(LEAST_PER_READ, elements);
            if (left < 0) {
                throw new UnsupportedFeatureException(
                        "virtual datasets inside virtual datasets give each element too many times");
            }
        }
    }

    /** Returns the interface, so that the JVM need not load this class to verify a caller. */
    static Layout of(VirtualSources sources, FillValue fill) {
        return new VirtualLayout(sources, fill);
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        double count = 0;
        for (Part part : sources.parts()) {
            Box bounds = part.hyperslab().bounds();
            blocks.add(new Block(bounds));
            count += (double) bounds.count();
        }
        // Sources that take turns each reach across the whole, and a copy would read it once for each.
        return fill.isZero() && count <= (double) sources.shape().count()
                ? blocks
                : List.of(new Block(sources.shape()));
    }

    @Override
    public DatasetLayout describe() {
        return DatasetLayout.of(DatasetLayout.Kind.BLOCKS);
    }

    /** The first source stands for all. */
    @Override
    public Compression compression() {
        return sources.parts().isEmpty()
                ? Compression.NONE
                : sources.open(sources.parts().get(0).mapping()).compressionAsSource();
    }

    @Override
    public boolean hasChecksums(Box region) {
        List<Part> parts = sources.meeting(region);
        return !parts.isEmpty()
                && parts.stream()
                        .filter(part -> part.hyperslab().countIn(region) > 0)
                        .allMatch(part -> sources.open(part.mapping()).hasChecksumsAsSource());
    }

    @Override
    public void read(Slab target) {
        read(target, 0, new Allowance(target.box().count()));
    }

    private void read(Slab target, int depth, Allowance allowance) {
        Box box = target.box();
        List<Part> parts = sources.meeting(box);
        if (parts.size() != 1 || parts.get(0).hyperslab().countIn(box) < box.count()) {
            fill.fill(box, target);
        }
        for (int next = 0; next < parts.size(); ) {
            Mapping mapping = parts.get(next).mapping();
            List<Part> wanted = new ArrayList<>();
            for (; next < parts.size() && parts.get(next).mapping() == mapping; next++) {
                long count = parts.get(next).hyperslab().countIn(box);
                if (depth > 0) {
                    allowance.spend(count);
                }
                if (count > 0) {
                    wanted.add(parts.get(next));
                }
            }
            if (!wanted.isEmpty()) {
                read(wanted, target, depth, allowance);
            }
        }
    }

    /** Reads parts of one mapping. */
    private void read(List<Part> parts, Slab target, int depth, Allowance allowance) {
        Mapping mapping = parts.get(0).mapping();
        Selection place = parts.get(0).place();
        Hdf5Dataset source = sources.open(mapping);
        try {
            Selection selection = mapping.selectionIn(source.shape(depth + 1), place);
            Layout layout = source.storage(depth + 1);
            var copy = new SelectionCopy(selection, place, source.type(), box -> {
                if (layout instanceof VirtualLayout inner) {
                    inner.read(box, depth + 1, allowance);
                } else {
                    layout.read(box);
                }
            });
            parts.forEach(part -> copy.read(part.number(), target));
            source.requireIntact();
        } catch (OpenPmdException e) {
            throw VirtualSources.inSource(e, mapping, depth);
        }
    }
}
