#include "files/image_files.hpp"

using namespace cleave;
using namespace std::string_literals;

TEST_CASE("one grid reads the same however it was saved") {
    const std::string text = GENERATE(
        as<std::string>{}, "5.5,2,9\n1,,3\n4,8.25,6\n", "5.5,2,9\r\n1,NA,3\r\n4,8.25,6",
        "5.5,2,9\r1,nan,3\r4,8.25,6\r",
        "\xef\xbb\xbf"
        "5.5,2,9\n1,#N/A,3\n4,8.25,6\n",
        "5.5\t2\t9\n1\t\t3\n4\t8.25\t6\n", "5,5\t2\t9\n1\t\t3\n4\t8,25\t6\n",
        "5.5, 2, 9\n1, null, 3\n4, 8.25, 6\n", "5.5|2|9\n1||3\n4|8.25|6\n",
        "  5.5     2  9\n    1   NaN  3\n    4  8.25  6  \n", "5,5 2 9\n1 NA 3\n4 8,25 6\n",
        "5.5D+00 2.0e0 +9\n1. nan 3\n4 .825E1 6\n", "sep=;\r\nA;B;C\r\n5,5;2;9\r\n1;;3\r\n4;8,25;6\r\n",
        "\"5,5\",\"2\",\"9\"\n\"1\",\"\",\"3\"\n\"4\",\"8,25\",\"6\"\n", "5.5,2,9,\n1,,3,\n4,8.25,6,\n",
        "a,b,c\n5.5,2,9,\n1,,3,\n4,8.25,6,\n", "a,b,c,,\n5.5,2,9\n1,,3\n4,8.25,6,,\n",
        ",,,\n,a,b,c\n,5.5,2,9\n,1,,3\n,4,8.25,6\n", "a,b,c\n\n5.5,2,9\n,,\n1,,3\n   \n4,8.25,6\n,,\n\n",
        "# it's a \"comment\n5.5,2,9\n# more\n1,,3\n4,8.25,6\n", "Heights\n5.5,2,9\n1,,3\n4,8.25,6\n",
        "Heights, 2024;;\n;;\na;b;c\n5,5;2;9\n1;;3\n4;8,25;6\n", "a,b,c\nm,m,m\n5.5,2,9\n1,,3\n4,8.25,6\n",
        "\"a, the\nfirst\",\"b \"\"2\"\"\",c\n5.5,2,9\n1,,3\n4,8.25,6\n",
        "\"10\",\"20\",\"50\"\n5.5,2,9\n1,,3\n4,8.25,6\n", "0,1,2\n5.5,2,9\n1,,3\n4,8.25,6\n",
        ",0,1,2\n0,5.5,2,9\n1,1,,3\n2,4,8.25,6\n", "y\\x,0.1,0.2,0.3\n7,5.5,2,9\n8,1,,3\n12,4,8.25,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5.5,2,9\n\"2\",1,NA,3\n\"3\",4,8.25,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 5.5 2 9\n\"2\" 1 NA 3\n\"3\" 4 8.25 6\n",
        "depth,a,b,c\n0.5,5.5,2,9\n1.0,1,,3\n1.5,4,8.25,6\n",
        "town,2019,2020,2021\nNew York,5.5,2,9\nOslo,1,,3\nLima,4,8.25,6\n",
        "a,when,b,c\n5.5,2024-01-31 10:00,2,9\n1,2024-02-01 10:00,,3\n4,2024-02-02 10:00,8.25,6\n");
    INFO(text);
    CHECK(as_text(read_bytes(text)) == "5.5 2 9/1 nan 3/4 8.25 6");
}

