package io.openpmd4j.zarr.internal;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.pool.TypePool;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import ucar.ma2.InvalidRangeException;

/**
 * Adds to cdm 4.5.5 the six members of netCDF-Java 5 that Zarr-Java needs for integers, bool and shards. netCDF-Java 5
 * is not on Maven Central. Zarr-Java itself runs unchanged.
 *
 * <p>JUnit finds this class as a service, and calls it before any test can load the two classes that it changes.
 */
public final class CdmAdapter implements LauncherSessionListener {
    /** Zarr-Java only moves the bits of an unsigned integer, so the signed type of its size serves. */
    private static final List<String> INTEGER_TYPES = List.of("BYTE", "SHORT", "INT", "LONG");

    private static boolean adapted;

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        try {
            adaptOnce();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot adapt cdm", e);
        }
    }

    private static synchronized void adaptOnce() throws ReflectiveOperationException {
        if (adapted) {
            return;
        }
        adapted = true;
        ClassFileLocator files = ClassFileLocator.ForClassLoader.of(CdmAdapter.class.getClassLoader());
        TypePool pool = TypePool.Default.of(files);
        TypeDescription dataType = pool.describe("ucar.ma2.DataType").resolve();
        TypeDescription array = pool.describe("ucar.ma2.Array").resolve();
        TypeDescription index = pool.describe("ucar.ma2.Index").resolve();
        TypeDescription object = TypeDescription.ForLoadedType.of(Object.class);
        int publicStatic = Modifier.PUBLIC | Modifier.STATIC;

        DynamicType.Builder<?> types = new ByteBuddy().redefine(dataType, files);
        for (String name : INTEGER_TYPES) {
            types = types.defineField("U" + name, dataType, publicStatic);
        }
        TypeDescription members =
                pool.describe(CdmAdapter.class.getName() + "$ArrayMembers").resolve();
        DynamicType.Builder<?> arrays = new ByteBuddy()
                .redefine(array, files)
                .defineMethod("getDataAsByteBuffer", ByteBuffer.class, Modifier.PUBLIC)
                .withParameters(ByteOrder.class)
                .intercept(call(members, "toBytes").withThis().withAllArguments())
                .defineMethod("factory", array, publicStatic)
                .withParameters(dataType, index, object)
                .intercept(call(members, "wrap").withAllArguments());

        MethodHandles.Lookup ma2 = MethodHandles.privateLookupIn(InvalidRangeException.class, MethodHandles.lookup());
        Class<?> constants = ma2.defineClass(types.make().getBytes());
        ma2.defineClass(arrays.make().getBytes());
        for (String name : INTEGER_TYPES) {
            constants.getField("U" + name).set(null, constants.getField(name).get(null));
        }
    }

    private static MethodCall call(TypeDescription owner, String name) {
        return MethodCall.invoke(owner.getDeclaredMethods()
                .filter(method -> method.getName().equals(name))
                .getOnly());
    }

    /** The bodies of the two methods that {@code ucar.ma2.Array} gains. */
    public static final class ArrayMembers {
        private ArrayMembers() {}

        public static ByteBuffer toBytes(ucar.ma2.Array array, ByteOrder order) {
            return Elements.toBytes(array, order);
        }

        public static ucar.ma2.Array wrap(ucar.ma2.DataType type, ucar.ma2.Index index, Object storage) {
            return ucar.ma2.Array.factory(type, index.getShape(), storage);
        }
    }
}
