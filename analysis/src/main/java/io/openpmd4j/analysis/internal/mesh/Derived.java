package io.openpmd4j.analysis.internal.mesh;

import com.google.common.base.Suppliers;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Samples that are computed from others, box by box. What a subclass does not say is as for the first source. */
public abstract class Derived implements Samples {
    protected final List<Samples> sources;
    protected final Samples source;
    private final Supplier<Coverage> coverage = Suppliers.memoize(this::findCoverage);

    protected Derived(List<Samples> sources) {
        this.sources = sources;
        source = sources.get(0);
    }

    /** Returns the same computation on other sources. */
    protected abstract Samples on(List<Samples> others);

    protected Coverage findCoverage() {
        return source.coverage();
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public String unit() {
        return source.unit();
    }

    @Override
    public String place() {
        return source.place();
    }

    @Override
    public Optional<Mesh> origin() {
        return source.origin();
    }

    @Override
    public Optional<Mesh> mesh() {
        return source.mesh();
    }

    @Override
    public List<Coordinates> axes() {
        return source.axes();
    }

    @Override
    public List<String> assumptions() {
        return sources.stream().flatMap(each -> each.assumptions().stream()).toList();
    }

    @Override
    public List<String> gridAssumptions() {
        return sources.stream().flatMap(each -> each.gridAssumptions().stream()).toList();
    }

    @Override
    public boolean isComplex() {
        return sources.stream().anyMatch(Samples::isComplex);
    }

    @Override
    public Samples withPart(ComplexPart part) {
        return on(sources.stream().map(each -> each.withPart(part)).toList());
    }

    @Override
    public Optional<ThetaPlane> thetaPlane() {
        return source.thetaPlane();
    }

    @Override
    public Samples withThetaPlanes(Function<ThetaPlane, Samples> change) {
        return on(sources.stream().map(each -> each.withThetaPlanes(change)).toList());
    }

    @Override
    public int threads() {
        return source.threads();
    }

    @Override
    public final Coverage coverage() {
        return coverage.get();
    }

    @Override
    public List<Box> stored() {
        return coverage().within(box());
    }

    /** Returns what two sets of boxes share. */
    static List<Box> common(List<Box> boxes, Coverage other) {
        return boxes.stream().flatMap(box -> other.within(box).stream()).toList();
    }
}
