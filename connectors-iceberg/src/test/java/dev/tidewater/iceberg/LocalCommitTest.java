package dev.tidewater.iceberg;

class LocalCommitTest extends CommitContract {}
