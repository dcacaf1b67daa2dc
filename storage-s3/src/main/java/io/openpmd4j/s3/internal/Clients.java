package io.openpmd4j.s3.internal;

import io.openpmd4j.options.StorageOptions;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The SDK's clients. Building one takes long and holds no connection, so each is kept for the process. */
final class Clients {
    private static final Map<Settings, S3Client> BUILT = new ConcurrentHashMap<>();

    private record Settings(Optional<String> endpoint, Optional<String> region, boolean anonymous, Duration timeout) {}

    private Clients() {}

    static S3Client of(StorageOptions options) {
        // The SDK reads these itself, but would then put the bucket in the host's name, which other servers lack.
        Optional<String> endpoint = options.s3Endpoint()
                .or(() -> Optional.ofNullable(System.getProperty("aws.endpointUrlS3")))
                .or(() -> Optional.ofNullable(System.getenv("AWS_ENDPOINT_URL_S3")))
                .or(() -> Optional.ofNullable(System.getProperty("aws.endpointUrl")))
                .or(() -> Optional.ofNullable(System.getenv("AWS_ENDPOINT_URL")))
                .map(url -> options.withS3Endpoint(url).s3Endpoint().orElseThrow());
        return BUILT.computeIfAbsent(
                new Settings(endpoint, options.s3Region(), options.s3Anonymous(), options.timeout()), Clients::build);
    }

    private static S3Client build(Settings settings) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(settings.timeout)
                        .socketTimeout(settings.timeout))
                .region(settings.region.map(Region::of).orElseGet(Clients::usualRegion))
                // The SDK cannot repeat a body that breaks off, so all repeating is ours.
                .overrideConfiguration(override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
                // Uploads carry Content-MD5, which every server knows, in place of a trailing checksum.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false).expectContinueEnabled(false));
        settings.endpoint.ifPresentOrElse(
                url -> builder.endpointOverride(URI.create(url)).forcePathStyle(true),
                () -> builder.crossRegionAccessEnabled(true));
        if (settings.anonymous) {
            builder.credentialsProvider(AnonymousCredentialsProvider.create());
        }
        return builder.build();
    }

    /** Any region serves to find a bucket's own, so the instance's metadata is not asked. */
    private static Region usualRegion() {
        try {
            return new AwsRegionProviderChain(new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
                    .getRegion();
        } catch (SdkClientException noneIsSet) {
            return Region.US_EAST_1;
        }
    }
}
