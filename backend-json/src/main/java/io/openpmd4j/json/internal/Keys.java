package io.openpmd4j.json.internal;

/** The keys that have a meaning in the layout. Every other key of a group names a child. */
final class Keys {
    static final String ATTRIBUTES = "attributes";
    static final String DATATYPE = "datatype";
    static final String DATA = "data";
    static final String EXTENT = "extent";
    static final String VALUE = "value";
    static final String BYTE_WIDTHS = "platform_byte_widths";
    static final String INTERNAL = "__openPMD_internal";

    /** Ours, in a dataset; openPMD-api passes over it. */
    static final String EXACT_VALUES = "exact_values";

    /** Ours, in an attribute; openPMD-api passes over it. */
    static final String EXACT_DATATYPE = "exact_datatype";

    private Keys() {}
}
