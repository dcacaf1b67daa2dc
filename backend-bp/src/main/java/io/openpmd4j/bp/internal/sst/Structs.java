package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.error.DamagedDataException;
import java.util.List;

/**
 * What the types of FFS mean in a message. {@code *T} points to a struct, {@code T[n]} to an array, and {@code (*T)[n]} to an
 * array of pointers, where {@code n} names the field that has the length.
 */
final class Structs {
    private static final int PLAIN_HEADER = 16;

    private Structs() {}

    /** A record without pointers has a shorter header, which lacks the length. */
    static int headerBytes(FfsStruct struct) {
        for (FfsStruct.Field field : struct.fields()) {
            if (field.type().equals("string") || field.type().startsWith("*") || isArray(field)) {
                return FfsStruct.RECORD_HEADER;
            }
        }
        return PLAIN_HEADER;
    }

    static FfsStruct.Field field(FfsStruct struct, String name) {
        for (FfsStruct.Field field : struct.fields()) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        throw new DamagedDataException("the struct " + struct.name() + " lacks the field " + name);
    }

    static boolean isArray(FfsStruct.Field field) {
        return field.type().endsWith("]") && field.type().indexOf('[') > 0;
    }

    static boolean holdsPointers(FfsStruct.Field field) {
        return field.type().startsWith("(*");
    }

    /** Returns the name of the field that has an array's length. */
    static String lengthOf(FfsStruct.Field array) {
        if (!isArray(array)) {
            throw new DamagedDataException("the field " + array.name() + " is no array");
        }
        return array.type()
                .substring(array.type().indexOf('[') + 1, array.type().length() - 1);
    }

    /** Returns the struct that a field leads to. */
    static FfsStruct targetOf(FfsStruct.Field field, List<FfsStruct> structs) {
        String type = field.type();
        int start = holdsPointers(field) ? 2 : type.startsWith("*") ? 1 : 0;
        int end = isArray(field) ? type.indexOf('[') - (holdsPointers(field) ? 1 : 0) : type.length();
        for (FfsStruct struct : structs) {
            if (struct.name().length() == end - start && type.startsWith(struct.name(), start)) {
                return struct;
            }
        }
        throw new DamagedDataException("the field " + field.name() + " does not lead to a struct");
    }
}
