/** Series in S3. What a writer hides is built on the local disk, and uploaded when the writer renames it into place. */
@NullMarked
package io.openpmd4j.s3.internal;

import org.jspecify.annotations.NullMarked;
