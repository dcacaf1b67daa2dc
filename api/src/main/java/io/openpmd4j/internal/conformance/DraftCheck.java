package io.openpmd4j.internal.conformance;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The standard's rules for a series that is being written.
 *
 * @param meshes the group of meshes in an iteration, if the root names one
 * @param exactTypes whether the format keeps the types that the standard fixes
 */
public record DraftCheck(
        Rules rules, @Nullable String meshes, @Nullable String particles, boolean exactTypes) {
    /** Returns the rule for an attribute of a node in an iteration; null if the standard has none. */
    public @Nullable Rule ruleFor(String path, String name) {
        int inMeshes = depthBelow(meshes, path);
        int inParticles = depthBelow(particles, path);
        List<List<Rule>> all;
        List<Rule> component = List.of(rules.unit("unitSI", AttributeForm.DOUBLE), Rules.CONSTANT.get(0));
        if (path.isEmpty()) {
            all = List.of(rules.iteration());
        } else if (inMeshes == 0) {
            all = List.of(Rules.PIC_MESHES);
        } else if (inMeshes == 1) {
            all = List.of(
                    rules.mesh(),
                    Rules.RECORD,
                    Rules.PIC_MESH,
                    Rules.MESH_COMPONENT,
                    component,
                    rules.draft() ? List.of() : List.of(rules.unit("gridUnitSI", AttributeForm.DOUBLE)));
        } else if (inMeshes == 2) {
            all = List.of(Rules.MESH_COMPONENT, component);
        } else if (inParticles == 1) {
            all = List.of(Rules.PIC_SPECIES);
        } else if (inParticles > 1) {
            all = List.of(Rules.RECORD, Rules.PARTICLE_RECORD, Rules.PIC_RECORD, component);
        } else {
            all = List.of();
        }
        return named(all, name);
    }

    /** Returns the rule for an attribute of the root; null if the standard has none. */
    public @Nullable Rule ruleForRoot(String name) {
        return named(List.of(Rules.ROOT, rules.draft() ? List.of() : Rules.EXTENSION_MASK), name);
    }

    /** Returns the errors of an attribute that is about to be set on the root, or with a null value to be removed. */
    public List<Problem> errorsOf(Rule rule, @Nullable Attribute value, String place) {
        Draft alone = Draft.ofRoot();
        if (value != null) {
            alone.top().attributes().put(rule.name(), value);
        }
        List<Problem> found = new ArrayList<>();
        new AttributeCheck(errorsInto(found), exactTypes).apply(new Drafted(alone.top(), path -> place), List.of(rule));
        return found;
    }

    /** Returns the errors of an iteration that is about to be committed. */
    public List<Problem> errorsOf(Draft iteration, UnaryOperator<String> placeOf) {
        List<Problem> found = new ArrayList<>();
        ProblemSink problems = errorsInto(found);
        AttributeCheck attributes = new AttributeCheck(problems, exactTypes);
        RecordCheck records = new RecordCheck(problems, attributes, rules);
        attributes.apply(new Drafted(iteration.top(), placeOf), rules.iteration());
        DraftNode folder = meshes == null || meshes.isEmpty() ? null : iteration.find(meshes);
        if (folder != null && !folder.children().isEmpty()) {
            if (rules.edPic()) {
                attributes.apply(new Drafted(folder, placeOf), Rules.PIC_MESHES);
            }
            folder.children().values().forEach(mesh -> records.checkMesh(new Drafted(mesh, placeOf), false));
        }
        folder = particles == null || particles.isEmpty() ? null : iteration.find(particles);
        if (folder != null) {
            folder.children().values().forEach(species -> records.checkSpecies(new Drafted(species, placeOf), true));
        }
        return found;
    }

    private static ProblemSink errorsInto(List<Problem> errors) {
        return new ProblemSink(problem -> {
            if (problem.severity() == Problem.Severity.ERROR) {
                errors.add(problem);
            }
        });
    }

    private static @Nullable Rule named(List<List<Rule>> lists, String name) {
        for (List<Rule> list : lists) {
            for (Rule rule : list) {
                if (rule.name().equals(name)) {
                    return rule;
                }
            }
        }
        return null;
    }

    /** Returns -1 if the path is not at or below the folder. */
    private static int depthBelow(@Nullable String folder, String path) {
        if (folder == null
                || !path.startsWith(folder)
                || (path.length() > folder.length() && path.charAt(folder.length()) != '/')) {
            return -1;
        }
        int depth = 0;
        for (int at = folder.length(); at < path.length(); at++) {
            depth += path.charAt(at) == '/' ? 1 : 0;
        }
        return depth;
    }

    private record Drafted(DraftNode node, UnaryOperator<String> placeOf) implements CheckedNode {
        @Override
        public String path() {
            return node.path();
        }

        @Override
        public Map<String, Attribute> attributes() {
            return node.attributes();
        }

        @Override
        public boolean isGroup() {
            return !node.isDataset();
        }

        @Override
        public DataType type() {
            return node.spec().type();
        }

        @Override
        public Box box() {
            return node.spec().shape();
        }

        @Override
        public List<String> childNames() {
            return node.children().keySet().stream().sorted().toList();
        }

        @Override
        public CheckedNode child(String name) {
            return new Drafted(Objects.requireNonNull(node.children().get(name)), placeOf);
        }

        @Override
        public String toString() {
            return placeOf.apply(node.path());
        }
    }
}
