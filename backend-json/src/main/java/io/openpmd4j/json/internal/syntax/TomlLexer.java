package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.DamagedDataException;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** The white space, keys, strings and bare words of TOML. */
final class TomlLexer {
    private static final int END = -1;
    private static final int DATE_LENGTH = "1979-05-27".length();

    private final byte[] text;
    private int at;

    TomlLexer(byte[] text) {
        this.text = text;
    }

    static boolean isKeyCharacter(int c) {
        return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-';
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at >= text.length;
    }

    boolean atString() {
        return peek(0) == '"' || peek(0) == '\'';
    }

    /** Steps over a character if it comes next. */
    boolean take(char expected) {
        boolean found = peek(0) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    void expect(char expected) {
        if (!take(expected)) {
            throw unexpected(String.valueOf(expected));
        }
    }

    void skipBlanks() {
        while (peek(0) == ' ' || peek(0) == '\t') {
            at++;
        }
    }

    /** Skips blanks, comments and line ends. */
    void skipLines() {
        do {
            skipComment();
        } while (takeLineEnd());
    }

    void expectLineEnd() {
        skipComment();
        if (!takeLineEnd() && !atEnd()) {
            throw unexpected("the end of the line");
        }
    }

    String key() {
        if (atString()) {
            return string();
        }
        int from = at;
        while (isKeyCharacter(peek(0))) {
            at++;
        }
        if (at == from) {
            throw unexpected("a key");
        }
        return new String(text, from, at - from, UTF_8);
    }

    /** Steps over a number, a boolean or a date. Its token is checked when its value is asked for. */
    void skipWord() {
        int from = at;
        while (true) {
            int c = peek(0);
            boolean beforeTime = c == ' ' && at - from == DATE_LENGTH && text[at - 3] == '-' && peek(3) == ':';
            if (!isKeyCharacter(c) && c != '.' && c != '+' && c != ':' && !beforeTime) {
                break;
            }
            at++;
        }
        if (at == from) {
            throw unexpected("a value");
        }
    }

    /** Reads a basic or a literal string, of one line or several. */
    String string() {
        int quote = peek(0);
        boolean multiLine = peek(1) == quote && peek(2) == quote;
        at += multiLine ? 3 : 1;
        if (multiLine) {
            takeLineEnd();
        }
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        while (!takeClosing(quote, multiLine)) {
            if (multiLine && takeLineEnd()) {
                content.write('\n');
            } else if (peek(0) == END || peek(0) == '\n') {
                throw unexpected("the end of the string");
            } else if (quote == '"' && take('\\')) {
                unescape(content, multiLine);
            } else {
                content.write(text[at++]);
            }
        }
        return content.toString(UTF_8);
    }

    /** Of more than three quotes in a row, the last three close the string. */
    private boolean takeClosing(int quote, boolean multiLine) {
        boolean closing =
                peek(0) == quote && (!multiLine || (peek(1) == quote && peek(2) == quote && peek(3) != quote));
        if (closing) {
            at += multiLine ? 3 : 1;
        }
        return closing;
    }

    private void unescape(ByteArrayOutputStream content, boolean multiLine) {
        int simple = "btnfre\"\\".indexOf(peek(0));
        if (simple >= 0) {
            at++;
            content.write("\b\t\n\f\r\033\"\\".charAt(simple));
        } else if (take('u')) {
            content.writeBytes(codePoint(4));
        } else if (take('U')) {
            content.writeBytes(codePoint(8));
        } else {
            skipBlanks();
            if (!multiLine || !takeLineEnd()) {
                throw unexpected("an escape sequence");
            }
            do {
                skipBlanks();
            } while (takeLineEnd());
        }
    }

    private byte[] codePoint(int digits) {
        int value = 0;
        for (int i = 0; i < digits; i++) {
            if (!HexFormat.isHexDigit(peek(0))) {
                throw unexpected("a hexadecimal digit");
            }
            value = value << 4 | HexFormat.fromHexDigit(text[at++]);
        }
        if (!Character.isValidCodePoint(value) || Character.getType(value) == Character.SURROGATE) {
            throw malformed("the escape sequence names no character");
        }
        return Character.toString(value).getBytes(UTF_8);
    }

    private void skipComment() {
        skipBlanks();
        if (peek(0) == '#') {
            while (peek(0) != '\n' && !atEnd()) {
                at++;
            }
        }
    }

    private boolean takeLineEnd() {
        if (peek(0) == '\r' && peek(1) == '\n') {
            at++;
        }
        return take('\n');
    }

    private int peek(int ahead) {
        return at + ahead < text.length ? text[at + ahead] & 0xff : END;
    }

    private DamagedDataException unexpected(String expected) {
        String found = atEnd()
                ? "the end of the file"
                : peek(0) == '\n' ? "the end of the line" : Excerpts.of(text, at, at + 1);
        return malformed("expected " + expected + ", found " + found);
    }

    DamagedDataException malformed(String reason) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < at; i++) {
            if (text[i] == '\n') {
                line++;
                lineStart = i + 1;
            }
        }
        return new DamagedDataException(
                "malformed TOML at line " + line + ", column " + (at - lineStart + 1) + ": " + reason);
    }
}
