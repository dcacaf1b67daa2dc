package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * An iteration that any number of writers store in uneven pieces, which no chunk is aligned with. Element n of every
 * array is {@code 100000 * index + n}, so that any reader can check it. Writer 1 has no electrons.
 */
public final class SplitSample {
    private static final long[] SHAPE = {13, 37, 11};
    private static final long[] LARGE_SHAPE = {20, 12, 200};
    private static final long IONS = 1000;
    private static final DatasetOptions CHUNKED = DatasetOptions.defaults().withChunks(4, 5, 6);

    private SplitSample() {}

    /** Writes one writer's share, and leaves the iteration open. */
    public static Iteration fill(Iteration iteration, int writer, int writers) {
        return fill(iteration, writer, writers, Compression.zstd(1));
    }

    public static Iteration fill(Iteration iteration, int writer, int writers, Compression ofSomeArrays) {
        DatasetOptions packed = DatasetOptions.defaults().withCompression(ofSomeArrays);
        long base = 100_000 * iteration.index();
        iteration.setTime(0.5 * iteration.index()).setAttribute("writers", Attribute.of(writers));
        var field = iteration.createMesh("E", Grid.cartesian("z", "y", "x"));
        store(field.createComponent("x", DataType.FLOAT64, SHAPE, CHUNKED), 1, base, writer, writers);
        store(field.createComponent("y", DataType.FLOAT64, SHAPE, CHUNKED.orElse(packed)), 0, base, writer, writers);
        store(field.createComponent("z", DataType.FLOAT64, SHAPE), 2, base, writer, writers);

        ParticleSpecies ions = iteration.createSpecies("ions", IONS);
        store(ions.createRecord("position").createComponent("x", DataType.FLOAT64), 0, base, writer, writers);

        ParticleSpecies electrons = iteration.createSpecies("electrons");
        Component x = electrons
                .createRecord("position")
                .createComponent(
                        "x", DataType.FLOAT64, DatasetOptions.defaults().withChunks(16));
        Component id = electrons.createRecord("id").createComponent(BaseRecord.SCALAR, DataType.UINT64, packed);
        electrons.createRecord("charge").setConstant(-1);
        long first = base + electronsBefore(writer);
        long count = electronsBefore(writer + 1) - electronsBefore(writer);
        x.append(ramp(first, count / 3));
        id.append(LongStream.range(first, first + count).toArray());
        x.append(ramp(first + count / 3, count - count / 3));
        if (count > 0) {
            electrons.setPatches(List.of(patch(0, writer)));
        }
        return iteration;
    }

    /** Adds the mesh B, with boxes that are large enough to go straight into a shared file. Only the peers check it. */
    public static Iteration addLargeMesh(Iteration iteration, int writer, int writers, Compression ofOneArray) {
        long base = 100_000 * iteration.index();
        iteration.setAttribute("large", Attribute.of(1));
        var field = iteration.createMesh("B", Grid.cartesian("z", "y", "x"));
        DatasetOptions packed =
                DatasetOptions.defaults().withCompression(ofOneArray).withChunks(3, 12, 200);
        store(field.createComponent("x", DataType.FLOAT64, LARGE_SHAPE), 0, base, writer, writers);
        store(field.createComponent("y", DataType.FLOAT64, LARGE_SHAPE, packed), 0, base, writer, writers);
        store(field.createComponent("z", DataType.FLOAT64, LARGE_SHAPE), 2, base, writer, writers);
        return iteration;
    }

    /** Fails unless the iteration has all that its writers stored. */
    public static void check(Iteration iteration) {
        long base = 100_000 * iteration.index();
        int writers = (int) iteration.attribute("writers").asLong();
        assertThat(iteration.time()).isEqualTo(0.5 * iteration.index());
        assertThat(iteration.mesh("E").components()).hasSize(3).allSatisfy(component -> {
            assertThat(component.shape()).isEqualTo(SHAPE);
            assertThat(component.load().toDoubles())
                    .isEqualTo(ramp(base, Box.whole(SHAPE).count()));
        });
        assertThat(iteration
                        .species("ions")
                        .record("position")
                        .component("x")
                        .load()
                        .toDoubles())
                .isEqualTo(ramp(base, IONS));
        ParticleSpecies electrons = iteration.species("electrons");
        long count = electronsBefore(writers);
        assertThat(electrons.record("position").component("x").load().toDoubles())
                .isEqualTo(ramp(base, count));
        assertThat(electrons.record("id").scalar().load().toDoubles()).isEqualTo(ramp(base, count));
        assertThat(electrons.record("charge").scalar().attribute("shape").asLongs())
                .containsExactly(count);
        assertThat(electrons
                        .record("positionOffset")
                        .component("x")
                        .attribute("shape")
                        .asLongs())
                .containsExactly(count);
        List<Patch> patches = new ArrayList<>();
        for (int writer = 0; writer < writers; writer++) {
            if (writer != 1) {
                patches.add(patch(electronsBefore(writer), writer));
            }
        }
        assertThat(electrons.patches()).isEqualTo(patches);
    }

    private static Patch patch(long first, int writer) {
        long count = electronsBefore(writer + 1) - electronsBefore(writer);
        return new Patch(first, count, Map.of("x", (double) writer), Map.of("x", 1.0));
    }

    private static long electronsBefore(int writer) {
        return LongStream.range(0, writer)
                .map(other -> other == 1 ? 0 : 23 + 41 * other)
                .sum();
    }

    /** The shares grow with the writer's number. */
    private static void store(Component component, int axis, long base, int writer, int writers) {
        Box whole = component.box();
        long start = whole.extent(axis) * writer * writer / writers / writers;
        long end = whole.extent(axis) * (writer + 1) * (writer + 1) / writers / writers;
        Box box = whole.withRange(axis, start, end - start);
        double[] values = new double[(int) box.count()];
        for (int i = 0; i < values.length; i++) {
            long rest = i;
            long stride = 1;
            long position = base;
            for (int inner = box.rank() - 1; inner >= 0; inner--) {
                position += (box.offset(inner) + rest % box.extent(inner)) * stride;
                rest /= box.extent(inner);
                stride *= whole.extent(inner);
            }
            values[i] = (double) position;
        }
        component.store(box, values);
    }

    private static double[] ramp(long first, long count) {
        return LongStream.range(first, first + count).asDoubleStream().toArray();
    }
}
