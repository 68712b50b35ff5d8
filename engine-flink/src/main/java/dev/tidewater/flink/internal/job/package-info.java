/** What every job has: its submission, its reports and the client's view of it. Not API. */
@NullMarked
package dev.tidewater.flink.internal.job;

import org.jspecify.annotations.NullMarked;
