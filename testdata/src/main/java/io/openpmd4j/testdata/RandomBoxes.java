package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Stores boxes of random values in a dataset of random shape and layout, and compares what comes back. */
final class RandomBoxes {
    private static final List<DataType> TYPES = List.of(DataType.UINT8, DataType.INT16, DataType.INT32, DataType.INT64);

    private RandomBoxes() {}

    static DataType type(Random random) {
        return TYPES.get(random.nextInt(TYPES.size()));
    }

    static DatasetOptions layout(Box shape, List<Compression> compressions, Random random) {
        DatasetOptions layout = DatasetOptions.defaults().withResizable(random.nextInt(4) == 0);
        if (!compressions.isEmpty() && random.nextBoolean()) {
            layout = layout.withCompression(compressions.get(0));
        }
        long[] chunk = shape.extent();
        Arrays.setAll(
                chunk,
                axis -> 1 + shape.extent(axis) / (2 + random.nextInt(shape.rank() == 1 ? 900 : 40 / shape.rank())));
        if (random.nextBoolean()) {
            layout = layout.withChunks(chunk);
        }
        return random.nextInt(3) == 0
                ? layout.withShards(
                        Arrays.stream(chunk).map(extent -> 3 * extent).toArray())
                : layout;
    }

    static Box shape(Random random, long count) {
        long[] shape = new long[1 + random.nextInt(3)];
        long rest = count;
        for (int axis = shape.length - 1; axis > 0; axis--) {
            shape[axis] = 1 + (long) (Math.pow((double) count, 1.0 / shape.length) * (0.5 + random.nextDouble()));
            rest /= shape[axis];
        }
        shape[0] = Math.max(1, rest);
        return Box.whole(shape);
    }

    /** Stores random values, and returns what the dataset must then hold. */
    static Slab store(
            Path path,
            Options options,
            DatasetOptions layout,
            DataType type,
            Box shape,
            List<Box> boxes,
            Random random) {
        Slab model = Slab.of(shape, Values.allocate(type, shape.count()));
        byte[] noise = new byte[(int) model.byteCount() + 4096];
        random.nextBytes(noise);
        try (Series series = Series.create(path, options);
                Iteration iteration = series.createIteration(0)) {
            Dataset dataset = iteration.group().createDataset("d", type, shape.extent(), layout);
            for (Box box : boxes) {
                ByteBuffer values = ByteBuffer.wrap(noise, random.nextInt(4096), (int) box.count() * type.size())
                        .slice()
                        .order(ByteOrder.LITTLE_ENDIAN);
                Slab.ofBytes(type, box, values).copyTo(model);
                if (random.nextBoolean()) {
                    dataset.store(box, values);
                } else {
                    dataset.storeDeferred(box, values);
                }
            }
            iteration.commit();
        }
        return model;
    }

    static void check(Series series, Slab model, List<Box> boxes, String title) {
        Dataset dataset = series.iteration(0).group().dataset("d");
        assertThat(dataset.load().buffer().equals(model.buffer())).as(title).isTrue();
        List<Supplier<Values>> loads = boxes.stream().map(dataset::loadDeferred).toList();
        for (int i = 0; i < boxes.size(); i++) {
            Slab expected = Slab.of(
                    boxes.get(i), Values.allocate(model.type(), boxes.get(i).count()));
            model.copyTo(expected);
            if (!loads.get(i).get().buffer().equals(expected.buffer())) {
                throw new AssertionError("the box " + boxes.get(i) + " differs in " + title);
            }
        }
    }
}
