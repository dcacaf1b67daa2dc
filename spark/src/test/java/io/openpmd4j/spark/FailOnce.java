package io.openpmd4j.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.util.TaskCompletionListener;

/** On request, notes which processes run tasks, or fails the first attempt at partition 1 once it has done all its work. */
public final class FailOnce implements SparkPlugin, ExecutorPlugin {
    /** The local property with the directory for the notes. */
    static final String NOTES = "test.notes";

    /** The local property that turns the failure on. */
    static final String AT_END = "test.failAtEnd";

    /** The local property that has tasks note their process, and wait until the other one has a task too. */
    static final String ON_BOTH = "test.onBoth";

    /** Passes a particle's index through, but fails the first attempt at the task that meets the given one. */
    record AtRow(long index) implements UDF1<Long, Long> {
        @Override
        public Long call(Long value) {
            if (value == index && TaskContext.get().attemptNumber() == 0) {
                throw failure(TaskContext.get());
            }
            return value;
        }
    }

    @Override
    public DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return this;
    }

    @Override
    public void onTaskStart() {
        TaskContext task = TaskContext.get();
        if (task.getLocalProperty(ON_BOTH) != null) {
            note(task, "process-" + ProcessHandle.current().pid());
            File notes = new File(task.getLocalProperty(NOTES));
            for (int left = 18_000; left > 0 && notes.list().length < 2; left--) {
                LockSupport.parkNanos(10_000_000);
            }
        }
        if (task.getLocalProperty(AT_END) != null && task.partitionId() == 1 && task.attemptNumber() == 0) {
            task.addTaskCompletionListener((TaskCompletionListener) done -> {
                throw failure(done);
            });
        }
    }

    private static RuntimeException failure(TaskContext task) {
        note(task, "failed-" + task.taskAttemptId());
        return new IllegalStateException("this attempt fails on purpose");
    }

    private static void note(TaskContext task, String name) {
        try {
            Files.writeString(Path.of(task.getLocalProperty(NOTES), name), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
