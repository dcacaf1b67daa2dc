package io.openpmd4j.internal.parts;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that is known of a finished part, which is everything but its bulk data. It is serialized in the order of its
 * components, and the tree as a list of nodes, parents first.
 *
 * @param writer the name of its files in the shared directory
 * @param folders the attributes {@code meshesPath} and {@code particlesPath}, if its writer has set them on the root
 * @param patches the values of its particle patches, which the join must change
 * @param storedWhole the paths of the datasets of fixed shape that it stored in one piece
 * @param blockList where the format has put the boxes
 */
public record Manifest(
        String writer,
        Draft tree,
        Map<String, Attribute> folders,
        List<SpeciesCount> species,
        List<Rows> patches,
        List<String> storedWhole,
        byte[] blockList) {

    /** Little-endian values of a dataset. */
    record Rows(String path, Box box, byte[] values) {}

    public byte[] toBytes() {
        WireOutput out = new WireOutput().text(writer);
        out.list(nodesBelow(tree.top()), node -> {
            write(node.attributes(), out.text(node.path()));
            out.flag(node.isDataset());
            if (node.isDataset()) {
                out.spec(node.spec());
            }
        });
        write(folders, out);
        return out.list(species, one -> out.text(one.path()).number(one.count()).flag(one.own()))
                .list(patches, rows -> out.text(rows.path()).box(rows.box()).bytes(rows.values()))
                .list(storedWhole, out::text)
                .bytes(blockList)
                .toBytes();
    }

    public static Manifest of(byte[] bytes) {
        WireInput in = new WireInput(bytes);
        String writer = in.path();
        Draft tree = Draft.ofIteration(0);
        for (int left = in.count(); left > 0; left--) {
            DraftNode node = tree.obtain(in.path());
            read(in, node.attributes());
            if (in.flag()) {
                node.declare(in.spec());
            }
        }
        Map<String, Attribute> folders = new LinkedHashMap<>();
        read(in, folders);
        List<SpeciesCount> species = in.list(() -> new SpeciesCount(in.path(), in.number(), in.flag()));
        List<Rows> patches = in.list(() -> new Rows(in.path(), in.box(), in.bytes()));
        return new Manifest(writer, tree, folders, species, patches, in.list(in::path), in.bytes());
    }

    /** Returns a node and all below it, parents first. */
    static List<DraftNode> nodesBelow(DraftNode top) {
        List<DraftNode> nodes = new ArrayList<>(List.of(top));
        for (int next = 0; next < nodes.size(); next++) {
            nodes.addAll(nodes.get(next).children().values());
        }
        return nodes;
    }

    private static void write(Map<String, Attribute> attributes, WireOutput out) {
        out.number(attributes.size());
        attributes.forEach((name, value) -> out.text(name).attribute(value));
    }

    private static void read(WireInput in, Map<String, Attribute> attributes) {
        for (int left = in.count(); left > 0; left--) {
            attributes.put(in.text(), in.attribute());
        }
    }
}
