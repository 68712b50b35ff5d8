package dev.tidewater.spark.internal.run;

import dev.tidewater.spi.TransientException;
import java.util.UUID;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.PartialFunction;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Ends a round early, when the job is closed or one of its tasks has failed. Killing the tasks would lose what they
 * have read, so they ask the driver now and then, over Spark's own connection. That answer never affects what is correct.
 * It also tells a task whether its round is still under way.
 */
final class StopSignal implements RpcEndpoint, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StopSignal.class);

    private final String name = "tidewater-" + UUID.randomUUID();
    private final RpcEnv rpc;
    private final RpcEndpointRef registration;
    private volatile boolean raised;
    private volatile long round;

    StopSignal(SparkEnv driver) {
        rpc = driver.rpcEnv();
        registration = rpc.setupEndpoint(name, this);
    }

    /** On an executor: raises the named signal if told to, and returns whether it is raised. */
    static boolean exchange(String name, boolean raise) {
        try {
            return ask(name, raise);
        } catch (Exception e) {
            LOG.debug("The driver did not say whether to stop", e);
            return false;
        }
    }

    /** On an executor: returns only if the driver says that this round is under way. */
    static void requireUnderWay(String name, long round) {
        boolean isUnderWay;
        try {
            isUnderWay = ask(name, round);
        } catch (Exception e) {
            throw new TransientException("a task could not reach Spark's driver: " + e, e);
        }
        if (!isUnderWay) {
            throw new TransientException("a task began after its round had ended", null);
        }
    }

    private static boolean ask(String name, Object question) {
        SparkEnv executor = SparkEnv.get();
        return RpcUtils.makeDriverRef(name, executor.conf(), executor.rpcEnv())
                .<Boolean>askSync(question, ClassTag.apply(Boolean.class));
    }

    /** Names the round that is under way; zero for none. */
    void setRound(long number) {
        round = number;
    }

    String name() {
        return name;
    }

    void set(boolean stop) {
        raised = stop;
    }

    @Override
    public RpcEnv rpcEnv() {
        return rpc;
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext call) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(Object message) {
                return message instanceof Boolean || message instanceof Long;
            }

            @Override
            public BoxedUnit apply(Object message) {
                if (message.equals(true)) {
                    raised = true;
                }
                call.reply(message instanceof Long asked ? asked == round : raised);
                return BoxedUnit.UNIT;
            }
        };
    }

    @Override
    public void close() {
        rpc.stop(registration);
    }
}
