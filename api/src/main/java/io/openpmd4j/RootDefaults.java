package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.schema.LenientAttributes;
import io.openpmd4j.internal.schema.RankTable;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a writer puts at the root unasked, and the groups that follow from it. Callers hold the handler's monitor. */
final class RootDefaults {
    static final String MESHES = "meshesPath";
    static final String PARTICLES = "particlesPath";

    private static final Attribute USUAL_VERSION = Attribute.of("1.1.0");
    private static final Attribute USUAL_MESHES = Attribute.of("meshes/");
    private static final Attribute USUAL_PARTICLES = Attribute.of("particles/");

    private RootDefaults() {}

    static void addAll(ScopeHandle root) {
        DraftChanges changes = root.changes();
        changes.setAttribute("", "openPMD", USUAL_VERSION);
        changes.setAttribute("", "openPMDextension", Attribute.of(DataType.UINT32, 0));
        addLayout(root);
        changes.setAttribute("", MESHES, USUAL_MESHES);
        changes.setAttribute("", PARTICLES, USUAL_PARTICLES);
        changes.setAttribute("", "software", Attribute.of("openpmd4j"));
        changes.setAttribute("", "softwareVersion", Attribute.of(libraryVersion()));
        changes.setAttribute("", "date", Attribute.of(now()));
    }

    /** Says where the iterations are. */
    static void addLayout(ScopeHandle root) {
        Backend backend = root.series.backend;
        DraftChanges changes = root.changes();
        changes.setAttribute("", "basePath", Attribute.of("/data/%T/"));
        changes.setAttribute(
                "", "iterationEncoding", Attribute.of(backend.encoding().standardName()));
        changes.setAttribute("", "iterationFormat", Attribute.of(backend.iterationFormat()));
        changes.ensureGroup(NodePaths.DATA);
    }

    /** Records the writers' hosts, in place of an earlier run's. */
    static void addRankTable(ScopeHandle root, List<String> hosts) {
        if (hosts.isEmpty()) {
            return;
        }
        root.series.opened.removeOtherRankTable(hosts);
        Group group = new Group(root, "");
        if (group.find(RankTable.NAME).isEmpty()) {
            byte[] rows = RankTable.encode(hosts);
            long[] shape = {hosts.size(), rows.length / hosts.size()};
            DatasetOptions plain =
                    DatasetOptions.defaults().withCompression(Compression.NONE).withResizable(false);
            group.createDataset(RankTable.NAME, DataType.CHAR, shape, plain).store(rows);
        }
    }

    /**
     * Gives an iteration each group that the root names, since other readers fail on one that is absent. An edit only gets
     * back those that it has removed.
     */
    static void addFolders(ScopeHandle root, ScopeHandle iteration) {
        for (String attribute : List.of(MESHES, PARTICLES)) {
            String path = declared(root, iteration, attribute);
            if (path != null && (iteration.edit() == null || wasRemoved(iteration, path))) {
                iteration.changes().ensureGroup(path);
            }
        }
    }

    private static boolean wasRemoved(ScopeHandle iteration, String path) {
        return iteration.draft("").removed().stream().anyMatch(node -> NodePaths.isAtOrBelow(path, node.path()));
    }

    /** Returns the group of an iteration's meshes or species, naming it at the root if a continued series has not. */
    static String folder(ScopeHandle root, ScopeHandle iteration, String attribute) {
        iteration.draft("");
        String path = declared(root, iteration, attribute);
        Edit edit = iteration.edit();
        if (path == null && edit != null) {
            // Beside the records that readers have found without the attribute.
            String found = iteration
                    .query(
                            "",
                            view -> Optional.ofNullable(
                                    attribute.equals(MESHES)
                                            ? RecordFinder.meshFolder(view, edit.layout())
                                            : RecordFinder.speciesFolder(view, edit.layout())))
                    .orElse(null);
            path = found != null ? found : attribute.equals(MESHES) ? "meshes" : "particles";
            edit.declareFolder(attribute, path);
        } else if (path == null) {
            path = attribute.equals(MESHES) ? "meshes" : "particles";
            root.changes().setAttribute("", attribute, Attribute.of(path + "/"));
        }
        iteration.changes().ensureGroup(path);
        return path;
    }

    static SeriesLayout layout(ScopeHandle root) {
        return new SeriesLayout(
                "", NodePaths.DATA, new IndexSet(), Map.of(), declared(root, MESHES), declared(root, PARTICLES), false);
    }

    static boolean isVersion2(ScopeHandle root) {
        return !USUAL_VERSION.equals(root.writable("").attributes().get("openPMD"))
                && String.valueOf(text(root, "openPMD")).startsWith("2");
    }

    static String libraryVersion() {
        try (var version = RootDefaults.class.getResourceAsStream("version.txt")) {
            return new String(requireNonNull(version).readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An edit goes by the root of its own container. */
    private static @Nullable String declared(ScopeHandle root, ScopeHandle iteration, String attribute) {
        Edit edit = iteration.edit();
        if (edit == null) {
            return declared(root, attribute);
        }
        return attribute.equals(MESHES)
                ? edit.layout().meshesPath()
                : edit.layout().particlesPath();
    }

    private static @Nullable String declared(ScopeHandle root, String attribute) {
        Attribute value = root.writable("").attributes().get(attribute);
        boolean meshes = attribute.equals(MESHES);
        if ((meshes ? USUAL_MESHES : USUAL_PARTICLES).equals(value)) {
            return meshes ? "meshes" : "particles";
        }
        String text = text(root, attribute);
        return text == null ? null : NodePaths.normalize(text);
    }

    private static @Nullable String text(ScopeHandle root, String attribute) {
        return root.query("", view -> Optional.ofNullable(new LenientAttributes(view, "").text(attribute)))
                .orElse(null);
    }

    /** In UTC and by hand: loading the time zones and a formatter costs more than writing a small series. */
    private static String now() {
        var now = java.time.LocalDateTime.ofEpochSecond(System.currentTimeMillis() / 1000, 0, java.time.ZoneOffset.UTC);
        return now.toLocalDate() + " " + now.toLocalTime() + (now.getSecond() == 0 ? ":00" : "") + " +0000";
    }
}
