package io.openpmd4j.cli.internal.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.openpmd4j.convert.Progress;
import io.openpmd4j.error.Problem;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** Results go to standard output and all else to standard error. Text from a file never reaches either unescaped. */
public final class Console {
    /** The launcher sets this, since Java cannot tell whether standard error is a terminal. */
    private static final boolean TERMINAL = Boolean.getBoolean("openpmd.terminal");

    private static final int MAX_WARNINGS = 20;
    private static final int BAR_WIDTH = 30;

    private final Writer out;
    private final PrintWriter err;
    private long progressShownAt = System.nanoTime();
    private boolean progressVisible;

    /** Writes one JSON value. */
    public interface JsonBody {
        void write(JsonGenerator json) throws IOException;
    }

    public Console(Writer out, Writer err) {
        this.out = new BufferedWriter(out, 1 << 16);
        this.err = new PrintWriter(err, true);
    }

    /** Prints a line of the result. */
    public void println(String line) {
        print(escape(line) + "\n");
    }

    /** Prints text that holds nothing from a file but numbers. */
    public void print(CharSequence text) {
        try {
            out.append(text);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Prints rows with their columns aligned. */
    public void printTable(String indent, List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size() - 1; column++) {
                widths[column] =
                        Math.max(widths[column], escape(row.get(column)).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = escape(row.get(column));
                line.append(cell).append(" ".repeat(Math.max(0, widths[column] - cell.length()) + 2));
            }
            println(line.toString().stripTrailing());
        }
    }

    /** Prints one JSON value, in ASCII, and a line break. */
    public void printJson(JsonBody body) {
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = factory.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            body.write(json);
        } catch (IOException e) {
            throw failed(e);
        }
        print("\n");
    }

    /** Writes the field {@code problems} of a JSON object. */
    public static void writeProblems(JsonGenerator json, List<Problem> problems) throws IOException {
        json.writeArrayFieldStart("problems");
        for (Problem problem : problems) {
            json.writeStartObject();
            json.writeStringField("severity", problem.severity().name().toLowerCase(Locale.ROOT));
            json.writeStringField("path", problem.path());
            json.writeStringField("message", problem.message());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Prints all errors and the first warnings on standard error, and returns the exit status that they call for. */
    public int report(List<Problem> problems) {
        flush();
        int warnings = 0;
        for (Problem problem : problems) {
            if (problem.severity() == Problem.Severity.ERROR || ++warnings <= MAX_WARNINGS) {
                note(problem.toString());
            }
        }
        if (warnings > MAX_WARNINGS) {
            note("and " + (warnings - MAX_WARNINGS) + " more warnings");
        }
        return ExitStatus.after(problems);
    }

    public void error(String message) {
        note("error: " + message);
    }

    /** Prints a line on standard error. */
    public void note(String line) {
        clearProgress();
        err.println(escape(line));
    }

    /** Shows how far a long job is, on a terminal only. */
    public void progress(String text) {
        if (TERMINAL && System.nanoTime() - progressShownAt > 200_000_000) {
            progressShownAt = System.nanoTime();
            progressVisible = true;
            err.print("\r\u001b[K" + escape(text));
            err.flush();
        }
    }

    public void progress(Progress done) {
        if (TERMINAL) {
            progress(barOf(done));
        }
    }

    private static String barOf(Progress done) {
        String bytes = ", " + HumanFormat.bytes(done.bytes());
        long total = done.total().orElse(0);
        if (total == 0) {
            return HumanFormat.count(done.iterations(), "iteration") + bytes;
        }
        int filled = (int) (BAR_WIDTH * Math.min(done.iterations(), total) / total);
        return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + done.iterations() + " of "
                + HumanFormat.count(total, "iteration") + bytes;
    }

    public void flush() {
        clearProgress();
        try {
            out.flush();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Escapes the characters that a terminal would obey, or that would reorder the line. */
    public static String escape(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n' || c == '\t') {
                safe.append(c == '\n' ? "\\n" : "\\t");
            } else if (Character.isISOControl(c)
                    || Character.getType(c) == Character.FORMAT
                    || c == 0x2028
                    || c == 0x2029) {
                safe.append(String.format("\\u%04x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    private void clearProgress() {
        if (progressVisible) {
            progressVisible = false;
            err.print("\r\u001b[K");
            err.flush();
        }
    }

    private static UncheckedIOException failed(IOException cause) {
        return new UncheckedIOException("cannot write the output: " + cause.getMessage(), cause);
    }
}
