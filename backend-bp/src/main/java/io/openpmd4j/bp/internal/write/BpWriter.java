package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.bp5.VariableRecord;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a BP5 container, with a step for each iteration. Data goes to the file as it comes, and all metadata of an
 * iteration when it is published.
 *
 * <p>Changes to the root travel with the next step. Until there is one they wait in a {@link PendingRoot}, and at the
 * close they join the last step. A series without iterations has a placeholder step, which the first one replaces.
 */
public final class BpWriter implements ContainerWriter {
    public static final String LIVE_READERS = "adios2.live_readers";

    private final FormatContext context;
    private final Path path;
    private final Encoding encoding;
    private final BpLimits limits;
    private final boolean live;
    private final DataFile data;
    private final StepLog log;
    private final BlockWriter blocks;
    private final PartSubfiles partSubfiles;
    private StepBuilder builder;

    /** What the next step must carry of the root. */
    private StepContent carried = new StepContent();

    private final Map<String, Variable> carriedVariables = new LinkedHashMap<>();
    private @Nullable Path staged;
    private boolean empty = true;
    private long publishedEnd;
    private boolean failed;
    private long directoryModified;

    /** The keys of the files that stay open, once the container has its name. */
    private final Map<Path, Long> keys = new HashMap<>();
    /** See {@link InheritedAttributes}. They are reported at the close, since later edits may give those iterations the attribute too. */
    private final Map<String, IndexSet> lingering = new LinkedHashMap<>();

    private BpWriter(
            FormatContext context,
            Path path,
            Encoding encoding,
            BpLimits limits,
            DataFile data,
            StepLog log,
            StepBuilder builder) {
        this.context = context;
        this.path = path;
        this.encoding = encoding;
        this.limits = limits;
        this.data = data;
        this.log = log;
        this.builder = builder;
        blocks = new BlockWriter(context, data, path);
        partSubfiles = new PartSubfiles(context);
        live = isLive(context, encoding);
        publishedEnd = data.end();
    }

    private static boolean isLive(FormatContext context, Encoding encoding) {
        return encoding != Encoding.FILE
                && context.options().setting(LIVE_READERS).orElse("").equals("true");
    }

