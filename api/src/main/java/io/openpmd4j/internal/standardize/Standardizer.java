package io.openpmd4j.internal.standardize;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.NodePaths;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rearranges the root and the iterations of a series as openPMD 1.1.0 has them. */
public final class Standardizer {
    private static final List<Rule> ITERATION = new Rules(false, false, false).iteration();
    private static final String EXTENSIONS = "openPMDextension";

    private final Series source;

    private final Amendments amend;
    private final StandardRecords records;
    /** The groups that every iteration gets; null if the series has no such records. */
    private final @Nullable String meshFolder;

    private final @Nullable String speciesFolder;
    private final long otherExtensions;
    /** Whether ED-PIC is declared, and every iteration so far has met its requirements. */
    private boolean edPic;

    public Standardizer(Series source, ConversionReport report) {
        this.source = source;

        amend = new Amendments(report);
        records = new StandardRecords(amend);
        Map<String, Attribute> root = source.group().attributes();
        String meshes = folder(root.get("meshesPath"), "meshes", Iteration::meshes);
        String species = folder(root.get("particlesPath"), "particles", Iteration::species);
        boolean nested = meshes != null
                && species != null
                && ((meshes + "/").startsWith(species + "/") || species.startsWith(meshes + "/"));
        meshFolder = nested ? "meshes" : meshes;
        speciesFolder = nested ? "particles" : species;
        Attribute mask = root.get(EXTENSIONS);
        otherExtensions = mask != null && AttributeForm.UINT32.fitsByValue(mask) ? mask.asLong() & ~1L : 0;
        edPic = Rules.declaredBy(root).edPic();
    }

    /** Brings the tree of one mesh into its standard form, and returns the meshes that it gives by their names. */
    public static Map<String, MutableTree> mesh(Mesh mesh, MutableTree tree, ConversionReport report) {
        return new StandardRecords(new Amendments(report)).fixMesh(mesh, tree);
    }

    /** Returns the attributes that the output's root gets in place of these. */
    public Map<String, Attribute> root(Group from, Map<String, Attribute> attributes) {
        MutableTree root = new MutableTree(from);
        root.attributes.putAll(attributes);
        amend.normalize(root, "openPMD", Attribute.of("1.1.0"));
        Attribute mask = attributes.get(EXTENSIONS);
        if (mask != null && !AttributeForm.UINT32.fitsByValue(mask)) {
            amend.setAside(root, EXTENSIONS);
        }
        root.attributes.put(EXTENSIONS, extensions());
        declare(root, "meshesPath", meshFolder);
        declare(root, "particlesPath", speciesFolder);
        if (Rule.texts(attributes.get("externalFieldPath")).contains("/data/%T/")) {
            // The field maps are ordinary meshes now.
            root.attributes.remove("externalFieldPath");
        }
        for (String date : Rule.texts(attributes.get("date"))) {
            String standard = standardDate(date);
            if (standard != null) {
                amend.normalize(root, "date", Attribute.of(standard));
            }
        }
        amend.conform(root, Rules.ROOT);
        amend.makePortable(root);
        return root.attributes;
    }

    /** Returns the root's {@code openPMDextension}, which loses ED-PIC when an iteration falls short of that. */
    public Attribute extensions() {
        return Attribute.of(DataType.UINT32, otherExtensions | (edPic ? 1 : 0));
    }

    /** Brings the tree that was read from an iteration into its standard form. */
    public void iteration(Iteration iteration, MutableTree top) {
        if (iteration.pathInFile().equals(source.group().path())) {
            Rules.ROOT.forEach(rule -> top.attributes.remove(rule.name()));
            top.attributes.remove(EXTENSIONS);
        }
        MutableTree meshes = new MutableTree(iteration);
        Map<String, MutableTree> species = new LinkedHashMap<>();
        amend.attempt(top, () -> takeMeshes(iteration, top, meshes));
        amend.attempt(top, () -> takeSpecies(iteration, top, species));
        List<MutableTree> folders = new ArrayList<>();
        if (meshFolder != null) {
            MutableTree folder = top.group(meshFolder);
            meshes.children.forEach((name, mesh) -> amend.addNamed(folder, name, mesh));
            if (!meshes.children.isEmpty()) {
                demandEdPic(folder, Rules.PIC_MESHES);
                meshes.children.values().forEach(mesh -> demandEdPic(mesh, Rules.PIC_MESH));
            }
            folders.add(folder);
        }
        if (speciesFolder != null) {
            MutableTree folder = top.group(speciesFolder);
            species.forEach((name, node) -> folder.add(name.replace('/', '_'), node));
            species.values().forEach(this::demandEdPicOfSpecies);
            folders.add(folder);
        }
        amend.attempt(top, () -> {
            amend.normalize(top, "time", Attribute.of(iteration.time()));
            amend.normalize(top, "dt", Attribute.of(iteration.dt()));
            amend.normalize(top, "timeUnitSI", Attribute.of(iteration.timeUnitSI()));
            amend.conform(top, ITERATION);
        });
        if (!iteration.pathInFile().equals(NodePaths.DATA) && !iteration.name().matches("[0-9]*")) {
            top.attributes.putIfAbsent("nameOriginal", Attribute.of(iteration.name()));
        }
        amend.makeAttributesPortable(top);
        folders.forEach(amend::makePortable);
    }

