package io.openpmd4j.internal.memory;

/** Maps any long to a long that is not negative, in two arrays: a series may have millions of steps. */
public final class LongMap {
    public static final long NONE = -1;

    private long[] keys = new long[8];
    private long[] valuesPlusOne = new long[8];
    private int size;

    public long get(long key) {
        return valuesPlusOne[slotOf(key)] - 1;
    }

    public void put(long key, long value) {
        int slot = slotOf(key);
        size += valuesPlusOne[slot] == 0 ? 1 : 0;
        keys[slot] = key;
        valuesPlusOne[slot] = value + 1;
        if (size > keys.length / 4 * 3) {
            long[] oldKeys = keys;
            long[] oldValues = valuesPlusOne;
            keys = new long[2 * oldKeys.length];
            valuesPlusOne = new long[keys.length];
            for (int i = 0; i < oldKeys.length; i++) {
                if (oldValues[i] != 0) {
                    int moved = slotOf(oldKeys[i]);
                    keys[moved] = oldKeys[i];
                    valuesPlusOne[moved] = oldValues[i];
                }
            }
        }
    }

    private int slotOf(long key) {
        int mask = keys.length - 1;
        int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> Long.numberOfLeadingZeros(mask));
        while (valuesPlusOne[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
