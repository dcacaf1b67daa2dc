/** Keeping few files open, and closing all of them whatever fails. */
@NullMarked
package io.openpmd4j.internal.resource;

import org.jspecify.annotations.NullMarked;
