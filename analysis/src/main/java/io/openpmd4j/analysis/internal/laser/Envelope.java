package io.openpmd4j.analysis.internal.laser;

import io.openpmd4j.analysis.internal.mesh.BoxReader;
import io.openpmd4j.analysis.internal.mesh.Derived;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.function.BiConsumer;

/** The magnitude of the analytic signal along one axis: the field plus i times its Hilbert transform. */
public final class Envelope extends Derived {
    /** The most samples that are read at once, unless one line has more. */
    private static final int PIECE = 1 << 19;

    private final int along;

    public Envelope(Samples field, int along) {
        super(List.of(field));
        this.along = along;
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Envelope(others.get(0), along);
    }

    @Override
    public String name() {
        return "envelope of " + source.name();
    }

    @Override
    public int costlyAxis() {
        return along;
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        int length = (int) axes().get(along).length();
        BoxReader reader = new BoxReader(source, 0);
        Fourier fourier = new Fourier(length);
        double[] pairs = new double[2 * length];
        return (box, into) -> {
            Box section = box.withRange(along, 0, 1);
            int targetPitch = BoxReader.pitch(box, along);
            int first = (int) box.offset(along);
            int count = (int) box.extent(along);
            int line = 0;
            for (Box lines : section.split(Math.max(1, PIECE / length))) {
                double[] values = reader.read(lines.withRange(along, 0, length));
                int pitch = BoxReader.pitch(lines, along);
                for (int own = 0; own < lines.count(); own++, line++) {
                    int from = own / pitch * pitch * length + own % pitch;
                    for (int i = 0; i < length; i++) {
                        pairs[2 * i] = values[from + i * pitch];
                        pairs[2 * i + 1] = 0;
                    }
                    makeAnalytic(pairs, fourier);
                    int to = line / targetPitch * targetPitch * count + line % targetPitch;
                    for (int i = 0, at = 2 * first; i < count; i++, at += 2) {
                        into[to + i * targetPitch] = Math.sqrt(pairs[at] * pairs[at] + pairs[at + 1] * pairs[at + 1]);
                    }
                }
            }
        };
    }

    /** Drops the negative frequencies and doubles the positive ones. The result is conjugated, which its magnitude ignores. */
    private static void makeAnalytic(double[] pairs, Fourier fourier) {
        int length = pairs.length / 2;
        fourier.forward(pairs);
        for (int k = 0; k < length; k++) {
            double factor = (k == 0 || 2 * k == length ? 1.0 : 2 * k < length ? 2.0 : 0.0) / length;
            pairs[2 * k] *= factor;
            pairs[2 * k + 1] *= factor;
        }
        Fourier.conjugate(pairs);
        fourier.forward(pairs);
    }
}
