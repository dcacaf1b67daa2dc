package io.openpmd4j.hdf5.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.read.Hdf5Reader;
import io.openpmd4j.hdf5.internal.read.Listing;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gets and compares the lines of a {@link Listing}, as our reader and as h5py see a file. */
final class Listings {
    private Listings() {}

    /** Uses libhdf5 1.14 with the filter plugins; the other scripts use the current libhdf5. */
    static List<Set<String>> byH5py(List<Path> files) {
        List<Object> arguments = new ArrayList<>(List.of(Peers.inProject("testdata/peers/hdf5/listing.py")));
        arguments.addAll(files);
        Peers.run("hdf5-filters", "python", arguments.toArray()).succeeded();
        List<Set<String>> listings = new ArrayList<>();
        try {
            for (Path file : files) {
                listings.add(new TreeSet<>(Files.readAllLines(Path.of(file + ".txt"))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return listings;
    }

    static Set<String> byOurReader(Path file) {
        List<Problem> problems = new ArrayList<>();
        try (ContainerReader reader =
                Hdf5Reader.open(new FormatContext(Storages.LOCAL, Options.defaults(), problems::add), file)) {
            Set<String> lines = of(reader);
            assertThat(problems).isEmpty();
            return lines;
        }
    }

    static Set<String> of(ContainerReader reader) {
        return new TreeSet<>(Listing.of(reader.root()));
    }

    /** Shows only what differs, which AssertJ is slow to find in long listings. */
    static void assertSame(Set<String> actual, Set<String> expected) {
        assertThat(someOnlyIn(actual, expected)).isEqualTo(someOnlyIn(expected, actual));
    }

    private static List<String> someOnlyIn(Set<String> lines, Set<String> others) {
        return lines.stream().filter(line -> !others.contains(line)).limit(10).toList();
    }
}
