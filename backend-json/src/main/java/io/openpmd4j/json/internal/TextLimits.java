package io.openpmd4j.json.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import java.util.Locale;

/** What openPMD-api's layout has no place for, or would make openPMD-api refuse the file. */
final class TextLimits implements Limits {
    private static final int MAX_RANK = 32;
    private static final int MAX_LEVELS = 64;

    private final String backend;
    private final boolean boundsDatasets;

    /** With {@code boundsDatasets}, a dataset that is too large is refused as it is declared, and not only when written. */
    TextLimits(String backend, boolean boundsDatasets) {
        this.backend = backend;
        this.boundsDatasets = boundsDatasets;
    }

    @Override
    public void checkGroup(boolean inIteration, String path) {
        String[] names = path.split("/", -1);
        if (names.length > MAX_LEVELS) {
            throw refuse("more than " + MAX_LEVELS + " levels of groups", "use fewer");
        }
        for (String name : names) {
            if (name.equals(Keys.ATTRIBUTES)
                    || name.equals(Keys.DATATYPE)
                    || name.equals(Keys.BYTE_WIDTHS)
                    || name.equals(Keys.INTERNAL)) {
                throw refuse("a group or dataset named '" + name + "', a key of its layout", "rename it");
            }
        }
        checkName(path);
    }

    @Override
    public void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        checkGroup(inIteration, path);
        checkType(spec.type());
        int rank = spec.shape().rank();
        if (spec.strings() != null && !spec.strings().latest().isUtf8()) {
            throw refuse("text that is not UTF-8", "recode it");
        }
        if ((rank == 0 && !spec.holdsStrings()) || rank > MAX_RANK) {
            throw refuse("a dataset with " + rank + " axes", "give it 1 to " + MAX_RANK);
        }
        if (boundsDatasets && !spec.holdsStrings()) {
            SizeBudget.ofArray(spec.shape().count(), spec.type());
        }
    }

    @Override
    public void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        checkName(name);
        checkType(value.type());
        if (value.rank() > 1) {
            throw refuse("an attribute with " + value.rank() + " axes", "flatten it");
        }
        if (value.type() == DataType.STRING) {
            for (byte[] text : value.textBytes()) {
                if (!Utf8.isWellFormed(text)) {
                    throw refuse("text that is not UTF-8", "recode it");
                }
            }
        }
    }

    @Override
    public boolean compresses() {
        return false;
    }

    private void checkType(DataType type) {
        if (type == DataType.FLOAT16) {
            throw refuse("float16", "store it as float32");
        }
    }

    private void checkName(String name) {
        if (!new String(name.getBytes(UTF_8), UTF_8).equals(name)) {
            throw refuse("a name with half of a surrogate pair", "rename it");
        }
    }

    private UnsupportedFeatureException refuse(String what, String wayOut) {
        return new UnsupportedFeatureException(
                backend.toUpperCase(Locale.ROOT) + " cannot hold " + what + "; " + wayOut + ", or use another backend");
    }
}
