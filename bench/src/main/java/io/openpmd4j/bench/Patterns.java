package io.openpmd4j.bench;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import java.nio.FloatBuffer;
import java.util.List;

/** One iteration of the workloads that store the way simulation codes do. */
final class Patterns {
    private Patterns() {}

    /** A vector field of 192 MiB, stored in tiles and loaded whole. */
    static final class TiledField implements Content {
        static final int EDGE = 256;
        static final int SAMPLE = 1_234_567;

        final float[] values = new float[EDGE * EDGE * EDGE];
        final List<Box> tiles = Tiles.of(Variables.text("TILES", "32 32 0"), EDGE);
        private final boolean deferred;

        TiledField() {
            String method = Variables.text("STORE", "storeDeferred");
            deferred = method.equals("storeDeferred");
            if (!deferred && !method.equals("store")) {
                throw new MisuseException("STORE must be store or storeDeferred, not " + method);
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = (float) (i % 1021);
            }
        }

        @Override
        public long iterations() {
            return Variables.scaled(5);
        }

        @Override
        public void store(Iteration iteration) {
            Mesh field = iteration.createMesh("B", Grid.cartesian("z", "y", "x"));
            for (String axis : Size.AXES) {
                Component component = field.createComponent(axis, DataType.FLOAT32, EDGE, EDGE, EDGE);
                for (Box tile : tiles) {
                    FloatBuffer cells = FloatBuffer.wrap(values, 0, (int) tile.count());
                    if (deferred) {
                        component.storeDeferred(tile, cells);
                    } else {
                        component.store(tile, cells);
                    }
                }
            }
        }

        @Override
        public double load(Iteration iteration) {
            double checksum = 0;
            for (Component component : iteration.mesh("B").components()) {
                component.loadInto(component.box(), values);
                checksum += Checksum.of(values, SAMPLE);
            }
            return checksum;
        }
    }

    /** Eight species of nine short arrays. */
    static final class ManySpecies implements Content {
        static final int ARRAYS = 8 * 9;
        static final int SAMPLE = 7;
        private static final List<String> RECORDS = List.of("position", "positionOffset", "momentum");

        final double[] values = new double[2000];

        ManySpecies() {
            for (int i = 0; i < values.length; i++) {
                values[i] = i;
            }
        }

        @Override
        public long iterations() {
            return Variables.scaled(300);
        }

        @Override
        public void store(Iteration iteration) {
            for (int number = 0; number < 8; number++) {
                ParticleSpecies species = iteration.createSpecies("s" + number, values.length);
                for (String name : RECORDS) {
                    ParticleRecord record = species.createRecord(name);
                    for (String axis : Size.AXES) {
                        record.createComponent(axis, DataType.FLOAT64).store(values);
                    }
                }
            }
        }

        @Override
        public double load(Iteration iteration) {
            double checksum = 0;
            for (ParticleSpecies species : iteration.species()) {
                for (ParticleRecord record : species.records()) {
                    for (Component component : record.components()) {
                        component.loadInto(component.box(), values);
                        checksum += Checksum.of(values, values.length, SAMPLE);
                    }
                }
            }
            return checksum;
        }
    }
}
