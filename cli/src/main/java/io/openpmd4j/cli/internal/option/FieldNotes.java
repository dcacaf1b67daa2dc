package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.Field;
import io.openpmd4j.error.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** What must be said beside an answer about fields. A history's threads add to it, and each thing is said once. */
public final class FieldNotes {
    private record Note(Problem warning, boolean aboutGrid) {}

    private final Set<Note> notes = new ConcurrentSkipListSet<>(Comparator.comparing(Note::toString));

    /** Notes what a field rests on, and returns it. */
    public Field about(String path, Field field) {
        field.assumptions().forEach(text -> add(path, text, false));
        field.gridAssumptions().forEach(text -> add(path, text, true));
        if (field.unwrittenCount() > 0) {
            add(path, "some cells were never written, and count as missing", false);
        }
        return field;
    }

    /** Returns the warnings for an answer with coordinates. */
    public List<Problem> all() {
        return notes.stream().map(Note::warning).toList();
    }

    /** Returns the warnings for an answer that does not depend on the grid. */
    public List<Problem> aboutValues() {
        return notes.stream()
                .filter(note -> !note.aboutGrid())
                .map(Note::warning)
                .toList();
    }

    private void add(String path, String text, boolean aboutGrid) {
        notes.add(new Note(Problem.warning(path, text), aboutGrid));
    }
}
