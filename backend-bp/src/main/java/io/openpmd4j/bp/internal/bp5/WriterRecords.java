package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Makes the variable records of a step with several writers. Each lists all of the step's variables, with no blocks where
 * it has none: reading step by step, ADIOS2 otherwise looks for a variable where that writer had it before, and crashes.
 */
public final class WriterRecords {
    private WriterRecords() {}

    /** Returns the record of a writer that has these blocks, by the name of their variable. */
    public static VariableRecord of(Map<String, Variable> all, Map<String, List<StoredBlock>> blocks, int subfile) {
        Map<String, Variable> own = new LinkedHashMap<>();
        long last = 0;
        for (Map.Entry<String, Variable> entry : all.entrySet()) {
            Variable whole = entry.getValue();
            List<StoredBlock> held = blocks.getOrDefault(entry.getKey(), List.of());
            last = held.isEmpty() ? last : held.get(0).position();
            own.put(
                    entry.getKey(),
                    new Variable(whole.type(), whole.shape(), whole.compressed(), whole.statistics(), held));
        }
        return VariableRecord.of(own, subfile, last);
    }

    /**
     * Returns records from different steps as those of one. The first {@code kept} stay even if they have no blocks.
     * Records with what only ADIOS2 writes, such as single values or joined arrays, are returned as they are.
     */
    static List<VariableRecord> evenOut(List<VariableRecord> records, int kept) {
        Map<String, Variable> all = new LinkedHashMap<>();
        List<Map<String, List<StoredBlock>>> blocks = new ArrayList<>();
        try {
            for (VariableRecord record : records) {
                blocks.add(blocksOf(record, all));
            }
        } catch (UnsupportedFeatureException foreign) {
            return records;
        }
        List<VariableRecord> even = new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            if (i < Math.max(1, kept) || !blocks.get(i).isEmpty()) {
                even.add(of(all, blocks.get(i), records.get(i).placement().subfile()));
            }
        }
        return even;
    }

    /**
     * Returns a step's records without the variables that are not {@code kept}, and with new ones. A record may describe
     * variables that it lacks, and ADIOS2 hangs if a name comes back with another type, so each is described anew.
     *
     * @param added a block stays with its writer if that has its subfile, and otherwise goes to the first that has
     */
    public static List<VariableRecord> amended(
            List<VariableRecord> records, Predicate<String> kept, Map<String, Variable> added) {
        Map<String, Variable> all = new LinkedHashMap<>();
        List<Integer> subfiles = new ArrayList<>();
        List<Map<String, List<StoredBlock>>> blocks = new ArrayList<>();
        Map<Integer, VariableRecord> asTheyAre = new HashMap<>();
        for (VariableRecord record : records) {
            VariableRecord rest = record.only(kept);
            try {
                blocks.add(blocksOf(rest, all));
                subfiles.add(record.placement().subfile());
            } catch (UnsupportedFeatureException foreign) {
                asTheyAre.put(blocks.size(), rest);
                blocks.add(Map.of());
                subfiles.add(-1);
            }
        }
        all.putAll(added);
        added.forEach((name, variable) -> {
            if (subfiles.stream().allMatch(subfile -> subfile < 0)) {
                subfiles.add(0);
                blocks.add(new HashMap<>());
            }
            for (StoredBlock block : variable.blocks()) {
                boolean stays = block.writer() < subfiles.size() && subfiles.get(block.writer()) == block.subfile();
                if (!subfiles.contains(block.subfile())) {
                    subfiles.add(block.subfile());
                    blocks.add(new HashMap<>());
                }
                blocks.get(stays ? block.writer() : subfiles.indexOf(block.subfile()))
                        .computeIfAbsent(name, key -> new ArrayList<>())
                        .add(block);
            }
        });
        List<VariableRecord> amended = new ArrayList<>();
        for (int writer = 0; writer < blocks.size(); writer++) {
            VariableRecord foreign = asTheyAre.get(writer);
            amended.add(foreign != null ? foreign : of(all, blocks.get(writer), subfiles.get(writer)));
        }
        return amended;
    }

    private static Map<String, List<StoredBlock>> blocksOf(VariableRecord record, Map<String, Variable> all) {
        Map<String, List<StoredBlock>> blocks = new LinkedHashMap<>();
        record.names().forEach((name, number) -> {
            VariableRecord.Share share = record.share(number, 0, false);
            boolean needsMinMax = share.statistics() && MinMax.exist(share.type());
            if (Arrays.stream(share.shape()).anyMatch(extent -> extent == Variable.JOINED)
                    || share.blocks().stream().anyMatch(block -> needsMinMax && block.minMax().length == 0)) {
                throw new UnsupportedFeatureException(name + " cannot be described anew");
            }
            all.putIfAbsent(
                    name, Variable.of(share.type(), share.shape(), share.compressed(), share.statistics(), List.of()));
            if (!share.blocks().isEmpty()) {
                blocks.put(name, share.blocks());
            }
        });
        return blocks;
    }
}
