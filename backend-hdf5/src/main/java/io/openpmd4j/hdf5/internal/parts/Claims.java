package io.openpmd4j.hdf5.internal.parts;

import com.google.common.base.Suppliers;
import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The boxes of one dataset that writers put straight into their final place. That cannot be taken back, so a writer first
 * claims its boxes, then looks at the others' claims, and writes only what nobody else has claimed. Of two that overlap, at
 * least one sees the other.
 *
 * <pre>
 * at_LAYOUT              the dataset's range of the file, from whoever created the directory. Deleting it ends the claiming
 * OWNER_SERIAL_BOX       a claim of one box
 * OWNER_SERIAL_BOX_list  a claim of the boxes in this file, which lie within that one; BOX is left out if it is too long
 * </pre>
 */
final class Claims {
    private static final String LAYOUT = "at_";
    private static final String LIST = "_list";
    private static final int MAX_BOX_DIGITS = 128;

    /**
     * How long to wait for the creator of the directory to name the layout, before writing twice instead. It may be dead,
     * or only queueing with a thousand others for its range.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final WritableStorage storage;
    private final DatasetSpec spec;
    private final Path directory;
    private final Map<String, Claim> known = new HashMap<>();
    private boolean waited;
    private int serial;

    /** @param bounds null if the name does not have them */
    private record Claim(@Nullable Box bounds, Supplier<List<Box>> boxes) {}

    /** Writers that declare a dataset differently, which the join will refuse, must not share a range meanwhile. */
    Claims(WritableStorage storage, Path iteration, String path, DatasetSpec spec) {
        this.storage = storage;
        this.spec = spec;
        byte[] key = new WireOutput().text(path).spec(spec).toBytes();
        directory = iteration.resolve(UUID.nameUUIDFromBytes(key).toString());
    }

    /** Returns the layout that all writers use, which is the proposed one if this is the first; null if there is none. */
    @Nullable
    RawLayout agree(SharedFile file, @Nullable RawLayout proposed) {
        if (proposed != null) {
            file.createDirectory(file.directory());
            if (file.createDirectory(directory)) {
                RawLayout layout =
                        new RawLayout(spec, proposed.chunk(), file.end().reserve((long) proposed.bytes()));
                storage.create(directory.resolve(nameOf(layout))).close();
                return layout;
            }
        } else if (storage.kind(directory) == Kind.ABSENT) {
            return null;
        }
        Backoff wait = new Backoff(Duration.ofNanos(100_000));
        do {
            for (String name : storage.list(directory)) {
                if (name.startsWith(LAYOUT)) {
                    return RawLayout.read(spec, decode(name.substring(LAYOUT.length())));
                }
            }
        } while (!waited && wait.pause(PATIENCE));
        waited = true;
        return null;
    }

    /** Claims boxes that do not overlap, and returns the parts of them that the owner may write. */
    List<Box> claim(String owner, RawLayout layout, List<Box> boxes) {
        Box bounds = Boxes.enclosing(boxes);
        post(owner, bounds, boxes);
        List<String> names = storage.list(directory);
        if (!names.contains(nameOf(layout))) {
            return List.of();
        }
        List<Box> taken = new ArrayList<>();
        for (String name : names) {
            if (isClaim(name) && !ownerOf(name).equals(owner)) {
                Claim claim = known.computeIfAbsent(name, this::parse);
                if (claim.bounds() == null || Boxes.sharedCount(claim.bounds(), bounds) > 0) {
                    taken.addAll(claim.boxes().get());
                }
            }
        }
        return BoxIndex.without(boxes, taken);
    }

    /** Ends the claiming, and returns all who may have written to the range, or may yet. */
    Set<String> close(RawLayout layout) {
        storage.delete(directory.resolve(nameOf(layout)));
        Set<String> owners = new HashSet<>();
        for (String name : storage.list(directory)) {
            if (isClaim(name)) {
                owners.add(ownerOf(name));
            }
        }
        return owners;
    }

    private void post(String owner, Box bounds, List<Box> boxes) {
        String start = owner + "_" + serial++ + "_";
        String box = HexFormat.of().formatHex(new WireOutput().box(bounds).toBytes());
        if (boxes.size() == 1 && box.length() <= MAX_BOX_DIGITS) {
            storage.create(directory.resolve(start + box)).close();
            return;
        }
        WireOutput out = new WireOutput();
        MessageFile.post(
                storage,
                directory.resolve("." + owner),
                directory.resolve(start + (box.length() <= MAX_BOX_DIGITS ? box : "") + LIST),
                List.of(out.list(boxes, out::box).toBytes()));
    }

    private Claim parse(String name) {
        String digits = name.split("_", -1)[2];
        Box bounds = digits.isEmpty() ? null : decode(digits).box();
        if (bounds != null && !name.endsWith(LIST)) {
            return new Claim(bounds, () -> List.of(bounds));
        }
        return new Claim(bounds, Suppliers.memoize(() -> {
            WireInput in = new WireInput(MessageFile.read(storage, directory.resolve(name), 0));
            return in.list(in::box);
        }));
    }

    private static boolean isClaim(String name) {
        return !name.startsWith(".") && !name.startsWith(LAYOUT);
    }

    private static String ownerOf(String name) {
        return name.substring(0, name.indexOf('_'));
    }

    private static String nameOf(RawLayout layout) {
        return LAYOUT + HexFormat.of().formatHex(layout.toBytes());
    }

    private static WireInput decode(String digits) {
        return new WireInput(HexFormat.of().parseHex(digits));
    }
}
