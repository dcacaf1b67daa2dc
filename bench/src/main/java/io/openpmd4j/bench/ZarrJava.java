package io.openpmd4j.bench;

import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.v3.Array;
import dev.zarr.zarrjava.v3.ArrayMetadata;
import dev.zarr.zarrjava.v3.DataType;
import io.openpmd4j.Dataset;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Zarr-Java with its parallel reads and writes, on the chunks and the codec of a store of ours. */
final class ZarrJava extends BulkRival {
    private static final Pattern CHUNKS = Pattern.compile("\"chunk_shape\"\\s*:\\s*\\[([^]]+)]");

    private final List<Layout> layouts = new ArrayList<>();

    ZarrJava(Path model) {
        for (Dataset dataset : datasets) {
            // A JSON parser would load classes before the timer starts that our side loads after.
            Path file = model.resolve("data/0/" + dataset.path() + "/zarr.json");
            String text;
            try {
                text = Files.readString(file);
            } catch (IOException e) {
                throw new StorageException("cannot read the model " + file + ": " + e, e);
            }
            Matcher chunks = CHUNKS.matcher(text);
            if (!chunks.find() || text.contains("sharding_indexed")) {
                throw new MisuseException("the model " + file + " must have plain chunks");
            }
            int[] shape = Arrays.stream(chunks.group(1).split(",", -1))
                    .mapToInt(extent -> Integer.parseInt(extent.strip()))
                    .toArray();
            layouts.add(new Layout(dataset, shape, text.contains("\"zstd\""), Arrays.copyOf(values, dataset.length())));
        }
    }

    @Override
    public void write(Path path) throws IOException, ZarrException {
        for (long index = 0; index < size.iterations(); index++) {
            for (Layout layout : layouts) {
                int[] shape = layout.dataset().shape();
                ArrayMetadata metadata = Array.metadataBuilder()
                        .withShape(Arrays.stream(shape).asLongStream().toArray())
                        .withDataType(DataType.FLOAT64)
                        .withChunkShape(layout.chunks())
                        .withFillValue(0.0)
                        .withCodecs(codecs -> layout.zstd() ? codecs.withBytes().withZstd(1, true) : codecs.withBytes())
                        .build();
                Array.create(locate(path, index, layout.dataset()), metadata)
                        .write(ucar.ma2.Array.factory(ucar.ma2.DataType.DOUBLE, shape, layout.values()), true);
            }
        }
    }

    @Override
    public double read(Path path) throws IOException, ZarrException {
        double checksum = 0;
        for (long index = 0; index < size.iterations(); index++) {
            for (Dataset dataset : datasets) {
                double[] loaded = (double[])
                        Array.open(locate(path, index, dataset)).read(true).getStorage();
                checksum += Checksum.of(loaded, loaded.length, 1);
            }
        }
        return checksum;
    }

    private static Path locate(Path store, long index, Dataset dataset) {
        return store.resolve("data/" + index + "/" + dataset.path());
    }

    private record Layout(Dataset dataset, int[] chunks, boolean zstd, double[] values) {}
}
