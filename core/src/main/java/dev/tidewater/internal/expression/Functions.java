package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The functions, by name. To add one, add a line; most are a {@link RowFunction} around a short kernel. */
final class Functions {
    private static final int ANY = Integer.MAX_VALUE;

    /** The binder checks the arguments' types and returns the node that computes the function. */
    private record Definition(int minArguments, int maxArguments, Function<Arguments, Expression> binder) {}

    private static final Map<String, Definition> BY_NAME = new TreeMap<>();

    static {
        define("coalesce", 1, ANY, call -> Choice.firstNotNull(call.all()));
        define("nullif", 2, 2, Selections::nullIf);
        define("greatest least", 1, ANY, Selections::extreme);
        define("element_at", 2, 2, Elements::at);
        define("size", 1, 1, Elements::size);

        define("upper lower", 1, 1, StringEdits::changeCase);
        define("trim ltrim rtrim", 1, 2, Substrings::trim);
        define("length", 1, 1, Substrings::length);
        define("substring substr", 2, 3, Substrings::substring);
        define("left right", 2, 2, Substrings::end);
        define("position", 2, 2, Substrings::position);
        define("starts_with ends_with", 2, 2, Substrings::hasEnd);
        define("split", 2, 2, Substrings::split);
        define("concat", 1, ANY, call -> StringEdits.joined(Constant.literal(""), call.all()));
        define(
                "concat_ws",
                2,
                ANY,
                call -> StringEdits.joined(call.string(0), call.all().subList(1, call.count())));
        define("replace", 3, 3, StringEdits::replace);
        define("lpad rpad", 2, 3, StringEdits::pad);
        define("regexp_like", 2, 2, Regexes::like);
        define("regexp_extract", 2, 3, Regexes::extract);
        define("regexp_replace", 3, 3, Regexes::replace);

        define("year quarter month week day day_of_week day_of_year", 1, 1, Times::partOfDate);
        define("hour minute second", 1, 1, Times::partOfDay);
        define("date_trunc", 2, 2, Times::truncate);
        define("date_add", 2, 3, Times::add);
        define("date_diff", 3, 3, Times::difference);
        define("to_epoch", 2, 2, TimeTexts::toEpoch);
        define("from_epoch", 2, 2, TimeTexts::fromEpoch);
        define("to_date to_timestamp", 1, 2, TimeTexts::parse);
        define("date_format", 2, 2, TimeTexts::format);

        define("abs", 1, 1, Maths::abs);
        define("sign", 1, 1, Maths::sign);
        define("round floor ceil", 1, 2, Maths::round);
        define("sqrt ln log10 exp", 1, 1, Maths::real);
        define("power", 2, 2, Maths::real);
        define("mod", 2, 2, call -> Arithmetic.of('%', List.of(call.number(0), call.number(1))));
    }

    private Functions() {}

    /** Looks a function up before its arguments are bound, so that an unknown one is the error that is reported. */
    static Function<List<Expression>, Expression> find(String name, int arguments) {
        Definition definition = BY_NAME.get(name);
        if (definition == null) {
            throw new PipelineException("there is no function '" + name + "' among " + BY_NAME.keySet());
        }
        if (arguments < definition.minArguments() || arguments > definition.maxArguments()) {
            throw new PipelineException(name + " cannot take " + arguments + " arguments");
        }
        return bound -> definition.binder().apply(new Arguments(name, bound));
    }

    private static void define(String names, int min, int max, Function<Arguments, Expression> binder) {
        for (String name : names.split(" ", -1)) {
            BY_NAME.put(name, new Definition(min, max, binder));
        }
    }
}
