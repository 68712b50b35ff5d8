package dev.tidewater.kafka.internal.fetch;

import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * The requests that a reader sends, and the versions whose meaning it knows. The library's own table of requests would
 * load a thousand classes at every start.
 */
enum Api {
    /** From the first version that knows of transactions, to the first by topic id. */
    FETCH(4, 13, 12),
    /** From the first version that knows of transactions. */
    LIST_OFFSETS(2, 7, 6),
    /** From the first version that can forbid a broker to create the topic. */
    METADATA(4, 12, 9),
    /** Every broker answers the first version. */
    VERSIONS(0, 0, 3);

    final int oldest;
    final int newest;
    private final int firstFlexible;

    Api(int oldest, int newest, int firstFlexible) {
        this.oldest = oldest;
        this.newest = newest;
        this.firstFlexible = firstFlexible;
    }

    short requestHeaderVersion(short version) {
        return (short) (version >= firstFlexible ? 2 : 1);
    }

    short responseHeaderVersion(short version) {
        return (short) (version >= firstFlexible ? 1 : 0);
    }

    ApiMessage newResponse() {
        return switch (this) {
            case FETCH -> new FetchResponseData();
            case LIST_OFFSETS -> new ListOffsetsResponseData();
            case METADATA -> new MetadataResponseData();
            case VERSIONS -> new ApiVersionsResponseData();
        };
    }
}
