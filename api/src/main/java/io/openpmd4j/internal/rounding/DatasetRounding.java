package io.openpmd4j.internal.rounding;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.options.ErrorBound;
import java.util.LinkedHashMap;
import java.util.Map;

/** Rounds the boxes of one dataset that is being written, and knows what error that leaves. Not thread-safe. */
public final class DatasetRounding {
    private final ErrorBound bound;
    private ValueRange range = new ValueRange();
    /** The widest bounds that boxes were rounded to here. One of the two stays 0. */
    private double absolute;

    private double relative;
    /** The error that the values had when they came, from an earlier rounding. */
    private double earlierAbsolute;

    private double earlierRelative;

    public DatasetRounding(ErrorBound bound) {
        this.bound = bound;
    }

    /** Returns the values of a box that is not empty as they are to be stored. */
    public BoxValues round(BoxValues values, Box dataset, double unit) {
        if (bound.kind() == ErrorBound.Kind.RELATIVE) {
            relative = bound.amount();
            return Rounder.relative(relative).view(values);
        }
        double amount = bound.amount();
        if (bound.kind() == ErrorBound.Kind.SI) {
            amount = RecordedError.inStoredUnits(amount, unit);
        } else if (bound.kind() == ErrorBound.Kind.RANGE) {
            range = values.box().equals(dataset) ? new ValueRange() : range;
            range.add(values);
            amount = range.share(amount);
        }
        absolute = Math.max(absolute, amount);
        return amount > 0 ? Rounder.absolute(amount, values.type()).view(values) : values;
    }

    /** Takes note of an attribute that the caller sets, or refuses a unit that would break the bound. */
    public void noteAttribute(String name, Attribute value) {
        if (name.equals(RecordedError.ABSOLUTE)) {
            earlierAbsolute = RecordedError.amountOf(value);
        } else if (name.equals(RecordedError.RELATIVE)) {
            earlierRelative = RecordedError.amountOf(value);
        } else if (name.equals("unitSI")
                && bound.kind() == ErrorBound.Kind.SI
                && absolute * Math.abs(RecordedError.amountOf(value)) > bound.amount()) {
            throw new MisuseException("its values are rounded already, and with this unit their error would be over "
                    + bound.amount() + "; set unitSI before storing them");
        }
    }

    /** Returns the attributes that record the whole error. */
    public Map<String, Attribute> attributes() {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        double allAbsolute = earlierAbsolute * (1 + relative) + absolute;
        double allRelative = earlierRelative * (1 + relative) + relative;
        if (allAbsolute > 0) {
            attributes.put(RecordedError.ABSOLUTE, Attribute.of(allAbsolute));
        }
        if (allRelative > 0) {
            attributes.put(RecordedError.RELATIVE, Attribute.of(allRelative));
        }
        return attributes;
    }
}
