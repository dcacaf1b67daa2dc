package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The immutable grid of a mesh. Every per-axis list runs from the slowest axis of the stored array to the fastest,
 * whatever the file's {@code dataOrder}. With {@link #THETA_MODE} the array has one more axis in front, for the modes.
 */
public final class Grid {
    /** The geometry of a Cartesian grid. */
    public static final String CARTESIAN = "cartesian";

    /** The geometry of azimuthal modes on an r-z grid. */
    public static final String THETA_MODE = "thetaMode";

    private final String geometry;
    private final String parameters;
    private final List<String> axisLabels;
    private final double[] spacing;
    private final double[] offset;
    private final double[] unitSI;

    private Grid(
            String geometry,
            String parameters,
            List<String> axisLabels,
            double[] spacing,
            double[] offset,
            double[] unitSI) {
        this.geometry = geometry;
        this.parameters = parameters;
        this.axisLabels = axisLabels;
        this.spacing = spacing;
        this.offset = offset;
        this.unitSI = unitSI;
    }

    /** Returns a Cartesian grid with a spacing of 1 m that starts at the origin. */
    public static Grid cartesian(String... axisLabels) {
        return of(CARTESIAN, axisLabels);
    }

    /**
     * Returns a grid of {@code modes} azimuthal modes, mode 0 included, with the axes r and z. Its arrays have the shape
     * (2 modes - 1, r, z): mode 0, then the real and the imaginary part of each further mode.
     */
    public static Grid thetaMode(int modes) {
        if (modes < 1) {
            throw new MisuseException("a thetaMode grid needs at least one mode, not " + modes);
        }
        return of(THETA_MODE, "r", "z").withParameters("m=" + modes + ";imag=+");
    }

    /** Returns a grid of any geometry, such as {@code other}, with a spacing of 1 m that starts at the origin. */
    public static Grid of(String geometry, String... axisLabels) {
        List<String> labels = List.of(axisLabels);
        if (labels.contains("") || new HashSet<>(labels).size() != labels.size()) {
            throw new MisuseException("axis labels must be distinct and not empty, but are " + labels);
        }
        double[] ones = new double[labels.size()];
        Arrays.fill(ones, 1);
        return new Grid(geometry, "", labels, ones, new double[ones.length], ones);
    }

    /** Returns this grid with the size of a cell along each axis, in grid units. */
    public Grid withSpacing(double... values) {
        return new Grid(geometry, parameters, axisLabels, perAxis("spacings", values), offset, unitSI);
    }

    /** Returns this grid with the start of the first cell along each axis, in grid units. */
    public Grid withOffset(double... values) {
        return new Grid(geometry, parameters, axisLabels, spacing, perAxis("offsets", values), unitSI);
    }

    /** Returns this grid with the factor from grid units to SI: one for all axes, or one for each. */
    public Grid withUnitSI(double... values) {
        double[] units = values;
        if (values.length == 1) {
            units = new double[rank()];
            Arrays.fill(units, values[0]);
        }
        return new Grid(geometry, parameters, axisLabels, spacing, offset, perAxis("units", units));
    }

    /** Returns this grid with other {@code geometryParameters}. */
    public Grid withParameters(String value) {
        return new Grid(geometry, value, axisLabels, spacing, offset, unitSI);
    }

    /** Returns the geometry's name. */
    public String geometry() {
        return geometry;
    }

    /** Returns the {@code geometryParameters}; empty if there are none. */
    public String parameters() {
        return parameters;
    }

    /** Returns the number of axes, without that of the modes. */
    public int rank() {
        return axisLabels.size();
    }

    /** Returns the names of the axes. */
    public List<String> axisLabels() {
        return axisLabels;
    }

    /** Returns the size of a cell along each axis, in grid units. */
    public double[] spacing() {
        return spacing.clone();
    }

    /** Returns the start of the first cell along each axis, in grid units. */
    public double[] offset() {
        return offset.clone();
    }

    /** Returns the factor from grid units to SI for each axis. */
    public double[] unitSI() {
        return unitSI.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid grid && toString().equals(grid.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return geometry + (parameters.isEmpty() ? "" : "(" + parameters + ")") + " " + axisLabels + " spacing "
                + Arrays.toString(spacing) + " offset " + Arrays.toString(offset) + " unitSI "
                + Arrays.toString(unitSI);
    }

    private double[] perAxis(String what, double[] values) {
        if (values.length != rank()) {
            throw new MisuseException(
                    "the axes " + axisLabels + " need " + rank() + " " + what + ", not " + values.length);
        }
        return values.clone();
    }
}
