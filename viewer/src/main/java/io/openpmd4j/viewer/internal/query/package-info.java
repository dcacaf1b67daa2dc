/** What the page can ask about a series. */
@NullMarked
package io.openpmd4j.viewer.internal.query;

import org.jspecify.annotations.NullMarked;
