package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.conformance.DraftCheck;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.locate.Formats;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.Draft;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a program writes to the standard. The typed calls cannot break it, so only iterations in which something else
 * was done are checked. Callers hold the handler's monitor.
 */
final class Conformance {
    private static final Attribute VERSION_1 = Attribute.of("1.1.0");
    private static final Attribute NO_EXTENSION = Attribute.of(DataType.UINT32, 0);

    private final ScopeHandle root;
    private final SeriesState series;
    private @Nullable DraftCheck check;

    /** What was wrong with the iterations that are being edited. Only new errors count against an edit. */
    private final Map<Draft, Set<Problem>> inherited = new WeakHashMap<>();

    Conformance(ScopeHandle root) {
        this.root = root;
        series = root.series;
    }

    /** Sets an attribute that a program has chosen. One of the standard gets its type, where that is exact. */
    void setAttribute(ScopeHandle tree, String path, String name, Attribute value) {
        tree.writable(path);
        boolean inRoot = tree.scope.isRoot();
        Rule rule = !inRoot ? checkOf(tree).ruleFor(path, name) : path.isEmpty() ? check().ruleForRoot(name) : null;
        tree.unchecked |= rule != null || name.equals(ConstantLayout.VALUE) || name.equals("gridUnitSI");
        Attribute stored =
                tree.edit() == null ? null : tree.writable(path).attributes().get(name);
        boolean keepsItsType = stored != null && stored.type() == value.type() && stored.rank() == value.rank();
        Attribute typed = rule == null || keepsItsType ? value : rule.form().castIfExact(value);
        if (rule != null && inRoot) {
            reportOrRefuse(check().errorsOf(rule, typed, tree.place(path)));
        }
        try {
            tree.changes().setAttribute(path, name, typed);
        } catch (UnsupportedFeatureException e) {
            if (typed.equals(value)) {
                throw e;
            }
            // Earlier steps of a BP file may have fixed the type as it was given.
            tree.changes().setAttribute(path, name, value);
        }
        check = inRoot ? null : check;
    }

    /** Checks that the root can do without an attribute. */
    void checkRemovalFromRoot(String name) {
        Rule rule = check().ruleForRoot(name);
        if (rule != null) {
            reportOrRefuse(check().errorsOf(rule, null, root.place("")));
        }
    }

    /** Checks an iteration that is complete. A part is not, since other writers may add what it lacks. */
    void checkCommit(ScopeHandle iteration) {
        Map<String, Attribute> declared = root.writable("").attributes();
        boolean usual =
                VERSION_1.equals(declared.get("openPMD")) && NO_EXTENSION.equals(declared.get("openPMDextension"));
        if ((iteration.unchecked || !usual || series.options.strict()) && !iteration.isPart()) {

            Draft draft = iteration.draft("");
            List<Problem> errors = new ArrayList<>(checkOf(iteration).errorsOf(draft, iteration::place));
            if (draft.isEdit()) {
                errors.removeAll(inherited.getOrDefault(draft, Set.of()));
            }
            reportOrRefuse(errors);
        }
    }

    boolean declaresEdPic() {
        Map<String, Attribute> declared = root.writable("").attributes();
        return !NO_EXTENSION.equals(declared.get("openPMDextension"))
                && Rules.declaredBy(declared).edPic();
    }

    /** Notes the errors that an edit starts with. */
    void startEdit(ScopeHandle iteration) {
        Draft draft = iteration.draft("");
        inherited.put(draft, new HashSet<>(checkOf(iteration).errorsOf(draft, iteration::place)));
    }

    /** Forgets what the root has declared. */
    void rootChanged() {
        check = null;
    }

    private DraftCheck checkOf(ScopeHandle iteration) {
        Edit edit = iteration.edit();
        DraftCheck usual = check();
        return edit == null
                ? usual
                : new DraftCheck(
                        usual.rules(), edit.layout().meshesPath(), edit.layout().particlesPath(), usual.exactTypes());
    }

    private DraftCheck check() {
        SeriesLayout layout = RootDefaults.layout(root);
        if (check == null
                || !Objects.equals(check.meshes(), layout.meshesPath())
                || !Objects.equals(check.particles(), layout.particlesPath())) {
            check = new DraftCheck(
                    Rules.declaredBy(root.writable("").attributes()),
                    layout.meshesPath(),
                    layout.particlesPath(),
                    Formats.named(series.backend.name()).hasStandardTypes());
        }
        return check;
    }

    private void reportOrRefuse(List<Problem> errors) {
        if (series.options.strict() && !errors.isEmpty()) {
            Problem first = errors.get(0);
            throw new MisuseException(first.message()
                            + (errors.size() > 1 ? ", and there are " + (errors.size() - 1) + " more errors" : "")
                            + "; the option strict refuses what breaks the standard")
                    .at(first.path());
        }
        errors.forEach(series.opened.problems());
    }
}
