package io.openpmd4j.internal.schema;

import java.util.List;

/** The records in the group {@link RecordFinder#PATCHES} of a species. Each has one entry for each patch. */
public final class PatchLayout {
    public static final String COUNT = "numParticles";
    public static final String START = "numParticlesOffset";
    public static final String OFFSET = "offset";
    public static final String EXTENT = "extent";

    /** The scalar records, which say what particles a patch has. */
    public static final List<String> RANGE = List.of(COUNT, START);

    /** The records with a component for each axis, which say where a patch lies. */
    public static final List<String> BOUNDS = List.of(OFFSET, EXTENT);

    private PatchLayout() {}

    /** Returns whether a path lies below the patches of some species. */
    public static boolean contains(String path) {
        return path.contains("/" + RecordFinder.PATCHES + "/");
    }
}
