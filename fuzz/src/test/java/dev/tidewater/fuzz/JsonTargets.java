package dev.tidewater.fuzz;

import dev.tidewater.text.Json;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** JSON in messages and files, declared and inferred. */
final class JsonTargets {
    static final Json EVERY_TYPE = Json.of(
            "b boolean, i int, l long, f float, d double, n decimal(9,2),"
                    + " w decimal(38,10), day date, t time, ts timestamp, tz timestamptz, s string, u uuid, x binary,"
                    + " o struct<a:int, a_name_that_is_over_16_bytes:string>, v list<struct<e:list<long>>>, m map<string,double>");

    static final List<byte[]> MESSAGES = Target.quoted(
            "{'b':true,'i':-7,'l':9007199254740993,'f':1.5,'d':1e-5,'n':12.50,'w':123456789012345678901.5,"
                    + "'day':'2024-03-09','t':'14:25:36.12','ts':'2024-03-09 14:25','tz':'2024-03-09T14:25:36.5+02:00',"
                    + "'s':'é\\n\\ud83d\\ude00','u':'123e4567-e89b-12d3-a456-426614174000','x':'AQID',"
                    + "'o':{'a':1,'a_name_that_is_over_16_bytes':''},'v':[{'e':[1,null]},null],'m':{'k':NaN}}",
            "\uFEFF { 'I' : '1e3', 's': {'a': [1]}, 'other': [{}, 'x'], 'v': [], 'b': null }\n",
            "{'d':0.30000000000000004,'m':{'a':2,'b':2.5},'v':[{'e':[]}]}");

    private JsonTargets() {}

    static List<Target> all() {
        return List.of(
                new RoundTripTarget(EVERY_TYPE, MESSAGES),
                new RoundTripTarget(
                        Json.of("at timestamptz not null, day date, m map<int,boolean>")
                                .epoch("at", ChronoUnit.MICROS)
                                .pattern("day", "dd.MM.uuuu"),
                        Target.quoted("{'at':1749479136123456,'day':'09.03.2024','m':{'1':true}}")),
                new InferredTarget(Json.inferred(), true),
                new InferredTarget(
                        Json.inferred()
                                .asMap("m")
                                .asMap("v.element")
                                .asText("s")
                                .maxColumns(24),
                        false),
                new FileTarget(
                        Json.inferred(),
                        Target.quoted("{'a':1}\r\n\n{'a':'}'}\n", "[\n{'a':[1]},\n {'b':{\n'c':1}}\n]")));
    }
}
