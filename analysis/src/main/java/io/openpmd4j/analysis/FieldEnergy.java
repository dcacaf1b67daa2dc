package io.openpmd4j.analysis;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.mesh.Integral;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The energy in all electromagnetic fields of an iteration, with their refinement levels. */
public final class FieldEnergy {
    /** In farads per metre. */
    private static final double VACUUM_PERMITTIVITY = 8.8541878188e-12;

    private FieldEnergy() {}

    /** Returns the fields that count: {@code E} and {@code B}, or scalar meshes such as {@code Ex}. There may be none. */
    public static List<Field> fields(Iteration iteration) {
        return Stream.concat(named(iteration, "E"), named(iteration, "B")).toList();
    }

    /**
     * Returns {@code energy}, the sum of {@link Field#energy} over the {@link #fields}, and its parts {@code energy.electric}
     * and {@code energy.magnetic}. A part that the iteration has no field for is left out, and with no fields all are.
     */
    public static List<Figure> of(Iteration iteration) {
        List<Figure> figures = new ArrayList<>();
        sum("energy.electric", named(iteration, "E").map(Field::energy).toList(), iteration, figures);
        sum("energy.magnetic", named(iteration, "B").map(Field::energy).toList(), iteration, figures);
        sum("energy", List.copyOf(figures), iteration, figures);
        return List.copyOf(figures);
    }

    static Figure in(Field field) {
        boolean electric = field.unit().equals(UnitDimension.ELECTRIC_FIELD.toString());
        if (!electric && !field.unit().equals(UnitDimension.MAGNETIC_FIELD.toString())) {
            throw field.misuse("an energy needs a field in V/m or T, and this has "
                    + (field.unit().isEmpty() ? "no unit" : field.unit()));
        }
        if (field.view.samples.isComplex() || field.view.samples.costlyAxis() >= 0) {
            throw field.misuse("an energy needs the field itself, not a complex amplitude or an envelope");
        }
        if (field.axes().stream().anyMatch(axis -> !Set.of("m", "rad").contains(axis.unit()))) {
            throw field.misuse("an energy needs axes in space, not " + field.axes());
        }
        Integral integral = new Integral(field.view);
        double factor = VACUUM_PERMITTIVITY / 2 * (electric ? 1 : Constants.SPEED_OF_LIGHT * Constants.SPEED_OF_LIGHT);
        return new Figure("energy", factor * integral.ofSquares(), Unit.product("J/m^3", integral.volumeUnit()));
    }

    private static Stream<Field> named(Iteration iteration, String vector) {
        Stream<String> names = iteration.findMesh(vector).isPresent()
                ? Stream.of(vector)
                : Stream.of("x", "y", "z").map(axis -> vector + axis);
        return names.filter(name -> iteration.findMesh(name).isPresent())
                .map(name -> Field.ofLevels(Field.levels(iteration, name), Mesh.SCALAR));
    }

    private static void sum(String name, List<Figure> parts, Iteration iteration, List<Figure> into) {
        List<String> units = parts.stream().map(Figure::unit).distinct().toList();
        if (units.size() > 1) {
            throw new MisuseException("the energies of its fields cannot be added, being in " + units)
                    .at(iteration.toString());
        }
        if (!parts.isEmpty()) {
            into.add(new Figure(name, parts.stream().mapToDouble(Figure::value).sum(), units.get(0)));
        }
    }
}
