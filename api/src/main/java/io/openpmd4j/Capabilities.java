package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.locate.Formats;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a backend can write. {@link Series#capabilities} gives those of an open series. */
public final class Capabilities {
    private final Format format;

    Capabilities(Format format) {
        this.format = format;
    }

    /** Returns those of a backend on the class path, by a name such as {@code hdf5}. */
    public static Capabilities of(String backend) {
        return new Capabilities(Formats.named(backend.toLowerCase(Locale.ROOT)));
    }

    /** Returns those of every backend on the class path. */
    public static List<Capabilities> all() {
        return Formats.names().stream().map(Capabilities::of).toList();
    }

    /** Returns the backend's name. */
    public String backend() {
        return format.name();
    }

    /** Returns the extensions of its files, without the dot and with the usual one first. */
    public List<String> extensions() {
        return format.extensions();
    }

    /** Returns its encodings; the first is that of a name without {@code %T}. */
    public List<Encoding> encodings() {
        return Stream.concat(format.encodings().stream(), Stream.of(Encoding.FILE))
                .toList();
    }

    /** Returns whether ranks or tasks can write one series together. */
    public boolean writesInParallel() {
        return format.hasParts();
    }

    /** Returns the element types that a dataset can have. */
    public Set<DataType> datasetTypes() {
        return accepted(DataType.class, type -> checkDataset(type, Compression.NONE));
    }

    /** Returns the element types that an attribute can have. */
    public Set<DataType> attributeTypes() {
        return accepted(
                DataType.class,
                type -> format.limits(Encoding.FILE)
                        .checkAttribute(
                                true,
                                "",
                                "any",
                                type == DataType.STRING
                                        ? Attribute.of("")
                                        : Attribute.ofBytes(type, ByteBuffer.allocate(type.size()))));
    }

    /** Returns the compressions that it writes, {@code NONE} among them. */
    public Set<Compression.Algorithm> compressions() {
        return accepted(
                Compression.Algorithm.class,
                algorithm -> checkDataset(DataType.FLOAT64, Compression.parse(algorithm.toString())));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Capabilities that && format == that.format;
    }

    @Override
    public int hashCode() {
        return backend().hashCode();
    }

    @Override
    public String toString() {
        return backend() + ": encodings " + encodings() + ", compressions " + compressions()
                + (writesInParallel() ? ", parallel writing" : "");
    }

    private void checkDataset(DataType type, Compression compression) {
        format.limits(Encoding.FILE)
                .checkDataset(true, "any", new DatasetSpec(type, Box.whole(1), false, new long[0], compression));
    }

    /** Puts each candidate to the checks that a writer meets, so that this class cannot disagree with them. */
    private static <E extends Enum<E>> Set<E> accepted(Class<E> candidates, Consumer<E> check) {
        Set<E> accepted = EnumSet.allOf(candidates);
        for (E candidate : candidates.getEnumConstants()) {
            try {
                check.accept(candidate);
            } catch (UnsupportedFeatureException refused) {
                accepted.remove(candidate);
            }
        }
        return Collections.unmodifiableSet(accepted);
    }
}