TEST_CASE("dates and counters are never the values of a series") {
    const std::string text =
        GENERATE(as<std::string>{}, "7\n\"\"\n5\n", "value\n7\n#N/A\n5\n", ",0\n0,7\n1,\n2,5\n",
                 "1700 7\n1701 NA\n1702 5\n", "0.1,7\n0.25,\n0.9,5\n", "19580329,7\n19580329,\n19570101,5\n",
                 "7,202401311200\n,202401311300\n5,202401311400\n", "v,Year\n7,1999\n,1980\n5,2001\n",
                 "year,month,v\n1999,12,7\n2000,1,\n2000,2,5\n", "01.02.2024;7\n02.02.2024;\n03.02.2024;5\n",
                 "1/2/24,7\n1/3/24,\n1/4/24,5\n", "Jan 2024,7\nFeb 2024,\nMar 2024,5\n",
                 "2024-01-01 00:00:00,7\n2024-01-01 01:00:00,\n2024-01-01 02:00:00,5\n",
                 "Samples,3\n\ndate,v\n2024-01,7\n2024-02,\n2024-03,5\n", "#,v\n1,7\n2,\n3,5\n",
                 "town,v\nOslo,7\nLima,\nRome,5\nTotal,12\n", "d,v\n,-\n2024-01,7\n2024-02,-\n2024-03,5\n",
                 "time\n7\nNA\n5\n");
    INFO(text);
    CHECK(as_text(read_bytes(text)) == "7/nan/5");
}

TEST_CASE("dates with points do not hide values with decimal commas") {
    CHECK(as_text(read_bytes("Monat;Wert\n01.2020;3\n02.2020;4,5\n03.2020;1,5\n")) == "3/4.5/1.5");
    CHECK(as_text(read_bytes("10.30;3,5\n10.45;4,5\n")) == "3.5/4.5");
    CHECK_THROWS_WITH(read_bytes("10.30\t3,5\n10.45\t4,5\n"),
                      says("'10.30' in line 1 has a decimal point, and '3,5' in line 1 a comma"));
}

TEST_CASE("numbers that only look like a header or an index are kept") {
    CHECK(as_text(read_bytes("0,1,2\n3,4,5\n6,7,8\n")) == "0 1 2/3 4 5/6 7 8");
    CHECK(as_text(read_bytes("V1,V2,V3\n1,5,2\n2,4,2\n3,9,2\n")) == "1 5 2/2 4 2/3 9 2");
    CHECK(as_text(read_bytes(",9,2,5\n1,5,2,0\n7,4,2,0\n")) == "nan 9 2 5/1 5 2 0/7 4 2 0");
    CHECK(as_text(read_bytes("3,1\n1,2\n2,3\n")) == "3 1/1 2/2 3");
    CHECK(as_text(read_bytes("2024-01-01,\n2024-01-02,4\n")) == "nan/4");
    CHECK(as_text(read_bytes("P5,P6\n1,2\n")) == "1 2");
}

TEST_CASE("a row of values with a flaw is never skipped as a header or as units") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"a,b,c\nabout 1.5,2,3\n4,5,6\n7,8,9\n", "line 2, column 1 (a): 'about 1.5'"},
        {"a,b,c\nlow,high,3\n4,5,6\n7,8,9\n", "line 2, column 1 (a): 'low'"},
        {"a,b\nm,s\n<0.1,<0.1\n4,5\n7,8\n9,3\n", "line 3, column 1 (a): '<0.1'"},
        {"a,b\nlow,2\n3,high\n4,5\n7,8\n9,3\n", "line 2, column 1 (a): 'low'"},
        {"a,b,c\nlow,2\n4,5,6\n7,8,9\n", "line 2 has 2 cell(s)"},
        {"Alice,about 1.5\nBob,2\nCy,3\n", "line 1, column 2: 'about 1.5'"},
        {"about 1.5,2,3\n4,5,6\n7,8,9\n", "line 1, column 1: 'about 1.5' is not a number; if that line"},
        {"low,2\n4,5\n7,8\n", "line 1, column 1: 'low'"},
        {"Oslo,low,2\nLima,4,5\nRome,7,8\n", "line 1, column 2: 'low'"},
        {"Jan 2024,low\nFeb 2024,5\nMar 2024,8\n", "line 1, column 2: 'low'"},
        {"v\n~2\n5\n8\n", "line 2, column 1 (v): '~2'"},
        {"1O\n5\n8\n", "line 1, column 1: '1O'"},
        {"d,v\n2024-01,1\n\n2024-02,low\n2024-03,3\n2024-04,4\n2024-05,5\n", "line 4, column 2 (v): 'low'"},
        {"0,1,2\n1,0,1\n2,1,0\n", "line 1 counts from 0, as pandas' names of columns do, but may be values"},
    }));
    INFO(text);
    CHECK_THROWS_WITH(read_bytes(text), says("input: " + cause));
    CHECK_THROWS_WITH(decode_bytes("a,b\nlow,2\n4,5\n7,8\n", {.header = 1}), says("line 2"));
    CHECK(as_text(read_bytes("d,v\nJan 2024,\nFeb 2024,5\nMar 2024,8\n")) == "nan/5/8");
    CHECK(as_text(read_bytes("Oslo,4001,4002\nLima,7,5\n")) == "4001 4002/7 5");
}

