package io.openpmd4j.bp.internal.bp4;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The index entries of one step of BP4 or BP3. */
final class Bp4Step implements Step {
    private final boolean columnMajor;
    private final boolean operatorFrames;
    private final List<Bp4Entry> attributes = new ArrayList<>();
    private final Map<String, List<Bp4Entry>> variables = new LinkedHashMap<>();

    Bp4Step(boolean columnMajor, boolean operatorFrames) {
        this.columnMajor = columnMajor;
        this.operatorFrames = operatorFrames;
    }

    void addAttribute(Bp4Entry entry) {
        attributes.add(entry);
    }

    void addBlock(Bp4Entry entry) {
        variables.computeIfAbsent(entry.name(), name -> new ArrayList<>()).add(entry);
    }

    @Override
    public Map<String, Optional<Attribute>> attributes(Predicate<String> wanted) {
        Map<String, Optional<Attribute>> found = new LinkedHashMap<>();
        for (Bp4Entry entry : attributes) {
            if (wanted.test(entry.name())) {
                found.put(entry.name(), Optional.of(entry.value()));
            }
        }
        return found;
    }

    @Override
    public Collection<String> variableNames() {
        return variables.keySet();
    }

    @Override
    public Variable variable(String name) {
        List<Bp4Entry> entries = requireNonNull(variables.get(name));
        // Each block has the shape of its time, and an array may grow inside a step.
        Bp4Entry last = entries.get(entries.size() - 1);
        List<StoredBlock> blocks = new ArrayList<>();
        for (Bp4Entry entry : entries) {
            if (entry.type() != last.type() || entry.rank() != last.rank()) {
                throw new DamagedDataException("its blocks disagree on the element type or the number of axes");
            }
            blocks.add(entry.block(columnMajor, operatorFrames));
        }
        boolean compressed = blocks.get(0).packing() != StoredBlock.Packing.RAW;
        return Variable.of(last.type(), last.shape(columnMajor), compressed, true, blocks);
    }
}
