package dev.tidewater.files.internal;

import dev.tidewater.spi.Staged;

/**
 * A complete file that no commit has made visible yet.
 *
 * @param id its name until then, which has no extension, so that no reader's glob finds it
 */
record StagedFile(String id, String extension, long bytes) implements Staged {}
