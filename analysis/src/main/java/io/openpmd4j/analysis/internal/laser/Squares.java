package io.openpmd4j.analysis.internal.laser;

import io.openpmd4j.analysis.internal.mesh.Derived;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.function.BiConsumer;

/** The square of each sample, which is as the intensity. */
public final class Squares extends Derived {
    public Squares(Samples field) {
        super(List.of(field));
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Squares(others.get(0));
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        BiConsumer<Box, double[]> reader = source.reader(capacity);
        return (box, into) -> {
            reader.accept(box, into);
            for (int i = 0; i < box.count(); i++) {
                into[i] *= into[i];
            }
        };
    }
}
