package io.openpmd4j;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.parts.SharedDirectory;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.options.Options;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The right to write parts of one {@link SharedIteration}, until that ends. It is small and immutable, and can be sent to
 * any process that runs the same version of this library and sees the series under the same path.
 */
public final class PartToken implements Serializable {
    private static final long serialVersionUID = 1;

    /** Where the parts go. */
    private final SharedDirectory directory;

    /** The attributes of the root that say how an iteration is laid out, as names and values in turn. */
    private final String[] layout;

    PartToken(SharedDirectory directory, Map<String, String> layout) {
        this.directory = directory;
        this.layout = layout.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new);
    }

    /** Returns the iteration's index, which is unsigned. */
    public long index() {
        return directory.index();
    }

    /**
     * Starts an attempt at a part, which waits for no other. Several attempts at one part may run, one after another or at
     * once: the last to commit counts, and nothing of the others.
     *
     * @param number the part, from 0
     * @param options how to buffer, compress and chunk. The durability and {@code plainTree} are those of the driver
     */
    public Part createPart(int number, Options options) {
        if (number < 0) {
            throw new MisuseException("there is no part " + number + "; parts count from 0").at(directory.place());
        }
        Options own = directory.overrule(options);
        Series series = Series.on(directory.attempt(number, own), own);
        try {
            for (int i = 0; i < layout.length; i += 2) {
                series.root().setAttribute(layout[i], layout[i + 1]);
            }
            return new Part(series, series.createIteration(index()));
        } catch (RuntimeException e) {
            throw Cleanup.after(e, series::close);
        }
    }
}
