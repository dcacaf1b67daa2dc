package io.openpmd4j.analysis;

import org.jspecify.annotations.Nullable;

/**
 * Weighted first and second moments of a pair of quantities (a, b), gathered batch by batch.
 *
 * <p>The sums are kept about the running mean, to which they are moved before each batch is added, so that no large
 * numbers cancel however far from zero the values lie.
 */
final class Moments {
    private long count;
    private long notFinite;
    private double minimum = Double.POSITIVE_INFINITY;
    private double maximum = Double.NEGATIVE_INFINITY;
    private double weight;
    private double centreA;
    private double centreB;
    private double sumA;
    private double sumB;
    private double sumAa;
    private double sumAb;
    private double sumBb;

    /** Adds the first {@code size} pairs, but for those with a value or a weight that is not finite. */
    void add(double[] a, double[] b, double @Nullable [] weights, int size) {
        recentre(a, b, weights, size);
        double w0 = 0;
        double a1 = 0;
        double b1 = 0;
        double aa = 0;
        double ab = 0;
        double bb = 0;
        for (int i = 0; i < size; i++) {
            double w = weights == null ? 1 : weights[i];
            if (finite(a[i], b[i], w)) {
                double da = a[i] - centreA;
                double db = b[i] - centreB;
                w0 += w;
                a1 += w * da;
                b1 += w * db;
                aa += w * da * da;
                ab += w * da * db;
                bb += w * db * db;
            }
        }
        weight += w0;
        sumA += a1;
        sumB += b1;
        sumAa += aa;
        sumAb += ab;
        sumBb += bb;
    }

    /** Counts a batch, and moves the sums to the mean that they will have with it. */
    private void recentre(double[] a, double[] b, double @Nullable [] weights, int size) {
        double total = weight;
        double pullA = sumA;
        double pullB = sumB;
        for (int i = 0; i < size; i++) {
            double w = weights == null ? 1 : weights[i];
            if (!finite(a[i], b[i], w)) {
                notFinite++;
                continue;
            }
            if (count++ == 0) {
                centreA = a[i];
                centreB = b[i];
            }
            minimum = a[i] < minimum ? a[i] : minimum;
            maximum = a[i] > maximum ? a[i] : maximum;
            total += w;
            pullA += w * (a[i] - centreA);
            pullB += w * (b[i] - centreB);
        }
        if (total != 0) {
            moveTo(centreA + pullA / total, centreB + pullB / total);
        }
    }

    private void moveTo(double a, double b) {
        double da = a - centreA;
        double db = b - centreB;
        sumAa += da * (da * weight - 2 * sumA);
        sumBb += db * (db * weight - 2 * sumB);
        sumAb += da * db * weight - da * sumB - db * sumA;
        sumA -= da * weight;
        sumB -= db * weight;
        centreA = a;
        centreB = b;
    }

    private static boolean finite(double a, double b, double weight) {
        return Double.isFinite(a) && Double.isFinite(b) && Double.isFinite(weight);
    }

    /** Returns the statistics of a. */
    Summary summary() {
        return new Summary(
                count,
                notFinite,
                count == 0 ? Double.NaN : minimum,
                count == 0 ? Double.NaN : maximum,
                weight == 0 ? Double.NaN : centreA + sumA / weight,
                Math.sqrt(varianceA()));
    }

    double varianceA() {
        return Math.max(0, central(sumAa, sumA, sumA));
    }

    double varianceB() {
        return Math.max(0, central(sumBb, sumB, sumB));
    }

    double covariance() {
        return central(sumAb, sumA, sumB);
    }

    /** Returns the root of the determinant of the covariance matrix. */
    double emittance() {
        return Math.sqrt(Math.max(0, varianceA() * varianceB() - covariance() * covariance()));
    }

    private double central(double products, double first, double second) {
        return weight == 0 ? Double.NaN : products / weight - (first / weight) * (second / weight);
    }
}
