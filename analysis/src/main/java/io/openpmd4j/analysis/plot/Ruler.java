package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.internal.unit.ShownUnit;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;

/**
 * Maps SI values onto the shares of an axis or a colour bar, and marks them in units that give short numbers.
 *
 * @param scale never {@link Scale#AUTO}
 * @param high always above the low end
 */
record Ruler(String name, String unit, Scale scale, double low, double high) {
    /** A range that is narrower than this share of its values is shown from an origin, which the label names. */
    private static final double NARROW = 1e-3;

    /** Ends that differ by less than this share, or lie further out than FAR, leave no digits to draw with. */
    private static final double RESOLUTION = 1e-13;

    private static final double FAR = 1e280;
    private static final double SYMLOG_SPAN = 1e4;

    /** A tick without text is a minor one. */
    record Tick(double share, String text) {}

    record Marks(String label, List<Tick> ticks) {}

    /**
     * Returns the ruler of some values.
     *
     * @param margin the share of the span that is added at each end that has no limit
     * @param decades the most that a logarithmic scale spans unless it has a lower limit
     */
    static Ruler of(
            String name, String unit, Scale scale, ValueRange range, Style.Limits limits, double margin, int decades) {
        boolean log = scale == Scale.LOG;
        boolean hasLow = Double.isFinite(limits.low());
        boolean hasHigh = Double.isFinite(limits.high());
        if (log && ((hasLow && limits.low() <= 0) || limits.high() <= 0)) {
            throw new MisuseException("the limits of a logarithmic scale must lie above zero");
        }
        boolean mirrored =
                scale == Scale.SYMMETRIC || (scale == Scale.SYMLOG && range.minimum() < 0 && range.maximum() > 0);
        double reach = !log && hasLow != hasHigh ? Math.abs(hasLow ? limits.low() : limits.high()) : range.reach();
        reach = reach > 0 ? reach : range.reach();
        double high = hasHigh ? limits.high() : log || mirrored ? reach : range.maximum();
        double low = hasLow
                ? limits.low()
                : log
                        ? Math.max(range.smallestMagnitude(), high / Math.pow(10, decades))
                        : mirrored ? -reach : range.minimum();
        low = Math.max(-FAR, Math.min(FAR, low));
        high = Math.max(-FAR, Math.min(FAR, high));
        if (!(high - low >= Math.max(1 / FAR, RESOLUTION * Math.abs(high)))) {
            // There is one value or none, or all lie beyond the one limit.
            double middle = hasLow ? low : Double.isNaN(high) || (log && high < 1 / FAR) ? (log ? 1 : 0) : high;
            double width = Math.abs(middle) < 10 / FAR ? 1 : Math.abs(middle) / 10;
            low = hasLow ? low : log ? middle / 10 : middle - width;
            high = hasHigh && !hasLow ? high : log ? middle * 10 : middle + width;
        }
        String shown = log && range.minimum() < 0 ? "|" + name + "|" : name;
        Ruler tight = new Ruler(shown, unit, scale == Scale.AUTO ? Scale.LINEAR : scale, low, high);
        return margin == 0
                ? tight
                : new Ruler(
                        shown,
                        unit,
                        tight.scale,
                        hasLow ? low : tight.at(-margin),
                        hasHigh ? high : tight.at(1 + margin));
    }

    double share(double value) {
        return (warp(value) - warp(low)) / (warp(high) - warp(low));
    }

    double at(double share) {
        double warped = warp(low) + share * (warp(high) - warp(low));
        return scale == Scale.LOG
                ? Math.pow(10, warped)
                : scale == Scale.SYMLOG ? linearPart() * Math.sinh(warped) : warped;
    }

    boolean diverges() {
        return low < 0 && high > 0 && (scale == Scale.SYMMETRIC || scale == Scale.SYMLOG);
    }

    /** Returns the label, and no more than about {@code most} ticks with a text. */
    Marks marks(int most) {
        boolean wide = scale == Scale.LOG
                ? high / low > 8
                : scale == Scale.SYMLOG && (low <= 0 || high / low > 100) && (high >= 0 || low / high > 100);
        return wide ? decades(most) : steps(most);
    }

    private double warp(double value) {
        if (scale == Scale.SYMLOG) {
            double size = Math.abs(value) / linearPart();
            return Math.copySign(Math.log(size + Math.hypot(size, 1)), value);
        }
        return scale == Scale.LOG ? Math.log10(Math.abs(value)) : value;
    }

    private double linearPart() {
        return Math.max(-low, high) / SYMLOG_SPAN;
    }

    private Marks steps(int most) {
        double base = ShownUnit.baseOf(unit, Math.max(-low, high)).factor();
        double round = base * Math.pow(10, Math.ceil(Math.log10((high - low) / base)));
        double origin = high - low < NARROW * Math.abs(low) ? round * Math.rint(low / round) : 0;
        ShownUnit shown = ShownUnit.suiting(Math.max(origin - low, high - origin), unit);
        double from = (low - origin) / shown.factor();
        double to = (high - origin) / shown.factor();
        double least = (to - from) / Math.max(2, most);
        double decade = Math.pow(10, Math.floor(Math.log10(least)));
        double step = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
        List<Tick> ticks = new ArrayList<>();
        double first = Math.ceil(from / step - 1e-9);
        for (int i = 0; i <= most + 2 && first + i <= to / step + 1e-9; i++) {
            double value = (first + i) * step;
            ticks.add(new Tick(
                    share(origin + value * shown.factor()),
                    ShownUnit.digits(value, 9).replace('-', '−')));
        }
        String shift = origin == 0 ? "" : (origin < 0 ? " + " : " − ") + ShownUnit.format(Math.abs(origin), unit, 15);
        return new Marks(label(name + shift, shown), ticks);
    }

    private Marks decades(int most) {
        double top = Math.max(-low, high);
        ShownUnit shown = ShownUnit.baseOf(unit, top);
        double bottom = scale == Scale.LOG ? low : 3 * linearPart();
        int first = (int) Math.floor(Math.log10(bottom) - Math.log10(shown.factor()));
        int last = (int) Math.floor(Math.log10(top) - Math.log10(shown.factor()) + 1e-9);
        double span = Math.log10(top) - Math.log10(bottom);
        int every = (int) Math.ceil(span * (diverges() ? 2.4 : 1) / Math.max(2, most));
        List<Tick> ticks = new ArrayList<>(scale == Scale.LOG ? List.of() : List.of(new Tick(share(0), "0")));
        for (int power = first; power <= last; power++) {
            for (int digit = 1; digit <= (every == 1 && scale == Scale.LOG ? 9 : 1); digit++) {
                double value = digit * Math.pow(10, power) * shown.factor();
                boolean named =
                        digit == 1 ? power % every == 0 : (digit == 2 || digit == 5) && 4 * span <= Math.min(most, 8);
                String text = !named ? "" : (digit == 1 ? "" : digit + "×") + ShownUnit.powerOfTen(power);
                if (value >= bottom * (1 - 1e-9)) {
                    ticks.add(new Tick(share(value), text));
                    if (scale == Scale.SYMLOG) {
                        ticks.add(new Tick(share(-value), named ? "−" + text : ""));
                    }
                }
            }
        }
        ticks.removeIf(tick -> Math.abs(tick.share() - 0.5) > 0.5 + 1e-9);
        return new Marks(label(name, shown), ticks);
    }

    private static String label(String name, ShownUnit shown) {
        return shown.symbol().isEmpty() ? name : (name + " (" + shown.symbol() + ")").strip();
    }
}
