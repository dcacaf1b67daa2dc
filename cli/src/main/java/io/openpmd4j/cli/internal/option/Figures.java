package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.FieldEnergy;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Summary;
import java.util.ArrayList;
import java.util.List;

/** The groups of figures that {@code stats} prints and that a history takes through time. */
public final class Figures {
    private Figures() {}

    /** Returns the figures of a laser, and notes which of them are in doubt. */
    public static List<Figure> ofLaser(Field field, DataSelection selection, boolean ofSeveral) {
        Laser laser = selection.fieldOptions.laser(field);
        laser.caveats()
                .forEach(text ->
                        selection.caveats.note(selection.path(), (ofSeveral ? "in some iterations, " : "") + text));
        return laser.figures();
    }

    /** Returns the energy of all fields, and notes what it rests on. */
    public static List<Figure> ofFieldEnergy(Iteration at, Caveats caveats) {
        for (Field field : FieldEnergy.fields(at)) {
            caveats.watch("meshes/" + field.name().replace("|", ""), field);
        }
        List<Figure> energies = FieldEnergy.of(at);
        List<String> parts = energies.stream().map(Figure::name).toList();
        if (parts.contains("energy.electric") != parts.contains("energy.magnetic")) {
            caveats.note(
                    "meshes",
                    "there is no mesh " + (parts.contains("energy.electric") ? "B" : "E")
                            + ", so the energy lacks its part");
        }
        return energies;
    }

    public static List<Figure> ofQuantities(Particles particles, List<String> quantities) {
        List<Figure> figures = new ArrayList<>(List.of(new Figure("count", (double) particles.count(), "")));
        for (String name : quantities.stream().distinct().toList()) {
            Summary summary = particles.statistics(name);
            String unit = particles.unit(name);
            figures.add(new Figure(name + ".mean", summary.mean(), unit));
            figures.add(new Figure(name + ".spread", summary.spread(), unit));
            figures.add(new Figure(name + ".min", summary.minimum(), unit));
            figures.add(new Figure(name + ".max", summary.maximum(), unit));
            if (summary.notFinite() > 0) {
                figures.add(new Figure(name + ".notFinite", (double) summary.notFinite(), ""));
            }
        }
        return figures;
    }
}