    /** Builds the container under a hidden name, until the first call of {@link #publish} has given it a root. */
    public static BpWriter create(FormatContext context, Path path, Encoding encoding) {
        WritableStorage storage = context.output();
        boolean live = isLive(context, encoding);
        boolean growing = encoding != Encoding.FILE;
        Path directory = growing ? Staging.beside(path) : path;
        if (growing) {
            storage.deleteTree(directory);
        }
        storage.createDirectory(directory);
        StepLog log = StepLog.create(context, directory, growing, live);
        try {
            DataFile data = new DataFile(storage.create(BpFiles.data(directory, 0)), 0, 0);
            StepBuilder builder = new StepBuilder(encoding, AppendConstraints.NONE, context.options());
            BpWriter writer = new BpWriter(context, path, encoding, new BpLimits(encoding), data, log, builder);
            writer.staged = growing ? directory : null;
            builder.addPreamble(writer.carried);
            return writer;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    public static BpWriter append(FormatContext context, Path path, Encoding encoding) {
        boolean live = isLive(context, encoding);
        try (ExistingContainer existing = ExistingContainer.of(context, path)) {
            existing.requireContinuable(encoding);
            BpLimits limits = new BpLimits(encoding);
            StepBuilder builder = new StepBuilder(encoding, existing.applyConstraintsTo(limits), context.options());
            StepContent carried = existing.carriedRoot();
            ExistingContainer.FreeSpace free = existing.freeSpace();
            Path dataPath = BpFiles.data(path, free.subfile());
            StepLog log = StepLog.resume(context, path, existing.steps(), live);
            WritableFile file = null;
            try {
                file = free.subfile() == 0
                        ? context.output().openToWrite(dataPath)
                        : context.output().create(dataPath);
                file.setSize(free.end());
                if (context.sync() && free.subfile() != 0) {
                    context.output().syncDirectory(path);
                }
            } catch (RuntimeException e) {
                WritableFile opened = file;
                try (log;
                        opened) {
                    throw e;
                }
            }
            DataFile data = new DataFile(file, free.subfile(), free.end());
            BpWriter writer = new BpWriter(context, path, encoding, limits, data, log, builder);
            writer.goOnAfter(existing, carried);
            writer.noteKeys();
            return writer;
        }
    }

    private void goOnAfter(ExistingContainer existing, StepContent root) {
        empty = existing.isEmpty();
        partSubfiles.startAfter(existing.steps().highestSubfile());
        carried = root;
        carriedVariables.clear();
        StepBuilder.addSignature(carried);
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        failed = true;
        blocks.write(draft, pieces, false);
        failed = false;
    }

    @Override
    public void writeLast(Draft draft, List<Piece> pieces) {
        failed = true;
        blocks.write(draft, pieces, true);
        failed = false;
    }

    @Override
    public void publish(Draft root, boolean rootChanged, List<Draft> iterations) {
        List<Draft> added = new ArrayList<>(iterations.size());
        Map<Draft, Map<DraftNode, List<StoredBlock>>> edits = new LinkedHashMap<>();
        for (Draft iteration : iterations) {
            if (iteration.isEdit()) {
                failed = true;
                edits.put(iteration, blocks.finish(iteration));
            } else {
                added.add(iteration);
            }
        }
        append(root, rootChanged, added);
        if (!edits.isEmpty()) {
            failed = true;
            data.flush(context.sync());
            change(existing -> new EditedSteps(existing, edits, builder, lingering));
            publishedEnd = data.end();
        }
    }

    @Override
    public void changeRoot(List<RootChange> changes) {
        change(existing -> new RootEdit(changes, builder));
    }

    private void change(Function<ExistingContainer, StepChange> change) {
        failed = true;
        try (ExistingContainer existing = ExistingContainer.of(context, path)) {
            // Now it knows the types of all steps, those of this writer included.
            builder = builder.after(existing.applyConstraintsTo(new BpLimits(encoding)));
            StepRewriter.rewrite(existing, new long[0], change.apply(existing), log);
        }
        try (ExistingContainer existing = ExistingContainer.of(context, path)) {
            goOnAfterRewrite(existing);
        }
        failed = false;
    }

    private void goOnAfterRewrite(ExistingContainer existing) {
        builder = builder.after(existing.applyConstraintsTo(new BpLimits(encoding)));
        goOnAfter(existing, existing.carriedRoot());
    }

    private void append(Draft root, boolean rootChanged, List<Draft> iterations) {
        if (!rootChanged && iterations.isEmpty()) {
            return;
        }
        failed = true;
        if (rootChanged) {
            builder.addRoot(root, blocks.finishRoot(root), carried, carriedVariables);
        }
        List<Map<DraftNode, List<StoredBlock>>> stored = new ArrayList<>(iterations.size());
        for (Draft iteration : iterations) {
            stored.add(blocks.finish(iteration));
        }
        data.flush(context.sync());
        if (iterations.isEmpty()) {
            publishRootAlone();
        } else {
            publishSteps(iterations, stored);
        }
        publishedEnd = data.end();
        if (staged != null) {
            data.close();
            log.moveTo(path);
            staged = null;
            data.reopen(context.output().openToWrite(BpFiles.data(path, 0)));
            noteKeys();
        } else if (encoding == Encoding.FILE && context.sync()) {
            context.output().syncDirectory(path);
        }
        failed = false;
    }

    private void publishRootAlone() {
        StepContent root = new StepContent();
        root.writers().add(VariableRecord.of(carriedVariables, data.number(), data.end()));
        root.takeEarlier(carried);
        if (empty && !live) {
            dropPlaceholder();
            log.add(root.asPlaceholder());
            log.commit();
            return;
        }
        if (staged != null) {
            // A live reader waits for the first step, and would never see one that replaces a placeholder.
            log.commit();
        }
        log.savePendingRoot(root);
    }

    private void publishSteps(List<Draft> iterations, List<Map<DraftNode, List<StoredBlock>>> stored) {
        if (empty) {
            dropPlaceholder();
            empty = false;
        }
        for (int i = 0; i < iterations.size(); i++) {
            Draft iteration = iterations.get(i);
            StepContent step = new StepContent();
            Map<String, Variable> variables = new LinkedHashMap<>(carriedVariables);
            builder.addIteration(iteration, stored.get(i), step, variables);
            step.writers().addAll(partSubfiles.recordsOf(iteration, variables, builder, data));
            step.takeEarlier(carried);
            log.add(step);
            carried = new StepContent();
            carriedVariables.clear();
        }
        log.commit();
    }

    private void dropPlaceholder() {
        if (log.count() > 0) {
            log.replaceAll();
        }
    }

    @Override
    public void adopt(Draft iteration, PartFormat.Assembly assembly) {
        failed = true;
        partSubfiles.adopt(iteration, (BpParts.Shares) assembly, staged != null ? staged : path);
        failed = false;
    }

    @Override
    public void discard(Draft iteration) {
        partSubfiles.discard(iteration);
        blocks.discard(iteration);
    }

    /** Replacing a file changes its directory, so mostly one look at the index is enough. */
    @Override
    public void requireInPlace(FileStatus status) {
        failed = true;
        log.requireInPlace(status.modified() != directoryModified);
        if (status.modified() != directoryModified) {
            for (Map.Entry<Path, Long> file : keys.entrySet()) {
                if (context.storage().status(file.getKey()).key() != file.getValue()) {
                    throw ContainerWriter.overwritten(
                            String.valueOf(file.getKey().getFileName()));
                }
            }
            directoryModified = status.modified();
        }
        failed = false;
    }

    private void noteKeys() {
        for (Path file : List.of(
                BpFiles.data(path, data.number()),
                path.resolve(BpFiles.METADATA),
                path.resolve(FfsFormatReader.FILE))) {
            keys.put(file, context.storage().status(file).key());
        }
    }

    @Override
    public void remove(long[] indices) {
        if (indices.length == 0) {
            return;
        }
        failed = true;
        rewrite(indices);
        try (ExistingContainer existing = ExistingContainer.of(context, path)) {
            goOnAfterRewrite(existing);
            ExistingContainer.FreeSpace free = existing.freeSpace();
            // What is still written here belongs to the root, and may not be published yet.
            if (blocks.isEmpty() && free.subfile() == data.number()) {
                data.cut(free.end());
                publishedEnd = data.end();
            }
        }
        failed = false;
    }

    private void rewrite(long[] removed) {
        try (ExistingContainer existing = ExistingContainer.of(context, path)) {
            StepRewriter.rewrite(existing, removed, log);
        }
    }

    @Override
    public void close() {
        for (Map.Entry<String, IndexSet> attribute : lingering.entrySet()) {
            if (attribute.getValue().size() > 0) {
                context.problems()
                        .accept(
                                Problem.warning(
                                        path.toString(),
                                        "other readers also show " + attribute.getKey() + " from iteration "
                                                + attribute.getValue()
                                                + " on, since in the variable encoding they see an attribute until a step replaces it"));
            }
        }
        try (data;
                log;
                blocks) {
            if (staged == null && encoding != Encoding.FILE) {
                log.release();
                if (!failed) {
                    if (log.rootIsPending()) {
                        rewrite(new long[0]);
                    }
                    data.cut(publishedEnd);
                    log.finish();
                }
            }
        }
        if (staged != null) {
            context.output().deleteTree(staged);
        }
    }
}
