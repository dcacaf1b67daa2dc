/** The demo: a small plasma simulation that is written, read, converted and drawn. */
@NullMarked
package io.openpmd4j.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
