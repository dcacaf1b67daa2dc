package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.settings.ExactRecords;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Dataset options by path: the first choice that matches wins alone.
 *
 * @param backend the one backend that the rule is for, or null for all
 * @param otherwise the options of a dataset that no choice matches
 */
record DatasetRule(@Nullable String backend, List<Choice> choices, DatasetOptions otherwise) implements Serializable {
    record Choice(Pattern select, DatasetOptions options) implements Serializable {
        @Override
        public String toString() {
            return "'" + select + "': " + options;
        }
    }

    @Override
    public String toString() {
        return (backend == null ? "" : backend + " ") + (choices.isEmpty() ? "" : choices + " else ") + otherwise;
    }

    DatasetOptions optionsFor(String backendInUse, long iteration, String path) {
        if (backend != null && !backend.equals(backendInUse)) {
            return DatasetOptions.defaults();
        }
        for (Choice choice : choices) {
            Pattern select = choice.select();
            if (select.matcher(path).matches()
                    || select.matcher("/data/" + Long.toUnsignedString(iteration) + "/" + path)
                            .matches()) {
                return allowed(choice.options(), path, select.pattern());
            }
        }
        return allowed(otherwise, path, "");
    }

    /** Returns a remark on each expression that is written like a flag's pattern, and so misses what it means. */
    List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        for (Choice choice : choices) {
            String select = choice.select().pattern();
            if (select.endsWith("/*") || select.contains("/*/")) {
                remarks.add("the /* in select '" + select + "' (a regular expression, which needs /.*)");
            }
        }
        return remarks;
    }

    private static DatasetOptions allowed(DatasetOptions options, String path, String select) {
        return options.maxError().isEmpty() || ExactRecords.mayRound(path, select)
                ? options
                : options.withoutMaxError();
    }

    static Pattern compile(String select) {
        // openPMD-api reads POSIX expressions, whose [:digit:] Java would silently take for a set of letters.
        String translated = select;
        for (String name : "Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit".split(" ", -1)) {
            translated = translated.replace("[:" + name.toLowerCase(Locale.ROOT) + ":]", "\\p{" + name + "}");
        }
        try {
            return Pattern.compile(translated);
        } catch (PatternSyntaxException e) {
            throw new MisuseException("'" + select + "' is no regular expression: " + e.getDescription(), e);
        }
    }
}
