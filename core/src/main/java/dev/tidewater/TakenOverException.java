package dev.tidewater;

/** Another run of the same pipeline name now writes to the destination, so this one has ended for good. */
public final class TakenOverException extends PipelineException {
    private static final long serialVersionUID = 1L;

    /** Names the pipeline, the run that ends and the run that took over. */
    public TakenOverException(String pipeline, String run, String newOwner) {
        super("Pipeline '" + pipeline + "' was taken over by run " + newOwner + ", so run " + run
                + " has ended. Nothing is lost: the new run reads on from the last commit.");
    }
}
