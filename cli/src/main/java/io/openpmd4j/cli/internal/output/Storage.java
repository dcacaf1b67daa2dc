package io.openpmd4j.cli.internal.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.Dataset;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What {@code ls} shows of how an array is stored. An array that cannot be loaded is still listed, without this. */
public final class Storage {
    private final Dataset dataset;
    private final Optional<DatasetLayout> layout;

    Storage(Dataset dataset) {
        this.dataset = dataset;
        layout = ifKnown(dataset::layout).filter(known -> known.kind() != DatasetLayout.Kind.CONSTANT);
    }

    /** Returns the codecs and the chunks; empty for plain elements in one piece. */
    String describe() {
        List<String> parts = new ArrayList<>();
        layout.ifPresent(known -> {
            parts.add(String.join(" + ", known.codecs()));
            parts.add(known.chunkShape().length == 0 ? "" : "chunks " + HumanFormat.shape(known.chunkShape()));
            parts.add(known.shardShape().length == 0 ? "" : "shards " + HumanFormat.shape(known.shardShape()));
        });
        parts.removeIf(String::isEmpty);
        return String.join(", ", parts);
    }

    List<String> codecs() {
        return layout.map(DatasetLayout::codecs).orElse(List.of());
    }

    /** Looks at every chunk's size, so it is asked only for what is shown. */
    Optional<Long> bytes() {
        return layout.flatMap(known -> ifKnown(dataset::storedBytes));
    }

    /** Writes the fields of a component's JSON object. */
    public void write(JsonGenerator out, boolean withSize) throws IOException {
        if (layout.isEmpty()) {
            return;
        }
        out.writeFieldName("codecs");
        out.writeArray(codecs().toArray(new String[0]), 0, codecs().size());
        writeShape(out, "chunks", layout.get().chunkShape());
        writeShape(out, "shards", layout.get().shardShape());
        Optional<Long> bytes = withSize ? bytes() : Optional.empty();
        if (bytes.isPresent()) {
            out.writeNumberField("storedBytes", bytes.get());
        }
    }

    private static void writeShape(JsonGenerator out, String name, long[] shape) throws IOException {
        if (shape.length > 0) {
            out.writeFieldName(name);
            out.writeArray(shape, 0, shape.length);
        }
    }

    private static <T> Optional<T> ifKnown(Supplier<T> query) {
        try {
            return Optional.of(query.get());
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException toldByCheck) {
            return Optional.empty();
        }
    }
}
