package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import org.jspecify.annotations.Nullable;

/** Decodes the names of an {@link AttributeRecord}, and remembers the first few hundred by their number. */
abstract class AttributeNames {
    private static final int REMEMBERED = 512;

    /** For all records of the process: in variable encoding, the next step mostly has the names of the last. */
    static final AttributeNames RECENT = new Recent();

    /** Returns the name that follows the tag at an offset. */
    abstract String at(Bytes body, long tagged, int number);

    /** For one record that is read several times. */
    static AttributeNames ofOneRecord() {
        return new OfOneRecord();
    }

    private static String decode(Bytes body, long tagged) {
        return body.terminated(tagged).from(1).text();
    }

    private static final class OfOneRecord extends AttributeNames {
        private final @Nullable String[] names = new String[REMEMBERED];

        @Override
        String at(Bytes body, long tagged, int number) {
            if (number >= REMEMBERED) {
                return decode(body, tagged);
            }
            String name = names[number];
            if (name == null) {
                name = decode(body, tagged);
                names[number] = name;
            }
            return name;
        }
    }

    /** Threads need no lock, since what is remembered is immutable and losing it does no harm. */
    private static final class Recent extends AttributeNames {
        private static final int MAX_LENGTH = 128;

        private final @Nullable Name[] names = new Name[REMEMBERED];

        /** @param stored with its tag and its NUL */
        private record Name(byte[] stored, String text) {}

        @Override
        String at(Bytes body, long tagged, int number) {
            Name recent = number < REMEMBERED ? names[number] : null;
            if (recent != null && body.holds(tagged, recent.stored)) {
                return recent.text;
            }
            Bytes stored = body.terminated(tagged);
            String text = stored.from(1).text();
            if (number < REMEMBERED && stored.length() < MAX_LENGTH) {
                names[number] = new Name(body.slice(tagged, stored.length() + 1).toArray(), text);
            }
            return text;
        }
    }
}
