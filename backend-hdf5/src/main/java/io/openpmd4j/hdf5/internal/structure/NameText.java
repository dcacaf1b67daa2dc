package io.openpmd4j.hdf5.internal.structure;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The text of link and attribute names. Their labels are unreliable, so they are UTF-8 if valid and else Latin-1. */
public final class NameText {
    private NameText() {}

    public static String decode(byte[] bytes) {
        String name = new String(bytes, StandardCharsets.UTF_8);
        boolean valid = name.indexOf(0xfffd) < 0 || Arrays.equals(name.getBytes(StandardCharsets.UTF_8), bytes);
        return valid ? name : new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** Returns the bytes other than UTF-8 that decode to a name, if there are any. */
    static byte @Nullable [] otherSpelling(String name, byte[] utf8) {
        if (utf8.length == name.length()) {
            return null;
        }
        byte[] latin = name.getBytes(StandardCharsets.ISO_8859_1);
        return decode(latin).equals(name) ? latin : null;
    }
}
