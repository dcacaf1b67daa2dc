package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Weights;
import org.jspecify.annotations.Nullable;

/**
 * Weighted first and second moments of a quantity a, or of a pair (a, b), taken for each block and then merged.
 *
 * <p>The sums are kept about a centre near the mean, so that no large numbers cancel however far from zero the values
 * lie.
 */
final class Moments {
    /** The values in a block: few enough for all quantities to stay in the processor's cache. It decides the rounding. */
    static final int BLOCK = 1 << 13;

    private static final int SAMPLES = 16;

    /** A pass brings the centre some 15 digits closer to the mean. */
    private static final int MAX_PASSES = 24;

    private long count;
    private long notFinite;
    private double minimum = Double.POSITIVE_INFINITY;
    private double maximum = Double.NEGATIVE_INFINITY;
    private double weight;
    private double absoluteWeight;
    private double centreA;
    private double centreB;
    private double sumA;
    private double sumB;
    private double sumAa;
    private double sumAb;
    private double sumBb;

    /** The absolute weight at which {@link #add} last moved the centre. */
    private double centredWeight;

    /** Returns the moments of one value that occurs many times, with the weight 1. */
    static Moments repeated(double value, long times) {
        Moments moments = new Moments();
        if (!Double.isFinite(value)) {
            moments.notFinite = times;
        } else if (times > 0) {
            moments.count = times;
            moments.weight = (double) times;
            moments.absoluteWeight = (double) times;
            moments.minimum = value;
            moments.maximum = value;
            moments.centreA = value;
        }
        return moments;
    }

    /** Returns the moments of a block, but for the entries with a value or a weight that is not finite. */
    static Moments of(double[] a, double @Nullable [] b, Weights weights) {
        Moments all = summed(a, b, weights);
        // Any NaN or infinity shows in the sums, so the usual block needs no test of each value.
        if (Double.isFinite(all.sumAa) && Double.isFinite(all.sumBb)) {
            return all;
        }
        double[] second = b == null ? a : b;
        double[][] kept = new double[3][weights.size()];
        int size = 0;
        for (int i = 0; i < weights.size(); i++) {
            if (Double.isFinite(a[i]) && Double.isFinite(second[i]) && Double.isFinite(weights.values()[i])) {
                kept[0][size] = a[i];
                kept[1][size] = second[i];
                kept[2][size++] = weights.values()[i];
            }
        }
        Moments finite = summed(kept[0], b == null ? null : kept[1], Weights.of(kept[2], size));
        finite.notFinite = (long) weights.size() - size;
        return finite;
    }

    private static Moments summed(double[] a, double @Nullable [] b, Weights weights) {
        Moments block = new Moments();
        int size = weights.size();
        if (size == 0) {
            return block;
        }
        block.count = size;
        block.weight = weights.total();
        block.absoluteWeight = weights.absolute();
        block.centreA = estimateMean(a, size);
        block.centreB = b == null ? 0 : estimateMean(b, size);
        int passes = 0;
        do {
            if (b == null) {
                block.sum(a, weights.values(), size);
            } else {
                block.sum(a, b, weights.values(), size);
            }
        } while (++passes < MAX_PASSES && block.improveCentre());
        return block;
    }

    private static double estimateMean(double[] values, int size) {
        double offsets = 0;
        for (int i = 0; i < SAMPLES; i++) {
            offsets += values[(2 * i + 1) * size / (2 * SAMPLES)] - values[0];
        }
        return values[0] + offsets / SAMPLES;
    }

    /** Takes the mean for the centre if the sums would lose digits otherwise, and returns whether to sum again. */
    private boolean improveCentre() {
        if (Math.abs(weight) != absoluteWeight || !(isOff(centreA, sumA, sumAa) || isOff(centreB, sumB, sumBb))) {
            return false;
        }
        centreA += sumA / weight;
        centreB += sumB / weight;
        return true;
    }

