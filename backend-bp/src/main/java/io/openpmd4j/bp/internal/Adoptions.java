package io.openpmd4j.bp.internal;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The subfiles that other processes fill for a container. Each of them is a writer of the step, in the order of the parts. */
final class Adoptions {
    private final FormatContext context;
    private final Map<Draft, List<Adopted>> waiting = new HashMap<>();

    /** The subfiles of the latest iteration's writers, by their first name. Ranks keep theirs for a whole run. */
    private Map<Path, Integer> numbers = Map.of();

    private int next = 1;

    private record Adopted(int subfile, Map<String, List<StoredBlock>> blocks) {}

    Adoptions(FormatContext context) {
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
            context.storage().syncDirectory(container);
        }
        numbers = current;
        waiting.put(iteration, writers);
    }

    /** Returns the records of an iteration's parts, if it has any, and takes the variables that they hold from the map. */
    List<VariableRecord> take(Draft iteration, Map<String, Variable> variables, StepBuilder builder) {
        List<Adopted> writers = waiting.remove(iteration);
        if (writers == null) {
            return List.of();
        }
        List<VariableRecord> records = new ArrayList<>(writers.size());
        Set<String> taken = new HashSet<>();
        for (Adopted writer : writers) {
            Map<String, Variable> own = new LinkedHashMap<>();
            writer.blocks().forEach((path, blocks) -> {
                String name = builder.nameOf(iteration, path);
                Variable whole = requireNonNull(variables.get(name));
                own.put(
                        name,
                        new Variable(whole.type(), whole.shape(), whole.compressed(), whole.statistics(), blocks));
            });
            taken.addAll(own.keySet());
            records.add(VariableRecord.of(own, writer.subfile(), own.isEmpty() ? 0 : Long.MAX_VALUE));
        }
        variables.keySet().removeAll(taken);
        return records;
    }

    void discard(Draft iteration) {
        waiting.remove(iteration);
    }

    private int moveIn(Path file, Path container) {
        Storage storage = context.storage();
        while (storage.kind(DataFile.pathOf(container, next)) != Storage.Kind.ABSENT) {
            next++;
        }
        storage.rename(file, DataFile.pathOf(container, next));
        return next++;
    }
}
