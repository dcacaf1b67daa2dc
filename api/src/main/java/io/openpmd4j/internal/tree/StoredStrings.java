package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.StringBox;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What has been stored in a dataset of strings. They have no fixed size, so they do not pass through the write buffer: like
 * attributes, they stay with the draft until it is published. Immutable, and a store costs only what it adds.
 */
public final class StoredStrings {
    public static final StoredStrings NONE = new StoredStrings(null, new StringBox(Box.whole(0)));

    private final @Nullable StoredStrings earlier;
    private final StringBox latest;
    private final long count;
    private final long bytes;

    private StoredStrings(@Nullable StoredStrings earlier, StringBox latest) {
        this.earlier = earlier;
        this.latest = latest;
        count = latest.box().count() + (earlier == null ? 0 : earlier.count);
        bytes = latest.byteCount() + (earlier == null ? 0 : earlier.bytes);
    }

    /** Adds a store, and now and then forgets what later ones have replaced. */
    StoredStrings with(StringBox stored, Box shape) {
        if (stored.box().equals(shape)) {
            return new StoredStrings(null, stored);
        }
        return new StoredStrings(count > 2 * shape.count() ? new StoredStrings(null, all(shape)) : this, stored);
    }

    /** The last store, which is all that a format's limits have not seen yet. */
    public StringBox latest() {
        return latest;
    }

    public long byteCount() {
        return bytes;
    }

    StringBox all(Box shape) {
        Deque<StringBox> oldestFirst = new ArrayDeque<>();
        for (StoredStrings store = this; store != null && store.count > 0; store = store.earlier) {
            oldestFirst.push(store.latest);
        }
        StringBox all = new StringBox(shape);
        oldestFirst.forEach(store -> store.copyTo(all));
        return all;
    }
}