    private void takeMeshes(Iteration iteration, MutableTree top, MutableTree taken) {
        for (Mesh mesh : meshFolder == null ? List.<Mesh>of() : iteration.meshes()) {
            MutableTree node = top.find(mesh.path());
            if (node == null || meshFolder == null) {
                continue;
            }
            Map<String, MutableTree> fixed = new LinkedHashMap<>(Map.of(mesh.name(), node));
            amend.attempt(node, () -> {
                Map<String, MutableTree> result = records.fixMesh(mesh, node);
                fixed.clear();
                fixed.putAll(result);
            });
            top.remove(mesh.path());
            fixed.forEach(taken::add);
            String oldFolder = NodePaths.parent(mesh.path());
            if (!oldFolder.equals(meshFolder)) {
                amend.report(top, "the meshes are moved to " + meshFolder + "/");
                Map<String, Attribute> old = top.group(oldFolder).attributes;
                for (Rule rule : edPic ? Rules.PIC_MESHES : List.<Rule>of()) {
                    if (old.containsKey(rule.name())) {
                        top.group(meshFolder).attributes.put(rule.name(), old.get(rule.name()));
                    }
                }
            }
        }
    }

    private void takeSpecies(Iteration iteration, MutableTree top, Map<String, MutableTree> taken) {
        for (ParticleSpecies species : speciesFolder == null ? List.<ParticleSpecies>of() : iteration.species()) {
            MutableTree node = species.path().isEmpty() ? splitOffSpecies(top) : top.find(species.path());
            if (node != null) {
                amend.attempt(node, () -> records.fixSpecies(species, node));
                top.remove(species.path());
                taken.put(species.name(), node);
                if (!NodePaths.parent(species.path()).equals(speciesFolder)) {
                    amend.report(node, "the records are moved to " + speciesFolder + "/" + species.name());
                }
            }
        }
    }

    /** Separates an iteration that is its own species from that species. */
    private MutableTree splitOffSpecies(MutableTree top) {
        MutableTree species = new MutableTree(top.origin);
        species.children.putAll(top.children);
        species.children.remove(meshFolder);
        top.children.keySet().removeAll(species.children.keySet());
        species.attributes.putAll(top.attributes);
        ITERATION.forEach(rule -> species.attributes.remove(rule.name()));
        top.attributes.keySet().removeAll(species.attributes.keySet());
        return species;
    }

    private void demandEdPicOfSpecies(MutableTree species) {
        demandEdPic(species, Rules.PIC_SPECIES);
        species.children.forEach((name, record) -> {
            if (!name.equals(RecordFinder.PATCHES)) {
                demandEdPic(record, Rules.PIC_RECORD);
            }
        });
        MutableTree weighting = species.children.get("weighting");
        if (weighting == null || !species.children.keySet().containsAll(Rules.PIC_RECORDS)) {
            dropEdPic(species, "one of the records " + String.join(", ", Rules.PIC_RECORDS) + " is missing");
            return;
        }
        Rules.brokenInWeighting(weighting.attributes)
                .forEach((name, fixed) -> dropEdPic(weighting, name + " is not " + fixed));
    }

    private void demandEdPic(MutableTree node, List<Rule> rules) {
        if (edPic) {
            amend.conform(node, rules);
            for (Rule rule : rules) {
                if (!node.attributes.containsKey(rule.name())
                        && rule.condition().test(node.attributes)) {
                    dropEdPic(node, rule.name() + " is missing");
                }
            }
        }
    }

    /**
     * Stops declaring ED-PIC, since the input lacks something that it requires. That makes the output valid without
     * inventing a value. The attributes of the extension that are there are still copied.
     */
    private void dropEdPic(MutableTree node, String why) {
        if (edPic) {
            edPic = false;
            amend.report(node, why + ", so the output does not declare ED-PIC");
        }
    }

    private void declare(MutableTree root, String attribute, @Nullable String folder) {
        if (folder != null) {
            amend.normalize(root, attribute, Attribute.of(folder + "/"));
        }
    }

    private @Nullable String folder(
            @Nullable Attribute declared, String usual, Function<Iteration, List<? extends Node>> contents) {
        List<String> texts = Rule.texts(declared);
        String path = !texts.isEmpty()
                ? NodePaths.normalize(texts.get(0).trim())
                : source.iterations().stream()
                        .flatMap(iteration -> readable(iteration, contents))
                        .map(node -> NodePaths.parent(node.path()))
                        .findFirst()
                        .orElse(null);
        return "".equals(path) ? usual : path;
    }

    private static Stream<? extends Node> readable(
            Iteration iteration, Function<Iteration, List<? extends Node>> contents) {
        try {
            return contents.apply(iteration).stream();
        } catch (OpenPmdException reportedWhenCopied) {
            return Stream.empty();
        }
    }

    /** Returns null unless the text is an ISO 8601 time with its zone. */
    private static @Nullable String standardDate(String text) {
        try {
            return OffsetDateTime.parse(text.trim())
                    .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xx", Locale.ROOT));
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
