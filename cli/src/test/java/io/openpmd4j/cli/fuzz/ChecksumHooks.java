package io.openpmd4j.cli.fuzz;

import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import java.lang.invoke.MethodHandle;

/**
 * Makes checksums match while Jazzer runs, as they do in a file that was made to do harm. Otherwise they would shield
 * the parsers behind them from nearly every change.
 */
public final class ChecksumHooks {
    private static final String LOOKUP3 = "io.openpmd4j.hdf5.internal.structure.Lookup3";

    private ChecksumHooks() {}

    @MethodHook(type = HookType.REPLACE, targetClassName = LOOKUP3, targetMethod = "endsWithChecksum")
    public static Object endsWithChecksum(MethodHandle method, Object self, Object[] arguments, int id) {
        return (int) arguments[1] >= Integer.BYTES;
    }

    @MethodHook(type = HookType.REPLACE, targetClassName = LOOKUP3, targetMethod = "containsChecksum")
    public static Object containsChecksum(MethodHandle method, Object self, Object[] arguments, int id) {
        return (int) arguments[1] <= ((byte[]) arguments[0]).length - Integer.BYTES;
    }

    /** For Zarr's CRC-32C and HDF5's Fletcher-32. */
    @MethodHook(
            type = HookType.REPLACE,
            targetClassName = "io.openpmd4j.internal.codec.TrailingChecksum",
            targetMethod = "matches")
    public static Object trailing(MethodHandle method, Object self, Object[] arguments, int id) {
        return true;
    }

    @MethodHook(
            type = HookType.REPLACE,
            targetClassName = "io.openpmd4j.bp.internal.model.StoredBlock",
            targetMethod = "verify")
    public static void block(MethodHandle method, Object self, Object[] arguments, int id) {}
}
