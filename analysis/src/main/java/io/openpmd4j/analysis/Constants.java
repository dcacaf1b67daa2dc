package io.openpmd4j.analysis;

/** The constants that lead from SI to the units of beam physics. Both are exact. */
public final class Constants {
    /** In metres per second. */
    public static final double SPEED_OF_LIGHT = 299_792_458;

    /** In coulombs; also the joules in one electronvolt. */
    public static final double ELEMENTARY_CHARGE = 1.602176634e-19;

    private Constants() {}
}
