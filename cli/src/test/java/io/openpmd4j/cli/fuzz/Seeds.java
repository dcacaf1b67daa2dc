package io.openpmd4j.cli.fuzz;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Intact inputs to start from: the fixtures that other programs wrote, and small series from our writers. */
final class Seeds {
    private Seeds() {}

    /** Takes a target's name and a directory, which it fills with the target's seeds. */
    public static void main(String[] arguments) throws IOException {
        List<byte[]> seeds = arguments[0].equals("blosc")
                ? bloscChunks()
                : arguments[0].equals("sst")
                        ? StreamTarget.seeds()
                        : DecoderTarget.FILTERS.containsKey(arguments[0])
                                ? chunksOf(arguments[0]).stream()
                                        .map(Chunk::input)
                                        .toList()
                                : of(arguments[0]).stream().map(Bundle::toBytes).toList();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(Path.of(arguments[1], "seed-" + i), seeds.get(i));
        }
    }

    static List<Bundle> of(String format) throws IOException {
        List<Bundle> seeds = new ArrayList<>();
        switch (format) {
            case "hdf5" -> {
                Bundle fixtures = fixtures("hdf5/read");
                for (String name : List.of("earliest", "latest", "filters", "openpmd-api", "refused")) {
                    Bundle file = fixtures.select(name + ".h5");
                    file.files().remove(name + ".h5.txt");
                    seeds.add(file);
                }
                seeds.addAll(written("h5", "none", "deflate"));
            }
            case "hdf5-links" -> {
                Bundle fixtures = fixtures("hdf5/linked");
                for (String name : List.of("master", "latest", "broken")) {
                    Bundle files = fixtures.select(name + ".h5", "ranks/", "side.h5");
                    files.files().remove(name + ".h5.txt");
                    seeds.add(files);
                }
            }
            case "strings" -> {
                for (String name : List.of("strings_earliest.h5", "strings_latest.h5")) {
                    Bundle file = fixtures("hdf5/read").select(name);
                    file.files().remove(name + ".txt");
                    seeds.add(file);
                }
                seeds.addAll(arraysIn(unpacked("strings.zip")));
                for (String extension : List.of("h5", "zarr", "bp5", "json")) {
                    seeds.add(written("own." + extension, Seeds::writeStrings));
                }
            }
            case "zarr" -> {
                seeds.addAll(foreignStores());
                seeds.addAll(written("zarr", "none", "zstd"));
            }
            case "bp5" -> {
                seeds.add(fixtures("fuzz").select("tiny.bp5/"));
                seeds.add(fixtures("bp").select("steps.bp5/"));
                seeds.add(fixtures("bp").select("ranks.bp5/"));
                seeds.addAll(written("bp5", "none", "zstd", "bzip2"));
            }
            case "bp4" -> {
                seeds.add(fixtures("bp").select("groups.bp"));
                seeds.add(fixtures("bp").select("blosc.bp4/"));
                seeds.add(fixtures("fuzz").select("tiny.bp4/"));
            }
            case "json", "toml" -> {
                seeds.add(fixtures("json").select("long." + format));
                seeds.add(fixtures("json").select("short." + format));
                seeds.addAll(written(format, "none"));
            }
            default -> throw new IllegalArgumentException("there are no seeds for " + format);
        }
        return seeds;
    }

    private static List<byte[]> bloscChunks() throws IOException {
        return Files.readAllLines(Peers.inProject("testdata/fixtures/codecs/chunks.txt")).stream()
                .filter(line -> line.startsWith("blosc "))
                .map(line -> Base64.getDecoder().decode(line.substring(line.lastIndexOf(' ') + 1)))
                .toList();
    }

    /** An input of {@link DecoderTarget}, with the checksum of what its writer decodes it to. */
    record Chunk(byte[] input, long decodedCrc) {}

    static List<Chunk> chunksOf(String decoder) throws IOException {
        return Files.readAllLines(Peers.inProject("testdata/fixtures/codecs/foreign.txt")).stream()
                .map(line -> line.split(" "))
                .filter(words -> words[0].equals(decoder))
                .map(words -> new Chunk(Base64.getDecoder().decode(words[2]), Long.parseLong(words[1])))
                .toList();
    }

    private static Bundle fixtures(String directory) throws IOException {
        return Bundle.of(Peers.inProject("testdata/fixtures/" + directory));
    }

    private static List<Bundle> foreignStores() throws IOException {
        Bundle all = unpacked("stores.zip");
        List<Bundle> stores = new ArrayList<>(List.of(all.select("series.zarr/")));
        stores.addAll(arraysIn(all));
        return stores;
    }

    private static Bundle unpacked(String archive) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Peers.inProject("testdata/fixtures/zarr/" + archive))) {
            return Bundle.of(zip.getPath("/"));
        }
    }

    /** Each array becomes a store of its own, since small inputs are fuzzed faster. */
    private static List<Bundle> arraysIn(Bundle all) {
        List<Bundle> stores = new ArrayList<>();
        for (String path : all.files().keySet()) {
            String[] names = path.split("/", -1);
            if (names.length == 3
                    && path.startsWith("v")
                    && List.of("zarr.json", ".zarray").contains(names[2])) {
                stores.add(all.select(names[0] + "/" + names[1] + "/", "v2.zarr/.zgroup", "v3.zarr/zarr.json")
                        .select(names[0]));
            }
        }
        return stores;
    }

    private static List<Bundle> written(String extension, String... compressions) throws IOException {
        List<Bundle> series = new ArrayList<>();
        for (String compression : compressions) {
            series.add(written("own." + extension, path -> write(path, Compression.parse(compression))));
        }
        return series;
    }

    private static Bundle written(String name, Consumer<Path> writer) throws IOException {
        Path directory = Files.createTempDirectory("seed");
        try {
            writer.accept(directory.resolve(name));
            return Bundle.of(directory).select(name);
        } finally {
            Storages.LOCAL.deleteTree(directory);
        }
    }

    private static void writeStrings(Path path) {
        try (Series series = Series.create(path.toString())) {
            series.root().setAttribute("date", "2026-01-01 00:00:00 +0000");
            Iteration iteration = series.createIteration(0);
            iteration.group().createDataset("deck", Attribute.of("steps = 5"));
            iteration
                    .group()
                    .createDataset(
                            "table", Attribute.of(List.of("a", "", "bc", "ü")).withShape(2, 2));
            iteration.commit();
        }
    }

    private static void write(Path path, Compression compression) {
        Options options =
                Options.defaults().withDatasets(DatasetOptions.defaults().withCompression(compression));
        try (Series series = Series.create(path, options)) {
            series.root().setAttribute("date", "2026-01-01 00:00:00 +0000");
            Sample.write(series, 0);
            Iteration iteration = Sample.fill(series.createIteration(10));
            iteration.setAttribute("names", Attribute.of(List.of("a", "bc")));
            iteration.mesh("E").createConstant("y", Attribute.of(2.5), 2, 3);
            iteration.species("e").setPatches(List.of(new Patch(0, 3, Map.of("x", 0.0), Map.of("x", 1.0))));
            iteration
                    .group()
                    .createDataset(
                            "chunked",
                            DataType.INT32,
                            new long[] {6, 50},
                            DatasetOptions.defaults().withChunks(4, 32))
                    .store(new int[300]);
            iteration.commit();
        }
    }
}
