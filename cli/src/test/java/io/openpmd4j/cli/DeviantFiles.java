package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The series that h5py and openPMD-api wrote in {@code testdata/fixtures/deviations}, and what they have in common. */
final class DeviantFiles {
    static final Grid GRID =
            Grid.cartesian("y", "x").withSpacing(4, 5).withOffset(-1, -2).withUnitSI(3);

    private DeviantFiles() {}

    static void unpack(Path folder) throws IOException {
        try (ZipFile zip = open()) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                try (InputStream bytes = zip.getInputStream(entry)) {
                    Files.copy(bytes, file);
                }
            }
        }
    }

    static List<String> hdf5Names() throws IOException {
        try (ZipFile zip = open()) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".h5"))
                    .toList();
        }
    }

    static void assertUsual(Iteration iteration) {
        assertThat(new double[] {iteration.time(), iteration.dt(), iteration.timeUnitSI()})
                .containsExactly(3.5, 0.5, 2);
        assertThat(iteration.meshes()).hasSize(1);
        assertUsualMesh(iteration.mesh("E"));
        assertUsualSpecies(iteration.species("e"));
    }

    static void assertUsualMesh(Mesh mesh) {
        assertThat(mesh.grid()).isEqualTo(GRID);
        assertThat(mesh.unitDimension()).isEqualTo(UnitDimension.ELECTRIC_FIELD);
        assertThat(mesh.timeOffset()).isEqualTo(0.25);
        assertThat(values(mesh, "x")).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(values(mesh, "y")).containsExactly(9, 9, 9, 9, 9, 9);
        assertThat(mesh.component("x").position()).containsExactly(0, 0.5);
        assertThat(mesh.component("y").position()).containsExactly(0.5, 0);
        for (Component component : mesh.components()) {
            assertThat(component.shape()).containsExactly(2, 3);
            assertThat(component.unitSI()).isEqualTo(2);
        }
    }

    static void assertUsualSpecies(ParticleSpecies species) {
        assertThat(species.count()).isEqualTo(3);
        assertThat(values(species.record("position"), "x")).containsExactly(10, 20, 30);
        assertThat(values(species.record("positionOffset"), "x")).containsExactly(100, 100, 100);
        for (BaseRecord record : species.records()) {
            assertThat(record.unitDimension()).isEqualTo(UnitDimension.LENGTH);
            assertThat(record.component("x").unitSI()).isEqualTo(2);
        }
    }

    static double[] values(BaseRecord record, String component) {
        return record.component(component).load().toDoubles();
    }

    private static ZipFile open() throws IOException {
        return new ZipFile(
                Peers.inProject("testdata/fixtures/deviations/files.zip").toFile());
    }
}
