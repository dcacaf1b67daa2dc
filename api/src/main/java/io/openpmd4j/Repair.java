package io.openpmd4j;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.locate.StagedReplacement;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.OpenHandles;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Tidies up after a killed writer. No series needs this to be read or continued here; other programs' readers may. */
public final class Repair {
    private Repair() {}

    /**
     * Clears a stale "writer active" flag, cuts torn tails and deletes this library's leftovers. Committed data is never
     * touched. It is refused while a writer of this library is alive, or, on Linux, while any process of this machine
     * has the series open for writing; a foreign writer on another machine cannot be seen.
     *
     * @return a warning for each thing done, and an error for each file that is beyond repair
     */
    public static List<Problem> run(Path named, Options options) {
        Path path = Storages.restoreUrl(named);
        Locator.requireWritable(path);
        if (Storages.isUrl(path)) {
            return clearUploads(path, options);
        }
        // A writer that died before its first commit may have left nothing but leftovers.
        boolean absent = Storages.of(path).kind(path) == Kind.ABSENT;
        Location location = absent ? Locator.toWrite(path, options) : Locator.toRead(path, options);
        List<Problem> report = new ArrayList<>();
        WritableStorage.Lock lock = location.lock();
        try (lock) {
            if (new StagedReplacement(location).recover() > 0) {
                report.add(Problem.warning(path.toString(), "moved back what a killed conversion had left aside"));
            }
            List<Path> containers = location.containers();
            List<Path> leftovers = location.leftovers();
            if (containers.isEmpty() && leftovers.isEmpty()) {
                throw new StorageException("no such file or directory").at(path.toString());
            }
            OptionalLong writer = OpenHandles.writerOf(containers);
            if (writer.isPresent()) {
                throw new StorageException("it is being written by process " + writer.getAsLong())
                        .at(location.path().toString());
            }
            FormatContext context = new FormatContext(location.storage(), options, problem -> {});
            for (Path leftover : leftovers) {
                location.deleteLeftover(leftover, context);
                report.add(Problem.warning(leftover.toString(), "deleted this unfinished file"));
            }
            for (Path container : containers) {
                try {
                    location.format()
                            .repair(context, container)
                            .forEach(done -> report.add(Problem.warning(container.toString(), done)));
                } catch (DamagedDataException | UnsupportedFeatureException e) {
                    report.add(Problem.error(
                            container.toString(), e.at(container.toString()).reason()));
                }
            }
        }
        return report;
    }

    /** Containers in an object store are whole or absent, so only uploads can be unfinished. */
    private static List<Problem> clearUploads(Path given, Options options) {
        Path path = given;
        if (!Locator.namesFormat(given, options)) {
            Location found = Locator.toRead(given, options);
            found.storage().release();
            path = found.path();
        }
        Location location = Locator.toWrite(path, options);
        try {
            List<Problem> report = new ArrayList<>();
            if (new StagedReplacement(location).recover() > 0) {
                report.add(Problem.warning(path.toString(), "put in place what a killed conversion had written"));
            }
            for (Path place : location.clearUploads()) {
                report.add(Problem.warning(place.toString(), "removed what a killed writer had not finished"));
            }
            if (report.isEmpty() && location.containers().isEmpty()) {
                throw new StorageException("no such file or directory").at(path.toString());
            }
            return report;
        } finally {
            location.storage().release();
        }
    }
}
