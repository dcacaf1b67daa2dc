/** Serves the page, and streams the answers to its queries. It knows nothing of openPMD but its errors. */
@NullMarked
package io.openpmd4j.viewer.internal.http;

import org.jspecify.annotations.NullMarked;
