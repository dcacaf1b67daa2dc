package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.data.Box;
import java.util.List;
import java.util.function.BiConsumer;

/** A line or a plane of results that is held in memory, such as a histogram or a spectrum. */
public final class Held implements Samples {
    private final String name;
    private final String unit;
    private final String place;
    private final List<Coordinates> axes;
    private final double[] values;
    private final List<String> assumptions;

    public Held(String name, String unit, String place, List<Coordinates> axes, double[] values) {
        this(name, unit, place, axes, values, List.of());
    }

    public Held(
            String name, String unit, String place, List<Coordinates> axes, double[] values, List<String> assumptions) {
        this.assumptions = assumptions;
        this.name = name;
        this.unit = unit;
        this.place = place;
        this.axes = axes;
        this.values = values;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String unit() {
        return unit;
    }

    @Override
    public String place() {
        return place;
    }

    @Override
    public List<Coordinates> axes() {
        return axes;
    }

    @Override
    public List<String> assumptions() {
        return assumptions;
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        int last = axes.size() - 1;
        return (box, into) -> {
            int width = (int) box.extent(last);
            for (int row = 0; row < box.count() / width; row++) {
                long start =
                        (last == 0 ? 0 : box.offset(0) + row) * axes.get(last).length() + box.offset(last);
                System.arraycopy(values, (int) start, into, row * width, width);
            }
        };
    }
}
