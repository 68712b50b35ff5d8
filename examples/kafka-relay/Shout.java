import java.util.Locale;
import java.util.function.Function;

/** A function for USER_FUNCTION_URI. It drops messages that start with '#', and puts the others in capitals. */
public class Shout implements Function<String, String> {
    @Override
    public String apply(String message) {
        return message.startsWith("#") ? null : message.toUpperCase(Locale.ROOT);
    }
}