TEST_CASE("names and units may have numbers in them") {
    const std::string heading = GENERATE(as<std::string>{}, "PM2.5,CO2,sensor 3\n", "10cm,20cm,50cm\n",
                                         "a,b,c\nm,1,1/s\n", "Model,TBS,x\nPoints,2500,y\na,b,c\n");
    INFO(heading);
    CHECK(as_text(read_bytes(heading + "5,2,9\n1,7,3\n4,8,6\n2,2,2\n")) == "5 2 9/1 7 3/4 8 6/2 2 2");
    CHECK(as_text(read_bytes("when,0\n2024-01-01,5\n2024-01-02,7\n")) == "5/7");
}

TEST_CASE("with semicolons, a point that may group thousands is settled by the rest or refused") {
    const std::string text = "d;v\n2020-01-01;1.234\n2020-01-02;987\n";
    CHECK_THROWS_WITH(read_bytes(text), says("line 2: in '1.234' the point may mark decimals or thousands"));
    CHECK_THROWS_WITH(read_bytes("01.2020;1.234\n02.2020;987\n"), says("line 1: in '1.234'"));
    CHECK(as_text(decode_bytes(text, {.decimal = ','}).image) == "1234/987");
    CHECK(as_text(read_bytes(text + "2020-01-03;0.125\n")) == "1.234/987/0.125");
    CHECK(as_text(read_bytes(text + "2020-01-03;2,5\n")) == "1234/987/2.5");
    CHECK(as_text(read_bytes(text + "2020-01-03;1.000.000\n")) == "1234/987/1000000");
    CHECK(as_text(read_bytes("d\tv\n2020-01-01\t1.234\n2020-01-02\t987\n")) == "1.234/987");
}

TEST_CASE("numbers may be formatted as a spreadsheet shows them") {
    CHECK(as_text(read_bytes("\"1,234\",\"1,234,567.5\",12%,\u22123,TRUE,-inf\n")) ==
          "1234 1234567.5 12 -3 1 -inf");
    CHECK(as_text(read_bytes("1.234;1.234,5;1\u00a0234,5\n")) == "1234 1234.5 1234.5");
    CHECK(as_text(read_bytes("item,price\npen,$2\ndesk,\"$1,200.50\"\nrefund,-$ 3\n")) == "2/1200.5/-3");
    CHECK(as_text(read_bytes("1.200,5 \u20ac;\u00a32;3 \x80\n")) == "1200.5 2 3");
    CHECK(as_text(read_bytes("1,234;5\n")) == "1.234 5");
}

TEST_CASE("UTF-16 text is read") {
    CHECK(as_text(read_bytes("\xff\xfe\xb5\0\t\0b\0\n\0"
                             "1\0\t\0"
                             "2\0\n\0"s)) == "1 2");
}

TEST_CASE("a table says what it took") {
    CHECK(notes_of(decode_bytes("Mauna Loa\n\ndate;co2\n19580329;316,1\n19580405;\n\n19580412;317,6\n")) ==
          "note: took line 3 as the header\n"
          "note: skipped 1 other line(s) above the values, which begin at line 4\n"
          "note: took commas as decimal marks\n"
          "note: skipped empty rows in 1 place(s)\n"
          "note: took column 1 (date) as dates\n"
          "note: 1 of 3 values are missing\n");
    CHECK_THAT(notes_of(decode_bytes("x,y\n1,5\n2,4\n3,9\n")), says("took column 1 (x) as the index"));
}

