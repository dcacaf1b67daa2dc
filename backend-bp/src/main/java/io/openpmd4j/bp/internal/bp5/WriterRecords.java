package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
