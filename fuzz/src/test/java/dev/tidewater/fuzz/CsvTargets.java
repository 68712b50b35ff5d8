package dev.tidewater.fuzz;

import dev.tidewater.text.Csv;
import java.util.List;

/** CSV in messages, and in files with their headers, separators and inferred types. */
final class CsvTargets {
    private CsvTargets() {}

    static List<Target> all() {
        Csv declared = Csv.of("id long, name string, price decimal(9,2), at timestamptz, ok boolean");
        return List.of(
                new RoundTripTarget(
                        declared, Target.quoted("7,'a,''b''\nc',12.50,2024-03-09T14:25:36Z,true", "\uFEFF,'',,,\r\n")),
                new RoundTripTarget(Csv.of("a string, b double").separator(';'), Target.quoted(" é ;1e-5")),
                new FileTarget(declared, Target.quoted("1,a,1.5,2024-03-09,0\r\n2,'b\n3,c',,,\n")),
                new FileTarget(
                        Csv.withHeader(),
                        Target.quoted(
                                "id,name,x,day\n1,'a\nb',1.10,2024-03-09\n\n2,'''',2.25,\n",
                                "sep=;\r\na;b\r\n1,5;TRUE\r\n0,25;false\r\n",
                                "A title\n\na\tb\tc\n1\t2024-03-09 14:25:36\t1e-05\n007\t\t0.30000000000000004\n")),
                new FileTarget(
                        Csv.withHeader("id long, x double").decimalComma(),
                        Target.quoted(" X ;other;ID\n1,5;a;1\n;b;2")));
    }
}
