/** Shows a series in a browser. Start at {@link io.openpmd4j.viewer.Viewer}. */
@NullMarked
package io.openpmd4j.viewer;

import org.jspecify.annotations.NullMarked;
