/** What a backend module implements: a format that reads and writes one container, which is one file or directory. */
@NullMarked
package io.openpmd4j.internal.format;

import org.jspecify.annotations.NullMarked;
