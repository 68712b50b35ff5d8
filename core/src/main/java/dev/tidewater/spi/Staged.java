package dev.tidewater.spi;

import java.io.Serializable;

/** Output that is durable and not yet visible, such as closed data files. It travels from a task to the committer. */
public interface Staged extends Serializable {
    /** Its size in the destination. */
    long bytes();
}
