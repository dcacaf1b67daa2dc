package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Component;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The length of a vector, whose components are brought to the same points first. */
public final class Magnitude extends Derived {
    private static final int DIMENSIONS = 3;
    private static final List<String> DIRECTIONS = List.of("x", "y", "z", "r", "t", "theta");

    private final Mesh mesh;
    private final List<Samples> aligned;

    public Magnitude(Mesh mesh, List<Samples> components) {
        super(components);
        this.mesh = mesh;
        aligned = align(mesh, components);
    }

    /** Returns components of a mesh at the same points. Their shapes may differ by the one sample that staggering adds. */
    private static List<Samples> align(Mesh mesh, List<Samples> components) {
        Component first = mesh.components().get(0);
        long[] shape = first.shape();
        for (Component other : mesh.components()) {
            long[] own = other.shape();
            if (own.length != shape.length
                    || (first.box().count() == 0) != (other.box().count() == 0)
                    || IntStream.range(0, own.length).anyMatch(axis -> Math.abs(own[axis] - shape[axis]) > 1)) {
                throw new MisuseException("the components " + first.name() + " and " + other.name()
                                + " make no vector, with the shapes " + Arrays.toString(shape) + " and "
                                + Arrays.toString(own) + "; name one of them")
                        .at(mesh.toString());
            }
        }
        return first.box().count() == 0 ? components : Shifted.toCommonGrid(components);
    }

    public List<Samples> aligned() {
        return aligned;
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Magnitude(mesh, others);
    }

    @Override
    public String name() {
        return "|" + mesh.name() + "|";
    }

    @Override
    public String place() {
        return mesh.toString();
    }

    @Override
    public List<Coordinates> axes() {
        return aligned.get(0).axes();
    }

    @Override
    public List<String> assumptions() {
        List<String> assumed = new ArrayList<>(super.assumptions());
        if (sources.size() < DIMENSIONS && DIRECTIONS.containsAll(mesh.componentNames())) {
            assumed.add("the vector has only " + String.join(" and ", mesh.componentNames())
                    + "; its other components are taken for zero");
        }
        return assumed;
    }

    @Override
    public List<Samples> components() {
        return sources;
    }

    @Override
    public boolean isUniform() {
        return sources.stream().allMatch(Samples::isUniform);
    }

    @Override
    public List<Box> stored() {
        return aligned.stream().flatMap(each -> each.stored().stream()).toList();
    }

    @Override
    protected Coverage findCoverage() {
        List<Box> written = List.of(box());
        for (Samples component : aligned) {
            written = common(written, component.coverage());
        }
        return Coverage.of(box(), written);
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        List<BiConsumer<Box, double[]>> readers =
                aligned.stream().map(each -> each.reader(capacity)).toList();
        double[] values = new double[capacity];
        return (box, into) -> {
            int count = (int) box.count();
            Arrays.fill(into, 0, count, 0);
            for (BiConsumer<Box, double[]> reader : readers) {
                reader.accept(box, values);
                for (int i = 0; i < count; i++) {
                    into[i] += values[i] * values[i];
                }
            }
            for (int i = 0; i < count; i++) {
                into[i] = Math.sqrt(into[i]);
            }
        };
    }
}