    private boolean isOff(double centre, double sum, double squares) {
        double shift = sum / weight;
        return Math.abs(shift * sum) > Math.abs(squares) / 4 && centre + shift != centre;
    }

    private void sum(double[] a, double[] weights, int size) {
        double centre = centreA;
        double low = a[0];
        double high = a[0];
        double a1 = 0;
        double aa = 0;
        for (int i = 0; i < size; i++) {
            double value = a[i];
            double weighted = weights[i] * (value - centre);
            a1 += weighted;
            aa += weighted * (value - centre);
            if (value < low) {
                low = value;
            }
            if (value > high) {
                high = value;
            }
        }
        minimum = low;
        maximum = high;
        sumA = a1;
        sumAa = aa;
    }

    private void sum(double[] a, double[] b, double[] weights, int size) {
        sum(a, weights, size);
        double first = centreA;
        double second = centreB;
        double b1 = 0;
        double ab = 0;
        double bb = 0;
        for (int i = 0; i < size; i++) {
            double db = b[i] - second;
            double weighted = weights[i] * db;
            b1 += weighted;
            ab += weighted * (a[i] - first);
            bb += weighted * db;
        }
        sumB = b1;
        sumAb = ab;
        sumBb = bb;
    }

    /**
     * Adds one entry with a finite weight, for where blocks would be tiny. The centre moves whenever the weight has doubled,
     * which keeps it within about one spread of the mean.
     */
    void add(double a, double b, double w) {
        if (!Double.isFinite(a) || !Double.isFinite(b)) {
            notFinite++;
            return;
        }
        count++;
        minimum = a < minimum ? a : minimum;
        maximum = a > maximum ? a : maximum;
        double total = absoluteWeight + Math.abs(w);
        if (total > 2 * centredWeight) {
            double divisor = Math.copySign(total, weight + w);
            if (Math.abs(w) > absoluteWeight) {
                moveTo(a + (sumA + weight * (centreA - a)) / divisor, b + (sumB + weight * (centreB - b)) / divisor);
            } else {
                moveTo(centreA + (sumA + w * (a - centreA)) / divisor, centreB + (sumB + w * (b - centreB)) / divisor);
            }
            centredWeight = total;
        }
        weight += w;
        absoluteWeight = total;
        double da = a - centreA;
        double db = b - centreB;
        sumA += w * da;
        sumB += w * db;
        sumAa += w * da * da;
        sumAb += w * da * db;
        sumBb += w * db * db;
    }

    /** Adds other moments, whose centre moves on the way. */
    void merge(Moments other) {
        count += other.count;
        notFinite += other.notFinite;
        minimum = Math.min(minimum, other.minimum);
        maximum = Math.max(maximum, other.maximum);
        if (other.absoluteWeight == 0) {
            return;
        }
        Moments heavy = absoluteWeight >= other.absoluteWeight ? this : other;
        Moments light = absoluteWeight >= other.absoluteWeight ? other : this;
        // The sum of the weights, unless their signs differ: then that may be near zero, and the mean far from all
        // values.
        double divisor = Math.copySign(absoluteWeight + other.absoluteWeight, weight + other.weight);
        double a = heavy.centreA + (sumA + other.sumA + light.weight * (light.centreA - heavy.centreA)) / divisor;
        double b = heavy.centreB + (sumB + other.sumB + light.weight * (light.centreB - heavy.centreB)) / divisor;
        moveTo(a, b);
        other.moveTo(a, b);
        weight += other.weight;
        absoluteWeight += other.absoluteWeight;
        sumA += other.sumA;
        sumB += other.sumB;
        sumAa += other.sumAa;
        sumAb += other.sumAb;
        sumBb += other.sumBb;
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

    boolean areAllFinite() {
        return notFinite == 0;
    }

    /** Returns the number of entries, finite or not. */
    long size() {
        return count + notFinite;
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
