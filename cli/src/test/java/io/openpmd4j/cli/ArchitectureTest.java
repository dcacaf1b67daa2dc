package io.openpmd4j.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> BACKENDS = List.of("hdf5", "zarr", "bp", "json");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("io/openpmd4j/testdata"))
            .importPackages("io.openpmd4j");

    @Test
    void packagesHaveNoCycles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return SliceIdentifier.of(type.getPackageName());
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void nothingKnowsABackendAndABackendKnowsOnlyWhatFormatsShare() {
        for (String backend : BACKENDS) {
            String own = "io.openpmd4j." + backend + "..";
            classes()
                    .that()
                    .resideInAPackage(own)
                    .should()
                    .resideInAPackage("..internal..")
                    .check(CLASSES);
            noClasses()
                    .that()
                    .resideOutsideOfPackage(own)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(own)
                    .check(CLASSES);
            noClasses()
                    .that()
                    .resideInAPackage(own)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage("io.openpmd4j", "io.openpmd4j.internal.backend", "io.openpmd4j.internal.locate")
                    .check(CLASSES);
        }
    }

    @Test
    void programsUseThePublicApiOnly() {
        noClasses()
                .that()
                .resideInAnyPackage("io.openpmd4j.cli..", "io.openpmd4j.analysis..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.openpmd4j.internal..")
                .check(CLASSES);
    }

    @Test
    void backendsReachFilesThroughStorageOnly() {
        String[] packages =
                BACKENDS.stream().map(name -> "io.openpmd4j." + name + "..").toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage(packages)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*|java\\.io\\.(File|RandomAccessFile).*")
                .check(CLASSES);
    }

    @Test
    void zarrJavaStaysInOnePackageAndNeverMovesData() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("io.openpmd4j.zarr.internal.array.RegisteredCodec")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.zarr..")
                .check(CLASSES);
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.zarr\\..*\\.Array|dev\\.zarr\\.zarrjava\\.store\\..*|ucar\\..*")
                .check(CLASSES);
    }

    @Test
    void thePublicApiShowsNoInternalOrForeignType() {
        List<String> leaks = new ArrayList<>();
        for (JavaClass type : CLASSES) {
            if (isOffered(type)) {
                for (JavaMember member : type.getMembers()) {
                    if (isVisible(member)) {
                        member.getAllInvolvedRawTypes().stream()
                                .map(JavaClass::getBaseComponentType)
                                .filter(used -> !used.isPrimitive()
                                        && !used.getPackageName().startsWith("java.")
                                        && !isOffered(used))
                                .forEach(used -> leaks.add(member.getFullName() + " shows " + used.getName()));
                    }
                }
            }
        }
        assertThat(leaks).isEmpty();
    }

    private static boolean isOffered(JavaClass type) {
        return type.getPackageName().startsWith("io.openpmd4j")
                && !type.getPackageName().contains(".internal")
                && isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTest::isOffered).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        Set<JavaModifier> modifiers = element.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }
}
