package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.VariableRecord;
import io.openpmd4j.bp.internal.bp5.WriterRecords;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The subfiles that other processes fill for a container. Each of them is a writer of the step, in the order of the parts. */
final class PartSubfiles {
    private final FormatContext context;
    private final Map<Draft, List<Adopted>> waiting = new HashMap<>();

    /** The subfiles of the latest iteration's writers, by their first name. Ranks keep theirs for a whole run. */
    private Map<Path, Integer> numbers = Map.of();

    private int next = 1;

    private record Adopted(int subfile, Map<String, List<StoredBlock>> blocks) {}

    PartSubfiles(FormatContext context) {
        this.context = context;
    }

    /** Keeps clear of the numbers that steps refer to, whether or not their files are still there. */
    void startAfter(int subfile) {
        next = Math.max(next, subfile + 1);
    }

    void adopt(Draft iteration, BpParts.Shares assembly, Path container) {
        Map<Path, Integer> current = new HashMap<>();
        List<Adopted> writers = new ArrayList<>();
        boolean moved = false;
        for (BpParts.Share share : assembly.shares()) {
            int subfile = numbers.getOrDefault(share.file(), 0);
            if (subfile == 0 && !share.blocks().isEmpty()) {
                subfile = moveIn(share.file(), container);
                moved = true;
            }
            current.put(share.file(), subfile);
            writers.add(new Adopted(subfile, share.blocks()));
        }
        if (moved && context.sync()) {
            context.output().syncDirectory(container);
        }
        numbers = current;
        waiting.put(iteration, writers);
    }

    /**
     * Returns the records of an iteration's step: one for each part, and a last one if the publisher has blocks too.
     *
     * @param variables all of the step, with the publisher's blocks
     */
    List<VariableRecord> recordsOf(
            Draft iteration, Map<String, Variable> variables, StepBuilder builder, DataFile data) {
        List<Adopted> writers = waiting.remove(iteration);
        if (writers == null || writers.isEmpty()) {
            return List.of(VariableRecord.of(variables, data.number(), data.end()));
        }
        List<VariableRecord> records = new ArrayList<>(writers.size() + 1);
        for (Adopted writer : writers) {
            Map<String, List<StoredBlock>> byName = new HashMap<>();
            writer.blocks().forEach((path, blocks) -> byName.put(builder.nameOf(iteration, path), blocks));
            records.add(WriterRecords.of(variables, byName, writer.subfile()));
        }
        if (variables.values().stream().anyMatch(variable -> !variable.blocks().isEmpty())) {
            records.add(VariableRecord.of(variables, data.number(), data.end()));
        }
        return records;
    }

    void discard(Draft iteration) {
        waiting.remove(iteration);
    }

    private int moveIn(Path file, Path container) {
        WritableStorage storage = context.output();
        while (storage.kind(BpFiles.data(container, next)) != Kind.ABSENT) {
            next++;
        }
        storage.rename(file, BpFiles.data(container, next));
        return next++;
    }
}
