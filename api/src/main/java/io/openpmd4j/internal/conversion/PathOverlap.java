package io.openpmd4j.internal.conversion;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.locate.IterationFiles;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a job whose output would harm one of its inputs, or that would read a file twice. */
public final class PathOverlap {
    private PathOverlap() {}

    public static void requireApart(JobSettings settings, Location target) {
        Set<Path> outputs = realPaths(target);
        Set<Path> seen = new HashSet<>();
        for (Path input : settings.inputs) {
            if (Locator.toStream(input, settings.inputOptions) != null) {
                continue;
            }
            Location source = Locator.toRead(input, settings.inputOptions);
            try {
                requireApart(settings, input, source, target, outputs, seen);
            } finally {
                source.storage().release();
            }
        }
    }

    private static void requireApart(
            JobSettings settings, Path input, Location source, Location target, Set<Path> outputs, Set<Path> seen) {
        Set<Path> containers = realPaths(source);
        // The output may lie in a container of the input, or may replace a directory around one.
        if (joins(target, source)
                || liesIn(realPath(target.directory()), containers)
                || outputs.stream().anyMatch(path -> liesIn(path, containers))
                || containers.stream().anyMatch(path -> liesIn(path, outputs))) {
            throw new MisuseException("the output overlaps the input " + input + "; give it another name")
                    .at(settings.output.toString());
        }
        for (Path container : settings.inputs.size() > 1 ? source.containers() : List.<Path>of()) {
            if (!seen.add(realPath(container))) {
                throw new MisuseException("it is among the inputs twice").at(container.toString());
            }
        }
    }

    /** Returns whether the input's pattern would take the output's files for its own. */
    private static boolean joins(Location target, Location source) {
        FilePattern reading = source.pattern();
        if (reading == null || !realPath(source.directory()).equals(realPath(target.directory()))) {
            return false;
        }
        FilePattern writing = target.pattern();
        for (long index :
                IterationFiles.scan(source.storage(), reading).indices().toArray()) {
            Path written = writing == null ? target.path() : writing.fileOf(index);
            if (reading.indexOf(String.valueOf(written.getFileName())).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static boolean liesIn(Path path, Set<Path> places) {
        return Stream.iterate(path, Objects::nonNull, Path::getParent).anyMatch(places::contains);
    }

    private static Set<Path> realPaths(Location series) {
        return series.containers().stream().map(PathOverlap::realPath).collect(Collectors.toSet());
    }

    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException notThereYet) {
            return path.toAbsolutePath().normalize();
        }
    }
}
