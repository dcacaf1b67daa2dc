package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.Durability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Copies of a file as a kill would leave it before each write of a run, with the listing that each must have. */
record KillStates(List<Path> files, List<Set<String>> listings) {
    /** The run starts with enough iterations for several index nodes, and has a batch, a root change and a removal. */
    static KillStates in(Path directory) {
        Path path = directory.resolve("series.h5");
        List<Set<String>> afterCommit = new ArrayList<>();
        try (ModelledFile file = ModelledFile.create(path)) {
            Draft[] iterations = new Draft[270];
            Arrays.setAll(iterations, i -> Draft.ofIteration(1000L + 2L * i));
            file.publishRoot(iterations);
            afterCommit.add(file.expected());
        }
        List<Path> files = new ArrayList<>();
        List<Integer> commits = new ArrayList<>();
        WatchedStorage storage = new WatchedStorage();
        storage.beforeWrite = () -> {
            files.add(copy(path, directory.resolve(files.size() + ".h5")));
            commits.add((int) storage.count("superblock"));
        };
        try (ModelledFile file =
                ModelledFile.append(ModelledFile.context(storage, Durability.PROCESS), path, afterCommit.get(0))) {
            Draft open = Draft.ofIteration(5);
            file.fill(open, "large", ModelledFile.fixed(DataType.INT64, 5000));
            for (long index : new long[] {1001, 1537, 999}) {
                file.publish(file.smallIteration(index));
                afterCommit.add(file.expected());
            }
            file.root.top().attributes().put("late", Attribute.of("change"));
            file.publishRoot(open, file.smallIteration(1301), file.smallIteration(2000));
            afterCommit.add(file.expected());
            file.remove(2000, 1538, 1537);
            afterCommit.add(file.expected());
            file.publish(file.smallIteration(1537));
            afterCommit.add(file.expected());
        }
        storage.beforeWrite.run();
        return new KillStates(files, commits.stream().map(afterCommit::get).toList());
    }

    static Path copy(Path from, Path to) {
        try {
            return Files.copy(from, to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
