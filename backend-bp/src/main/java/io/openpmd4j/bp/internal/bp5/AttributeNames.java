package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import org.jspecify.annotations.Nullable;

/** Decodes the names of an {@link AttributeRecord}, and remembers the first few hundred by their number. */
abstract class AttributeNames {
    private static final int REMEMBERED = 512;

    /** For all records of the process: in variable encoding, the next step mostly has the names of the last. */
    static final AttributeNames RECENT = new Recent();

    /** @param storedBytes with its tag and without its NUL */
    record Name(String text, int storedBytes) {}

    /** Returns the name that follows the tag at an offset. */
    abstract Name at(Bytes body, long tagged, int number);

    /** For one record that is read several times. */
    static AttributeNames ofOneRecord() {
        return new OfOneRecord();
    }

    private static Name decode(Bytes body, long tagged) {
        Bytes stored = body.terminated(tagged);
        return new Name(stored.from(1).text(), stored.length());
    }

    private static final class OfOneRecord extends AttributeNames {
        private final @Nullable Name[] names = new Name[REMEMBERED];

        @Override
        Name at(Bytes body, long tagged, int number) {
            if (number >= REMEMBERED) {
                return decode(body, tagged);
            }
            Name name = names[number];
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

        private final @Nullable Seen[] names = new Seen[REMEMBERED];

        /** @param stored with its tag and its NUL */
        private record Seen(byte[] stored, Name name) {}

        @Override
        Name at(Bytes body, long tagged, int number) {
            Seen recent = number < REMEMBERED ? names[number] : null;
            if (recent != null && body.holds(tagged, recent.stored)) {
                return recent.name;
            }
            Name name = decode(body, tagged);
            if (number < REMEMBERED && name.storedBytes < MAX_LENGTH) {
                names[number] =
                        new Seen(body.slice(tagged, name.storedBytes + 1).toArray(), name);
            }
            return name;
        }
    }
}
