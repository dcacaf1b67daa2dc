package io.openpmd4j.json.internal.syntax;

/** The keys that have a meaning in the layout. Every other key of a group names a child. */
public final class Keys {
    public static final String ATTRIBUTES = "attributes";
    public static final String DATATYPE = "datatype";
    public static final String DATA = "data";
    public static final String EXTENT = "extent";
    public static final String VALUE = "value";
    public static final String BYTE_WIDTHS = "platform_byte_widths";
    public static final String INTERNAL = "__openPMD_internal";

    /** Ours, in a dataset; openPMD-api passes over it. */
    public static final String EXACT_VALUES = "exact_values";

    /** Ours, in a dataset with a checksum. */
    public static final String CHECKSUM = "crc32c";
    /** Ours, in an attribute; openPMD-api passes over it. */
    public static final String EXACT_DATATYPE = "exact_datatype";

    private Keys() {}
}
