package io.openpmd4j.analysis;

/**
 * The ellipse of a beam in the plane of a position and its slope, such as x and px/pz. A beam with no emittance has no
 * ellipse, and NaN for the other three.
 *
 * @param emittance the geometric rms emittance, in metres
 * @param alpha minus the covariance of position and slope over the emittance
 * @param beta the variance of the position over the emittance, in metres
 * @param gamma the variance of the slope over the emittance, per metre
 */
public record Twiss(double emittance, double alpha, double beta, double gamma) {}