TEST_CASE("options overrule every guess") {
    const std::string text = "1,10,30\n2,11,31\n3,12,35\n";
    CHECK(as_text(decode_bytes(text, {.header = 1}).image) == "2 11 31/3 12 35");
    CHECK(as_text(decode_bytes(text, {.header = 2, .column = "31"}).image) == "35");
    CHECK(as_text(decode_bytes(text, {.index = "2"}).image) == "1 30/2 31/3 35");
    CHECK(as_text(decode_bytes(text, {.column = "3", .missing = 31}).image) == "30/nan/35");
    CHECK(as_text(decode_bytes("0,1,2\n5,3,9\n", {.header = 0}).image) == "0 1 2/5 3 9");
    CHECK(as_text(decode_bytes("x,y\n1,5\n2,4\n3,9\n", {.index = "none"}).image) == "1 5/2 4/3 9");
    CHECK(as_text(decode_bytes("# t a b\n1 2 3\n4 5 6\n", {.column = "A"}).image) == "2/5");
    CHECK(as_text(decode_bytes("v\n1,5\n2,25\n", {.decimal = ','}).image) == "1.5/2.25");
    CHECK(as_text(decode_bytes("v\n1,5\n2,25\n", {.decimal = '.'}).image) == "1 5/2 25");
    CHECK(as_text(decode_bytes("a,b\n1,oops\n2,3\n4,5\n", {.column = "a"}).image) == "1/2/4");
    CHECK_THROWS_WITH(decode_bytes("a,b\n1,2\n", {.column = "c"}),
                      says("no column 'c'; choose from 1 (a), 2 (b)"));
    CHECK_THROWS_WITH(decode_bytes("d,v\n2024-01-01,2\n", {.column = "d"}),
                      says("'2024-01-01' is not a number"));
    CHECK_THROWS_WITH(decode_bytes(text, {.header = 9}), says("line 9, which --header names"));
    CHECK_THAT(notes_of(decode_bytes(text, {.page = 2})), says("idle: --page"));
}

TEST_CASE("an unusable table is refused with the line and the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"1,2,3\n4,5\n6,7,8\n", "line 2 has 2 cell(s), but the table has 3"},
        {"1,2\n3,4,5\n6,7,8\n", "line 1 has 2 cell(s), but the table has 3"},
        {"a,b\n1,2\n\n3,4\n5,6,7\n", "line 5 has 3 cell(s), but the table has 2"},
        {"a,b,c\n1,2\n3,4\n", "line 2 has 2 cell(s), but the table has 3"},
        {"a,b\n1,2\n3,1O\n5,6\n7,8\n", "line 3, column 2 (b): '1O' is not a number"},
        {"d,v\n2024-01,(2)\n2024-02,3\n2024-03,4\n", "line 2, column 2 (v): '(2)' is not a number"},
        {"town,a,b\nOslo,about 1,2\nLima,3,4\nRome,5,6\n", "line 2, column 2 (a): 'about 1' is not"},
        {"1\n2\nabc\n4\n5\n", "line 3, column 1: 'abc' is not a number"},
        {"1,2\n3,\"4\n5,6\n", "line 2: a quotation mark is never closed"},
        {"v\n1,5\n2,25\n", "line 2: '1,5' may be one number or two"},
        {"1,234\t5\n", "line 1: in '1,234' the comma may mark decimals or thousands"},
        {"20240101\n20240102\n", "it has no column of numbers"},
        {"item,mass\npen,12 g\nink,40 g\n",
         "it is text, but holds no table of numbers; line 3 is 'ink,40 g'"},
        {"id,mass\n20240101,12 g\n20240102,40 g\n",
         "it has no column of numbers, only labels, dates or an index; line 2 ends in '12 g'"},
        {"just\nsome words\n", "it is text, but holds no table of numbers"},
        {"a,b\n", "it is text, but holds no table of numbers"},
        {"\n\n", "it is text, but holds no table of numbers"},
    }));
    INFO(text);
    CHECK_THROWS_WITH(read_bytes(text), says("input: " + cause));
}

TEST_CASE("a wild outlier is a warning that gives the remedies") {
    const std::string text = "1\n2\n3\n4\n-9999\n5\n6\n7\n8\n";
    CHECK_THAT(notes_of(decode_bytes(text)), says("set min=1 and max=7, or use --missing=-9999"));
    CHECK_THAT(notes_of(decode_bytes(text, {.missing = -9999})), !says("warning"));
}
