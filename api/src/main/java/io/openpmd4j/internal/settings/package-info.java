/** The text of options, and the keys that each backend declares in it. */
@NullMarked
package io.openpmd4j.internal.settings;

import org.jspecify.annotations.NullMarked;
