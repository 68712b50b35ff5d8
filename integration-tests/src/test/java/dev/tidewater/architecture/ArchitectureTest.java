package dev.tidewater.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The arrows between modules. ArchUnit fails a rule that selects no class, so none of these passes on nothing. */
class ArchitectureTest {
    private static final Map<String, Set<String>> ROLES_KNOWN_TO = Map.of(
            "core",
            Set.of(),
            "formats",
            Set.of("core", "formats"),
            "connectors",
            Set.of("core", "formats"),
            "engine",
            Set.of("core", "connectors"),
            "metrics",
            Set.of("core"),
            "testkit",
            Set.of("core"));
    private static final Set<String> JVM_EXITS =
            Set.of("java.lang.System.exit", "java.lang.Runtime.exit", "java.lang.Runtime.halt");
    private static final DescribedPredicate<JavaClass> ICEBERGS_PRIVATE_COPIES =
            resideInAnyPackage("org.apache.iceberg.shaded..", "org.apache.iceberg.relocated..");

    private static final List<ProjectModule> MODULES = ProjectModule.withCode();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(MODULES.stream().map(ProjectModule::classes).toList());

    static Stream<ProjectModule> modules() {
        return MODULES.stream();
    }

    static Stream<ProjectModule> libraryModules() {
        return modules().filter(ProjectModule::isLibrary);
    }

    @ParameterizedTest
    @MethodSource("modules")
    void everyModuleWithSourcesIsChecked(ProjectModule module) {
        assertThat(CLASSES.stream().filter(module::owns))
                .as("classes in %s; integration-tests must be built after that module", module.classes())
                .isNotEmpty();
    }

    @ParameterizedTest
    @MethodSource("libraryModules")
    void aLibraryModuleKnowsOnlyTheLayersBelowIt(ProjectModule module) {
        Set<String> known = ROLES_KNOWN_TO.get(module.role());
        noClasses()
                .that(in(module))
                .should()
                .dependOnClassesThat(in(
                        "modules other than " + known, other -> !other.equals(module) && !known.contains(other.role())))
                .check(CLASSES);
    }

    /** This is also what holds the examples to the public API. */
    @ParameterizedTest
    @MethodSource("modules")
    void noModuleTouchesTheInternalsOfAnother(ProjectModule module) {
        noClasses()
                .that(in(module))
                .should()
                .dependOnClassesThat(
                        resideInAPackage("dev.tidewater..internal..").and(not(in(module))))
                .check(CLASSES);
    }

    @ParameterizedTest
    @MethodSource("modules")
    void noModuleReachesIntoAnotherBySharingItsPackage(ProjectModule module) {
        String[] packages = CLASSES.stream()
                .filter(module::owns)
                .map(JavaClass::getPackageName)
                .distinct()
                .toArray(String[]::new);
        assertThat(CLASSES.stream().filter(type -> !module.owns(type)).map(JavaClass::getPackageName))
                .doesNotContain(packages);
    }

    @Test
    void theLibraryNeverEndsTheJvm() {
        noClasses()
                .that(in("the library", ProjectModule::isLibrary))
                .should()
                .accessTargetWhere(describe("it ends the JVM", ArchitectureTest::endsTheJvm))
                .check(CLASSES);
    }

    @Test
    void theLibraryUsesNoLoggingBackEnd() {
        noClasses()
                .that(in("the library", ProjectModule::isLibrary))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.util.logging..",
                        "ch.qos.logback..",
                        "org.apache.commons.logging..",
                        "org.apache.log4j..",
                        "org.apache.logging..",
                        "org.slf4j.simple..")
                .check(CLASSES);
    }

    @Test
    void nothingRefersToIcebergsPrivateCopiesOfLibraries() {
        noClasses()
                .should()
                .dependOnClassesThat(ICEBERGS_PRIVATE_COPIES)
                .orShould()
                .accessTargetWhere(describe("its signature has such a type", ArchitectureTest::hasShadedSignature))
                .because("they differ between Iceberg's runtime jars, and any of those may come first")
                .check(CLASSES);
    }

    private static boolean endsTheJvm(JavaAccess<?> access) {
        return JVM_EXITS.contains(access.getTargetOwner().getName() + "." + access.getName());
    }

    private static boolean hasShadedSignature(JavaAccess<?> access) {
        return access.getTarget().resolveMember().stream()
                .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                .anyMatch(ICEBERGS_PRIVATE_COPIES);
    }

    private static DescribedPredicate<JavaClass> in(ProjectModule module) {
        return in(module.folder(), module::equals);
    }

    private static DescribedPredicate<JavaClass> in(String description, Predicate<ProjectModule> selected) {
        return describe(
                "are in " + description,
                type -> modules().filter(selected).anyMatch(module -> module.owns(type.getBaseComponentType())));
    }
}
