/** The wording of messages. */
@NullMarked
package io.openpmd4j.internal.text;

import org.jspecify.annotations.NullMarked;
