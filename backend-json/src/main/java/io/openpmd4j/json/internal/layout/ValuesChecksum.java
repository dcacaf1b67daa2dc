package io.openpmd4j.json.internal.layout;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.NumberWriter;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * The checksum of a dataset. It is taken of the values and not of their text, so that it outlives a program that formats the
 * file anew. What text does not keep is left out: the bits of a NaN, of a true bool, and the padding of a long double.
 */
public final class ValuesChecksum {
    private ValuesChecksum() {}

    /** Takes all numbers of a real type, little-endian. */
    public static Value.Text of(Syntax syntax, DataType type, ByteBuffer values) {
        CRC32C crc = new CRC32C();
        ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        NumberWriter words = new NumberWriter(syntax, type, values);
        for (int i = 0; i < words.count(); i++) {
            int at = i * type.size();
            switch (type) {
                case FLOAT32 ->
                    crc.update(
                            number.putInt(0, Float.floatToIntBits(values.getFloat(at)))
                                    .array(),
                            0,
                            Float.BYTES);
                case FLOAT64 ->
                    crc.update(number.putLong(0, Double.doubleToLongBits(values.getDouble(at)))
                            .array());
                case LONG_DOUBLE -> crc.update((words.exact(i) + ",").getBytes(US_ASCII));
                case BOOL -> crc.update(values.get(at) == 0 ? 0 : 1);
                default -> crc.update(values.slice(at, type.size()));
            }
        }
        return new Value.Text(HexFormat.of().toHexDigits((int) crc.getValue()));
    }

    public static void verify(Value stored, Syntax syntax, DataType type, ByteBuffer values) {
        if (!of(syntax, type, values).equals(stored)) {
            throw new DamagedDataException(
                    "its values do not match their checksum; if they were changed on purpose, remove the key '"
                            + Keys.CHECKSUM + "'");
        }
    }
}
