package io.openpmd4j.analysis.internal;

/** Says what a species lacks. It is caught where the quantity that was asked for is known. */
public final class Lacking extends Exception {
    private static final long serialVersionUID = 1;

    /** The reason. */
    public final String what;

    public Lacking(String what) {
        super(what, null, false, false);
        this.what = what;
    }
}
