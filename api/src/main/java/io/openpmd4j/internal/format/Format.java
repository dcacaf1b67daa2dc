package io.openpmd4j.internal.format;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A file format, found by {@code ServiceLoader}. It must be cheap to construct, and load none of its parsers until used.
 *
 * <p>A format knows one container at a time. File patterns, one file per iteration, the writer's lock, finding
 * iterations in a tree and adding the file's name to errors are all done for it.
 */
public interface Format {
    /** The name that the option {@code backend} uses, in lower case. */
    String name();

    /** The extensions, in lower case and without the dot; the usual one first. */
    List<String> extensions();

    /** The encodings that one container can hold; the first is the default. File encoding is always added. */
    List<Encoding> encodings();

    /** Returns whether an existing path is of this format, judged cheaply by its content. */
    boolean recognizes(ReadableStorage storage, Path path);

    /** What a new container with this encoding cannot hold. */
    Limits limits(Encoding encoding);

    /** The files of a directory of this format that opening it reads, for a remote storage to fetch together. */
    default List<String> firstFiles() {
        return List.of();
    }

    /** The file without which a directory is no container to any reader; an object store gets it last. */
    default String marker() {
        return firstFiles().isEmpty() ? "" : firstFiles().get(0);
    }

    /** Whether a container takes an iteration by new files alone, as it must in an object store. */
    default boolean growsByNewFiles() {
        return false;
    }

    /** Opens a container, reading as little as lets it list the root. */
    ContainerReader open(FormatContext context, Path path);

    /**
     * Starts a container at a path that does not exist, in a directory that does. Whenever the process dies, the path is
     * either absent or a container that opens; use {@link Staging#beside} to get there.
     *
     * <p>With {@link Encoding#FILE} the path is hidden already: the caller writes the root and one iteration, publishes
     * once, closes, and then renames the container and syncs its directory. The format need only sync its content.
     */
    ContainerWriter create(FormatContext context, Path path, Encoding encoding);

    /**
     * Continues a container that this library or another wrote, first removing what a killed writer left. The encoding
     * is the container's own, group or variable. It must refuse, before it changes anything, what it cannot continue.
     */
    ContainerWriter append(FormatContext context, Path path, Encoding encoding);

    /** Whether the standard fixes the types of attributes in this format, so that {@code check} holds files to them. */
    default boolean hasStandardTypes() {
        return false;
    }

    /** Returns, as a sentence, what other programs need beyond their usual build to read data with this compression. */
    default Optional<String> needsOfReaders(Compression compression) {
        return Optional.empty();
    }

    /** Whether an element in no stored block is missing. Otherwise it has the fill value, which is data. */
    default boolean showsGaps() {
        return false;
    }

    /** Whether an element that we do not store stays missing. */
    default boolean keepsGaps() {
        return false;
    }

    /** Whether its writers take {@linkplain io.openpmd4j.internal.tree.Draft#isEdit edits} and changes to the stored root. */
    default boolean edits() {
        return false;
    }

    /** Whether several processes can write one container, by way of {@link #parts}. */
    default boolean hasParts() {
        return false;
    }

    default PartFormat parts() {
        throw new UnsupportedFeatureException(
                "the " + name()
                        + " backend takes one writer at a time; choose one that takes several, or let each process write a series of its own and join them with openpmd merge");
    }

    /** Whether names with this extension, in lower case and without the dot, are those of {@link #streams}. */
    default boolean isStreamExtension(String extension) {
        return false;
    }

    default StreamFormat streams() {
        throw new UnsupportedOperationException("this format has no streams");
    }

    /**
     * Tidies up after a killed writer, without touching committed data, and returns a sentence for each thing done. No
     * writer of ours is alive.
     */
    List<String> repair(FormatContext context, Path path);
}
