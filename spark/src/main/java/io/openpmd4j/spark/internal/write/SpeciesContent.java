package io.openpmd4j.spark.internal.write;

import com.google.common.collect.Maps;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;

/** Particles. Each part appends its own to the species that it meets, so they stay in the order of the rows. */
record SpeciesContent(List<ComponentField> fields) implements Content {
    private static final int FIRST_ROWS = 1024;

    @Override
    public Writer writerTo(Iteration part, int bufferRows) {
        Map<String, Buffers> all = new HashMap<>();
        return new Writer() {
            @Override
            public void write(InternalRow row, String species) {
                Buffers buffers = all.get(species);
                if (buffers == null) {
                    buffers = new Buffers(part.createSpecies(species), fields, row);
                    all.put(species, buffers);
                }
                buffers.add(row, bufferRows / all.size());
            }

            @Override
            public Map<String, String> finish() {
                all.values().forEach(Buffers::append);
                return new HashMap<>(Maps.transformValues(all, buffers -> buffers.species.path()));
            }
        };
    }

    /** Declares a species that has no rows, and returns its path. */
    String declareIn(Iteration part, String name) {
        ParticleSpecies species = part.createSpecies(name);
        fields.forEach(field -> field.createIn(species));
        return species.path();
    }

    /** The first row decides which components a species has. */
    private static final class Buffers {
        private final ParticleSpecies species;
        private final List<ComponentField> absent;
        private final ComponentField[] fields;
        private final Component[] components;
        private final ByteBuffer[] buffers;
        private int capacity = FIRST_ROWS;
        private int rows;

        Buffers(ParticleSpecies species, List<ComponentField> all, InternalRow first) {
            this.species = species;
            absent = all.stream().filter(field -> field.isNullIn(first)).toList();
            fields = all.stream().filter(field -> !field.isNullIn(first)).toArray(ComponentField[]::new);
            components = Stream.of(fields).map(field -> field.createIn(species)).toArray(Component[]::new);
            buffers = Stream.of(fields).map(field -> field.newBuffer(capacity)).toArray(ByteBuffer[]::new);
        }

        void add(InternalRow row, int room) {
            for (ComponentField field : absent) {
                if (!field.isNullIn(row)) {
                    throw Tally.partlyNull(field, species.name());
                }
            }
            for (int i = 0; i < fields.length; i++) {
                if (fields[i].isNullIn(row)) {
                    throw Tally.partlyNull(fields[i], species.name());
                }
                fields[i].copy(row, buffers[i]);
            }
            if (++rows == capacity) {
                append();
                if (capacity < room) {
                    capacity = Math.min(room, 8 * capacity);
                    Arrays.setAll(buffers, i -> fields[i].newBuffer(capacity));
                }
            }
        }

        void append() {
            for (int i = 0; i < buffers.length && rows > 0; i++) {
                components[i].append(buffers[i].flip());
                buffers[i].clear();
            }
            rows = 0;
        }
    }
}
