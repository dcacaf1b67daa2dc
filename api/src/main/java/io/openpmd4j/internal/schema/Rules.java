package io.openpmd4j.internal.schema;

import static io.openpmd4j.internal.schema.AttributeForm.DOUBLE;
import static io.openpmd4j.internal.schema.AttributeForm.DOUBLES;
import static io.openpmd4j.internal.schema.AttributeForm.NARROW_REAL;
import static io.openpmd4j.internal.schema.AttributeForm.NARROW_REALS;
import static io.openpmd4j.internal.schema.AttributeForm.REAL;
import static io.openpmd4j.internal.schema.AttributeForm.REALS;
import static io.openpmd4j.internal.schema.AttributeForm.SIZES;
import static io.openpmd4j.internal.schema.AttributeForm.TEXT;
import static io.openpmd4j.internal.schema.AttributeForm.TEXTS;
import static io.openpmd4j.internal.schema.AttributeForm.UINT32;
import static io.openpmd4j.internal.schema.Rule.optional;
import static io.openpmd4j.internal.schema.Rule.parametersOf;
import static io.openpmd4j.internal.schema.Rule.recommended;
import static io.openpmd4j.internal.schema.Rule.required;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The attributes of each kind of node, for what one file declares.
 *
 * @param draft whether it declares the 2.0 draft rather than 1.x
 * @param edPic whether the ED-PIC extension applies
 * @param beamPhysics whether the draft's BeamPhysics extension applies
 */
public record Rules(boolean draft, boolean edPic, boolean beamPhysics) {
    public static final List<Rule> ROOT = List.of(
            required("openPMD", TEXT).matching("[0-9]+\\.[0-9]+\\.[0-9]+", "a version such as 1.1.0"),
            required("basePath", TEXT),
            required("iterationEncoding", TEXT)
                    .matching("(file|group|variable)Based", "fileBased, groupBased or variableBased"),
            required("iterationFormat", TEXT),
            optional("meshesPath", TEXT).matching("[^/].*/", "a relative path that ends in /"),
            optional("particlesPath", TEXT).matching("[^/].*/", "a relative path that ends in /"),
            recommended("author", TEXT),
            recommended("software", TEXT),
            recommended("softwareVersion", TEXT),
            recommended("date", TEXT)
                    .matching(
                            "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d [+-]\\d{4}",
                            "of the form 2026-01-31 12:00:00 +0000"),
            optional("softwareDependencies", TEXT),
            optional("machine", TEXT),
            optional("comment", TEXT));

    public static final List<Rule> EXTENSION_MASK = List.of(required("openPMDextension", UINT32));
    public static final List<Rule> RECORD = List.of(required("unitDimension", DOUBLES));

    public static final List<Rule> PARTICLE_RECORD = List.of(required("timeOffset", REAL));
    public static final List<Rule> CONSTANT = List.of(required(ConstantLayout.SHAPE, SIZES));
    public static final List<Rule> MESH_COMPONENT = List.of(required("position", REALS));

    public static final List<Rule> FIELD_MAP = List.of(
            required("gridGeometry", TEXT).matching("rectangular|cylindrical", "rectangular or cylindrical"),
            required("gridSpacing", REALS),
            required("gridOriginOffset", REALS),
            required("eleAnchorPt", TEXT).matching("beginning|center|end", "beginning, center or end"));

    public static final List<Rule> PIC_MESHES = List.of(
            required("fieldSolver", TEXT),
            parametersOf("fieldSolver", TEXT, Set.of("other", "GPSTD")::contains),
            required("fieldBoundary", TEXTS),
            parametersOf("fieldBoundary", TEXTS, "other"::equals),
            required("particleBoundary", TEXTS),
            parametersOf("particleBoundary", TEXTS, "other"::equals),
            required("currentSmoothing", TEXT),
            parametersOf("currentSmoothing", TEXT, Rules::isInUse),
            required("chargeCorrection", TEXT),
            parametersOf("chargeCorrection", TEXT, Rules::isInUse));

    public static final List<Rule> PIC_MESH =
            List.of(required("fieldSmoothing", TEXT), parametersOf("fieldSmoothing", TEXT, Rules::isInUse));

    public static final List<Rule> PIC_SPECIES = List.of(
            required("particleShape", REAL),
            required("currentDeposition", TEXT),
            required("particlePush", TEXT),
            required("particleInterpolation", TEXT),
            required("particleSmoothing", TEXT),
            parametersOf("particleSmoothing", TEXT, Rules::isInUse));

    public static final List<Rule> PIC_RECORD =
            List.of(required("macroWeighted", UINT32), required("weightingPower", DOUBLE));
    public static final List<String> PIC_RECORDS = List.of("momentum", "charge", "mass", "weighting");

    /** The value that ED-PIC fixes for every entry of these attributes of the record {@code weighting}. */
    private static final Map<String, Integer> PIC_WEIGHTING =
            ImmutableMap.of("unitSI", 1, "weightingPower", 1, "macroWeighted", 1, "unitDimension", 0);

    /** The root's attributes that say how the iterations are laid out. Each writer has values of its own for them. */
    public static final Set<String> LAYOUT = Set.of("basePath", "iterationEncoding", "iterationFormat");

    /** The attributes of an iteration that say when it is. */
    public static final Set<String> TIME = Set.of("time", "dt", "timeUnitSI");

    /** The root's attributes that name the groups of meshes and of species. */
    public static final List<String> FOLDERS = List.of("meshesPath", "particlesPath");

    /** Returns the attributes of the record {@code weighting} that break ED-PIC, with the values that it fixes. */
    public static Map<String, Integer> brokenInWeighting(Map<String, Attribute> attributes) {
        return Maps.filterEntries(PIC_WEIGHTING, fixed -> {
            Attribute value = attributes.get(fixed.getKey());
            return value != null
                    && REALS.fitsByValue(value)
                    && Arrays.stream(value.asDoubles()).anyMatch(number -> number != fixed.getValue());
        });
    }

    /** Returns the rules that the attributes of a series call for. */
    public static Rules declaredBy(Map<String, Attribute> series) {
        boolean draft = Rule.texts(series.get("openPMD")).stream().anyMatch(version -> version.startsWith("2"));
        Attribute extensions = series.get("openPMDextension");
        List<String> names = List.of(String.join(";", Rule.texts(extensions))
                .toLowerCase(Locale.ROOT)
                .split(";", -1));
        boolean bit = extensions != null && UINT32.fitsByValue(extensions) && (extensions.asLong() & 1) != 0;
        return new Rules(draft, bit || names.contains("ed-pic"), draft && names.contains("beamphysics"));
    }

    public List<Rule> iteration() {
        // A bunch has a time for each particle.
        return beamPhysics
                ? List.of(optional("time", REAL), optional("dt", REAL), optional("timeUnitSI", DOUBLE))
                : List.of(required("time", REAL), required("dt", REAL), unit("timeUnitSI", DOUBLE));
    }

    public List<Rule> mesh() {
        return List.of(
                required("geometry", TEXT),
                parametersOf("geometry", TEXT, Grid.THETA_MODE::equals),
                optional("dataOrder", TEXT).matching("[CF]", "C or F"),
                required("axisLabels", TEXTS),
                // The validator takes no long double for these.
                required("timeOffset", NARROW_REAL),
                required("gridSpacing", NARROW_REALS),
                required("gridGlobalOffset", NARROW_REALS));
    }

    /** The draft only recommends the factors to SI. */
    public Rule unit(String name, AttributeForm form) {
        return draft ? recommended(name, form) : required(name, form);
    }

    private static boolean isInUse(String method) {
        return !method.equals("none");
    }
}
