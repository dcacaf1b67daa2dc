package io.openpmd4j.internal.settings;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.text.JsonErrors;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;

/** Turns inline JSON, inline TOML or {@code @file} into a tree. */
public final class OptionText {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private OptionText() {}

    public static OptionValue parse(String given) {
        String text = withoutMark(given);
        if (!text.strip().startsWith("@")) {
            return parse("options", text, looksLikeJson(text));
        }
        String name = text.strip().substring(1).strip();
        String content = withoutMark(read(name));
        String lowerName = name.toLowerCase(Locale.ROOT);
        return parse(
                name, content, lowerName.endsWith(".json") || (!lowerName.endsWith(".toml") && looksLikeJson(content)));
    }

    private static OptionValue parse(String source, String text, boolean json) {
        ObjectMapper mapper = json
                ? JsonMapper.builder()
                        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                        .build()
                : new TomlMapper();
        try {
            return new OptionValue(source, "", text.isBlank() ? mapper.createObjectNode() : mapper.readTree(text));
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : ", line " + at.getLineNr() + ", column " + at.getColumnNr();
            String reason = JsonErrors.reason(e) + hint(text, json, JsonErrors.reason(e));
            throw new MisuseException(source + place + ": malformed " + (json ? "JSON: " : "TOML: ") + reason, e);
        }
    }

    /** Jackson's reasons do not say what to write instead. */
    private static String hint(String text, boolean json, String reason) {
        if (text.strip().matches("(?i)[^={\\n]+\\.(json|toml)")) {
            return "; to read a file, put @ before its name";
        } else if (reason.contains("escape")) {
            return "; write each \\ twice";
        } else if (!json && looksLikeJson(text)) {
            return "; it looks like JSON, so call it .json";
        } else if (!json && reason.equals("Unknown token")) {
            return "; write key = value, with text in straight quotes, and true or false in lower case";
        }
        return "";
    }

    private static String read(String name) {
        Path path;
        try {
            path = Path.of(name);
        } catch (InvalidPathException e) {
            throw new MisuseException("options: @ must be followed by a file name: " + e.getReason(), e);
        }
        ByteBuffer bytes;
        try (ReadableFile file = Storages.of(path).openToRead(path)) {
            if (file.size() > MAX_FILE_BYTES) {
                throw new MisuseException("has " + file.size() + " bytes; an options file may have 1 MiB").at(name);
            }
            bytes = file.read(0, file.size());
        }
        char start = bytes.remaining() < 2 ? 0 : bytes.getChar(0);
        Charset charset = start == 0xfeff || start == 0xfffe ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        try {
            return charset.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw new MisuseException(
                            "is not " + charset + " text, at byte " + bytes.position() + "; save it as UTF-8", e)
                    .at(name);
        }
    }

    private static boolean looksLikeJson(String text) {
        return text.stripLeading().startsWith("{");
    }

    private static String withoutMark(String text) {
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }
}
