package io.openpmd4j.s3.internal;

import com.google.common.base.Throwables;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Interrupts;
import io.openpmd4j.internal.remote.Retries;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.StorageOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** Sends requests, and turns the SDK's failures into ours. Those keep only a status and a code, since the rest may quote a key. */
final class Requests {
    static final int NOT_FOUND = 404;
    static final int PRECONDITION_FAILED = 412;
    static final int BAD_RANGE = 416;

    private final StorageOptions options;
    private final Retries retries;

    Requests(StorageOptions options) {
        this.options = options;
        retries = new Retries(options.retries());
    }

    /** Repeats a request on need. The result is empty if the answer has one of the {@code expected} statuses. */
    <T> Optional<T> send(String action, UrlPath path, Function<S3Client, T> request, int... expected) {
        return retries.run(action, path, () -> once(action, path, request, expected));
    }

    /** Repeats several requests together, each of them sent {@link #once}. */
    <T> T repeat(String action, UrlPath path, Interrupts.Call<T> requests) {
        return retries.run(action, path, requests);
    }

    <T> Optional<T> once(String action, UrlPath path, Function<S3Client, T> request, int... expected)
            throws IOException {
        if (!path.userInfo().isEmpty() || path.host().contains(":")) {
            throw new MisuseException("an s3:// name has a bucket and a key alone; give the server as the option"
                    + " storage.s3_endpoint, and the credentials as the AWS tools take them");
        }
        try {
            return Optional.of(request.apply(Clients.of(options)));
        } catch (AwsServiceException e) {
            AwsErrorDetails details = e.awsErrorDetails();
            String code = details == null || details.errorCode() == null ? "" : details.errorCode();
            for (int status : expected) {
                if (e.statusCode() == status && !code.equals("NoSuchBucket")) {
                    return Optional.empty();
                }
            }
            String reason = ("S3 answers " + e.statusCode() + " " + code.replaceAll("\\W", "")).strip();
            // A completion may fail after its 200, and a conditional write that meets another gets 409.
            if (Retries.isPassing(e.statusCode())
                    || e.statusCode() == 200
                    || e.statusCode() == 409
                    || code.equals("RequestTimeout")) {
                throw Retries.busy(
                        reason,
                        details == null
                                ? null
                                : details.sdkHttpResponse()
                                        .firstMatchingHeader("Retry-After")
                                        .orElse(null));
            }
            throw new StorageException("cannot " + action + ": " + reason
                    + (code.equals("AccessDenied")
                            ? "; without the right to list the bucket, a missing file gives this too"
                            : ""));
        } catch (SdkException | UncheckedIOException e) {
            for (Throwable cause : Throwables.getCausalChain(e)) {
                if (cause instanceof IOException failure) {
                    throw failure;
                } else if (cause instanceof ApiCallAttemptTimeoutException) {
                    throw new IOException("the upload timed out", cause);
                }
            }
            // The SDK has no type for this failure.
            if (String.valueOf(e.getMessage()).contains("Unable to load credentials")) {
                throw new StorageException("there are no AWS credentials; set AWS_ACCESS_KEY_ID and"
                        + " AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or for a public bucket the option"
                        + " storage.s3_anonymous");
            }
            throw new StorageException("cannot " + action + ": " + e.getMessage(), e);
        }
    }
}
