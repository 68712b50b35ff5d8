/** How files are found, read and remembered. Not API. */
@NullMarked
package dev.tidewater.files.internal;

import org.jspecify.annotations.NullMarked;
