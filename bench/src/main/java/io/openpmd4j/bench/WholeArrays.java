package io.openpmd4j.bench;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Rank;
import java.nio.DoubleBuffer;

/** A vector field and a species, each array stored in one piece. The subclasses read less, or store more. */
class WholeArrays implements Content {
    final Size size;
    final double[] values;

    WholeArrays(Size size) {
        this.size = size;
        values = size.signal();
    }

    @Override
    public long iterations() {
        return size.iterations();
    }

    @Override
    public void store(Iteration iteration) {
        size.fill(iteration, values);
    }

    @Override
    public double load(Iteration iteration) {
        double checksum = 0;
        for (String axis : Size.AXES) {
            checksum += loadWhole(iteration.mesh("E").component(axis));
            for (String name : Size.RECORDS) {
                checksum +=
                        loadWhole(iteration.species("electrons").record(name).component(axis));
            }
        }
        return checksum;
    }

    final double loadWhole(Component component) {
        return loadBox(component, component.box());
    }

    final double loadBox(Component component, Box box) {
        component.loadInto(box, values);
        return Checksum.of(values, box.count(), 1);
    }

    /** Reads the three middle planes of one component. */
    static final class Planes extends WholeArrays {
        Planes(Size size) {
            super(size);
        }

        @Override
        public double load(Iteration iteration) {
            Component x = iteration.mesh("E").component("x");
            double checksum = 0;
            for (int axis = 0; axis < 3; axis++) {
                checksum += loadBox(x, x.box().withRange(axis, size.edge() / 2, 1));
            }
            return checksum;
        }
    }

    /** Stores one rank's rows of each array. */
    static final class Slabs extends WholeArrays {
        private final Rank rank;

        Slabs(Size size, Rank rank) {
            super(size);
            this.rank = rank;
        }

        @Override
        public void store(Iteration iteration) {
            Mesh field = iteration.createMesh("E", Grid.cartesian("z", "y", "x"));
            for (String axis : Size.AXES) {
                storeRows(field.createComponent(axis, DataType.FLOAT64, size.edge(), size.edge(), size.edge()));
            }
            ParticleSpecies electrons = iteration.createSpecies("electrons", size.particles());
            for (String name : Size.RECORDS) {
                ParticleRecord record = electrons.createRecord(name);
                for (String axis : Size.AXES) {
                    storeRows(record.createComponent(axis, DataType.FLOAT64));
                }
            }
        }

        private void storeRows(Component component) {
            Box all = component.box();
            long first = all.extent(0) * rank.number() / rank.count();
            Box own = all.withRange(0, first, all.extent(0) * (rank.number() + 1) / rank.count() - first);
            long rowLength = all.count() / all.extent(0);
            component.store(own, DoubleBuffer.wrap(values, (int) (first * rowLength), (int) own.count()));
        }
    }

    /** Reads one component. */
    static final class OneComponent extends WholeArrays {
        OneComponent(Size size) {
            super(size);
        }

        @Override
        public double load(Iteration iteration) {
            return loadWhole(iteration.mesh("E").component("x"));
        }
    }

    /** One component of 8 GiB, in slabs as large as the bulk field. */
    static final class Huge extends WholeArrays {
        Huge() {
            super(Size.bulk());
        }

        @Override
        public long iterations() {
            return 1;
        }

        @Override
        public void store(Iteration iteration) {
            int edge = size.edge();
            Component x = iteration
                    .createMesh("E", Grid.cartesian("z", "y", "x"))
                    .createComponent("x", DataType.FLOAT64, Variables.scaled(512) * edge, edge, edge);
            for (Box slab : x.box().split(values.length)) {
                x.store(slab, values);
            }
        }

        @Override
        public double load(Iteration iteration) {
            Component x = iteration.mesh("E").component("x");
            double checksum = 0;
            for (Box slab : x.box().split(values.length)) {
                checksum += loadBox(x, slab);
            }
            return checksum;
        }
    }
}
