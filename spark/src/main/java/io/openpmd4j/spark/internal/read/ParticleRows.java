package io.openpmd4j.spark.internal.read;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Direction;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.vectorized.ColumnVector;

/** One row for each particle: its stored components, or the SI quantities of {@link Particles}. */
final class ParticleRows extends Rows {
    private final ParticleSpecies species;
    private final Particles particles;
    private final List<String> computed = new ArrayList<>();

    ParticleRows(Iteration iteration, ParticleSpecies species, Source source) {
        super(
                iteration,
                species,
                Box.whole(species.count()),
                species.records().stream()
                        .flatMap(record -> record.components().stream())
                        .toList(),
                source);
        boolean si = source.si();
        this.species = species;
        Particles all = source.trusting() ? Particles.of(species).trustingBounds() : Particles.of(species);
        particles = source.direction().isEmpty() ? all : all.along(Direction.parse(source.direction()));
        add(INDEX, new AxisColumn(shape(), 0, null, Metadata::empty));
        for (ParticleRecord record : species.records()) {
            // An id has no unit, and a double cannot hold every one.
            if (!si || (record.name().equals("id") && record.isScalar())) {
                record.components().forEach(component -> addStored(record, component, false));
            }
        }
        if (si) {
            List<String> quantities = particles.quantities();
            for (String quantity : quantities) {
                if (!isRepeated(quantity, quantities)) {
                    add(quantity, new Quantity(quantity));
                    computed.add(quantity);
                }
            }
        }
    }

    /** Returns whether a stored quantity is there under a short name too, or is an offset that another includes. */
    private static boolean isRepeated(String quantity, List<String> all) {
        String base = quantity.replaceFirst("Offset(?=/|$)", "");
        return (!base.equals(quantity) && all.contains(base)) || ColumnMetadata.SHORT_NAMES.containsValue(quantity);
    }

    @Override
    List<String> assumptions() {
        // Asking for a quantity notes what it rests on.
        computed.stream()
                .filter(name -> !species.recordNames().contains(name.split("/", -1)[0]))
                .forEach(particles::unit);
        return Stream.concat(super.assumptions().stream(), particles.assumptions().stream())
                .toList();
    }

    /** Computes all quantities from one batch, so that a component is read once however many need it. */
    @Override
    List<ColumnVector> readTogether(List<Column> wanted, Box box) {
        Map<Quantity, double[]> values = new HashMap<>();
        for (Column column : wanted) {
            if (column instanceof Quantity quantity) {
                values.put(quantity, new double[(int) box.count()]);
            }
        }
        if (!values.isEmpty()) {
            particles.within(box).forEachBatch(batch -> {
                int row = (int) (batch.index(0) - box.offset(0));
                values.forEach(
                        (quantity, into) -> System.arraycopy(batch.values(quantity.name), 0, into, row, batch.size()));
            });
        }
        return wanted.stream()
                .map(column -> {
                    double[] found = column instanceof Quantity quantity ? values.get(quantity) : null;
                    return found != null ? new ArrayVector(column.type(), found) : column.read(box);
                })
                .toList();
    }

    private final class Quantity implements Column {
        private final String name;

        Quantity(String name) {
            this.name = name;
        }

        @Override
        public DataType type() {
            return DataTypes.DoubleType;
        }

        @Override
        public Metadata metadata() {
            if (ColumnMetadata.SHORT_NAMES.containsKey(name)
                    && particles.unit(name).isEmpty()) {
                return ColumnMetadata.ofPureNumber();
            }
            String record = name.split("/", -1)[0];
            return species.recordNames().contains(record)
                    ? ColumnMetadata.of(species.record(record)).build()
                    : Metadata.empty();
        }

        @Override
        public ColumnVector read(Box box) {
            return new ArrayVector(type(), particles.within(box).load(name));
        }

        @Override
        public List<Box> outside(Bounds bounds) {
            if (bounds.admitsNaN()) {
                return List.of();
            }
            List<Box> candidates = bounds.minimum() > bounds.maximum()
                    ? List.of()
                    : particles
                            .between(name, bounds.minimum(), bounds.maximum())
                            .candidates();
            return Regions.without(List.of(shape()), candidates);
        }
    }
}
