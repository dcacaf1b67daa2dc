package io.openpmd4j.bp.internal;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.DraftNode;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.internal.storage.StorageFile;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a BP5 container, with a step for each iteration. Data goes to the file as it comes, and all metadata of an
 * iteration when it is published.
 *
 * <p>Changes to the root travel with the next step. Until there is one they wait in a {@link PendingRoot}, and at the
 * close they join the last step. A series without iterations has a placeholder step, which the first one replaces.
 */
final class BpWriter implements ContainerWriter {
    private final FormatContext context;
    private final Path path;
    private final Encoding encoding;
    private final BpLimits limits;
    private final boolean live;
    private final DataFile data;
    private final StepLog log;
    private final Map<Draft, Map<DraftNode, List<StoredBlock>>> written = new HashMap<>();
    private final Adoptions adoptions;
    private StepBuilder builder;

    /** What the next step must carry of the root. */
    private StepContent carried = new StepContent();

    private final Map<String, Variable> carriedVariables = new LinkedHashMap<>();
    private @Nullable Path staged;
    private boolean empty = true;
    private long publishedEnd;
    private boolean failed;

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
        adoptions = new Adoptions(context);
        live = isLive(context, encoding);
        publishedEnd = data.end();
    }

    private static boolean isLive(FormatContext context, Encoding encoding) {
        String setting = context.options().setting(BpFormat.LIVE_READERS).orElse("false");
        if (!setting.equals("true") && !setting.equals("false")) {
            throw new MisuseException(BpFormat.LIVE_READERS + " is '" + setting + "'; expected true or false");
        }
        return setting.equals("true") && encoding != Encoding.FILE;
    }

    /** Builds the container under a hidden name, until the first call of {@link #publish} has given it a root. */
    static BpWriter create(FormatContext context, Path path, Encoding encoding) {
        Storage storage = context.storage();
        boolean live = isLive(context, encoding);
        boolean growing = encoding != Encoding.FILE;
        Path directory = growing ? Staging.beside(path) : path;
        if (growing) {
            storage.deleteTree(directory);
        }
        storage.createDirectory(directory);
        StepLog log = StepLog.create(context, directory, growing, live);
        try {
            DataFile data = new DataFile(storage.create(DataFile.pathOf(directory, 0)), 0, 0, context);
            StepBuilder builder = new StepBuilder(encoding, Inheritance.NONE);
            BpWriter writer = new BpWriter(context, path, encoding, new BpLimits(encoding), data, log, builder);
            writer.staged = growing ? directory : null;
            builder.addPreamble(writer.carried);
            return writer;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    static BpWriter append(FormatContext context, Path path, Encoding encoding) {
        boolean live = isLive(context, encoding);
        try (Survey survey = Survey.of(context, path)) {
            survey.requireContinuable(encoding);
            BpLimits limits = new BpLimits(encoding);
            StepBuilder builder = new StepBuilder(encoding, survey.teach(limits));
            StepContent carried = survey.carriedRoot();
            Survey.FreeSpace free = survey.freeSpace();
            Path dataPath = DataFile.pathOf(path, free.subfile());
            StepLog log = StepLog.resume(context, path, survey.steps(), live);
            StorageFile file = null;
            try {
                file = free.subfile() == 0
                        ? context.storage().openToWrite(dataPath)
                        : context.storage().create(dataPath);
                file.setSize(free.end());
                if (context.sync() && free.subfile() != 0) {
                    context.storage().syncDirectory(path);
                }
            } catch (RuntimeException e) {
                StorageFile opened = file;
                try (log;
                        opened) {
                    throw e;
                }
            }
            DataFile data = new DataFile(file, free.subfile(), free.end(), context);
            BpWriter writer = new BpWriter(context, path, encoding, limits, data, log, builder);
            writer.goOnAfter(survey, carried);
            return writer;
        }
    }

    private void goOnAfter(Survey survey, StepContent root) {
        empty = survey.isEmpty();
        adoptions.startAfter(survey.steps().highestSubfile());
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
        Map<DraftNode, List<StoredBlock>> blocks = written.computeIfAbsent(draft, key -> new HashMap<>());
        List<List<StoredBlock>> stored = data.write(pieces);
        for (int i = 0; i < pieces.size(); i++) {
            blocks.computeIfAbsent(pieces.get(i).dataset(), key -> new ArrayList<>(1))
                    .addAll(stored.get(i));
        }
        failed = false;
    }

    @Override
    public void publish(Draft root, boolean rootChanged, List<Draft> iterations) {
        if (!rootChanged && iterations.isEmpty()) {
            return;
        }
        failed = true;
        if (rootChanged) {
            data.removeOverlaps(written.getOrDefault(root, Map.of()));
        }
        for (Draft iteration : iterations) {
            data.removeOverlaps(written.getOrDefault(iteration, Map.of()));
        }
        data.flush(context.sync());
        if (rootChanged) {
            builder.addRoot(root, written.getOrDefault(root, Map.of()), carried, carriedVariables);
        }
        if (iterations.isEmpty()) {
            publishRootAlone();
        } else {
            publishSteps(iterations);
        }
        publishedEnd = data.end();
        if (staged != null) {
            data.close();
            log.moveTo(path);
            staged = null;
            data.reopen(context.storage().openToWrite(DataFile.pathOf(path, 0)));
        } else if (encoding == Encoding.FILE && context.sync()) {
            context.storage().syncDirectory(path);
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

    private void publishSteps(List<Draft> iterations) {
        if (empty) {
            dropPlaceholder();
            empty = false;
        }
        for (Draft iteration : iterations) {
            StepContent step = new StepContent();
            Map<String, Variable> variables = new LinkedHashMap<>(carriedVariables);
            builder.addIteration(
                    iteration, Objects.requireNonNullElse(written.remove(iteration), Map.of()), step, variables);
            step.writers().addAll(adoptions.recordsOf(iteration, variables, builder, data));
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
        adoptions.adopt(iteration, (BpParts.Shares) assembly, staged != null ? staged : path);
        failed = false;
    }

    @Override
    public void discard(Draft iteration) {
        adoptions.discard(iteration);
        written.remove(iteration);
    }

    @Override
    public void remove(long[] indices) {
        if (indices.length == 0) {
            return;
        }
        failed = true;
        rewrite(indices);
        try (Survey survey = Survey.of(context, path)) {
            builder = builder.after(survey.teach(new BpLimits(encoding)));
            goOnAfter(survey, survey.carriedRoot());
            Survey.FreeSpace free = survey.freeSpace();
            // What is still written here belongs to the root, and may not be published yet.
            if (written.isEmpty() && free.subfile() == data.number()) {
                data.cut(free.end());
                publishedEnd = data.end();
            }
        }
        failed = false;
    }

    private void rewrite(long[] removed) {
        try (Survey survey = Survey.of(context, path)) {
            StepRewriter.rewrite(survey, removed, log);
        }
    }

    @Override
    public void close() {
        try (data;
                log) {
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
            context.storage().deleteTree(staged);
        }
    }
}
