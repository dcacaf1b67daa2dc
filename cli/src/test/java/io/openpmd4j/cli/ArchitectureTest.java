package io.openpmd4j.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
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
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
                .resideInAnyPackage("io.openpmd4j.cli..", "io.openpmd4j.analysis..", "io.openpmd4j.viewer..")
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
    void formatsKnowNeitherTheQueueNorWhatOpenPmdMeans() {
        noClasses()
                .that()
                .resideInAnyPackage(BACKENDS.stream()
                        .map(name -> "io.openpmd4j." + name + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(internal("queue", "schema", "parts", "ranks", "copy"))
                .check(CLASSES);
    }

    @Test
    void readersOfFormatsCannotWrite() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..hdf5.internal.read",
                        "..hdf5.internal.structure",
                        "..hdf5.internal.link",
                        "..bp.internal.read",
                        "..bp.internal.bp4",
                        "..zarr.internal.read")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(WritableStorage.class, WritableFile.class)
                .check(CLASSES);
    }

    @Test
    void theQueueKnowsNothingOfParallelWriting() {
        noClasses()
                .that()
                .resideInAnyPackage(internal("queue"))
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage(internal("parts", "ranks", "wire")).or(belongToAnyOf(PartFormat.class)))
                .check(CLASSES);
    }

    @Test
    void onlyTheBudgetSizesTheHeapAndOnlyBackoffPolls() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(MemoryBudget.class)
                .and()
                .resideOutsideOfPackage("..cli..")
                .should()
                .callMethod(Runtime.class, "maxMemory")
                .check(CLASSES);
        noClasses()
                .that()
                .doNotBelongToAnyOf(Backoff.class)
                .should()
                .callMethod(Thread.class, "sleep", long.class)
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(LockSupport.class)
                .check(CLASSES);
    }

    @Test
    void cachesAreThoseOfTheBudget() {
        noClasses()
                .that()
                .resideOutsideOfPackages(internal("memory", "resource"))
                .should()
                .callConstructor(LinkedHashMap.class, int.class, float.class, boolean.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("com.google.common.cache")
                .check(CLASSES);
    }

    @Test
    void noPackageOutgrowsOneLook() {
        Map<String, Long> sizes = CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(sizes).allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(32));
    }

    private static String[] internal(String... names) {
        return Stream.of(names).map(name -> "io.openpmd4j.internal." + name).toArray(String[]::new);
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
