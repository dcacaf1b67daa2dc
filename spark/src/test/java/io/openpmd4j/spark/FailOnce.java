package io.openpmd4j.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.util.TaskCompletionListener;

/** Notes which process runs each task, and fails the first attempt at partition 1 once it has done all its work. */
public final class FailOnce implements SparkPlugin, ExecutorPlugin {
    /** The local property with the directory for the notes. */
    static final String NOTES = "test.notes";

    /** The local property that turns the failure on. */
    static final String AT_END = "test.failAtEnd";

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
        note(task, "process-" + ProcessHandle.current().pid());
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
