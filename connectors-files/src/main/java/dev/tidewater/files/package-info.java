/**
 * Files on a local disk, a web server or S3. Start at {@link dev.tidewater.files.FileSet}.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.files;

import org.jspecify.annotations.NullMarked;
