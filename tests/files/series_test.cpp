#include <fmt/ranges.h>

#include "core/strings.hpp"
#include "files/image_files.hpp"

using namespace cleave;

namespace {

Series series_in(const std::string& text, const ReadOptions& options = {}) {
    const auto series = decode_bytes(text, options).description.series;
    REQUIRE(series != nullptr);
    return *series;
}

/// Returns a table with a column of the given dates, which are separated by |, and a column of values.
std::string table_of_dates(std::string_view dates) {
    std::string text = "when,v\n";
    for (const std::string_view date : split(dates, "|"))
        text += fmt::format("\"{}\",{}\n", date, text.size());
    return text;
}

std::string error_in(const Series& series) {
    return series.error ? series.error->what() : "";
}

/// Returns each x value's distance from the first, in multiples of `unit`.
std::string steps_of(const Series& series, double unit = 86400) {
    REQUIRE(!series.error);
    std::vector<double> steps;
    steps.reserve(series.x.size());
    for (const double x : series.x) steps.push_back((x - series.x[0]) / unit);
    return fmt::format("{:g}", fmt::join(steps, " "));
}

constexpr double new_year_2024 = 1704067200, thirtieth_of_january = new_year_2024 + 29 * 86400;

}  // namespace

TEST_CASE("a series is put in the order of its x") {
    const Series falling = series_in("date,y\n2024-01-03,3\n2024-01-02,2\n2024-01-02,1\n2024-01-01,0\n");
    CHECK(falling.rows == std::vector<std::uint32_t>{3, 2, 1, 0});
    CHECK(falling.x_name == "date");
    CHECK(falling.y_name == "y");

    for (const std::string header : {"x,y\n", "depth,heat\n", "t,v\n", ""}) {
        const Series shuffled = series_in(header + "10,1\n0.5,2\n10,3\n-4,4\n");
        CHECK(shuffled.rows == std::vector<std::uint32_t>{3, 1, 0, 2});
        CHECK(shuffled.x == std::vector<double>{-4, 0.5, 10, 10});
    }
    CHECK(as_text(read_bytes("date,y\n2024-01-02,2\n2024-01-01,1\n")) == "2/1");
}

TEST_CASE("days are read however they are written") {
    const std::string dates = GENERATE(
        as<std::string>{}, "2024-01-30|2024-01-31|2024-02-03", "2024/1/30|2024/1/31|2024/2/3",
        "20240130|20240131|20240203", "20240130.0|20240131.0|20240203.0", "30/01/2024|31/01/2024|03/02/2024",
        "1/30/2024|1/31/2024|2/3/2024", "1/30/24|1/31/24|2/3/24", "30.01.24|31.01.24|03.02.24",
        "30 Jan 2024|31 Jan 2024|3 Feb 2024", "30-JAN-24|31-JAN-24|03-FEB-24",
        "30JAN2024|31JAN2024|03FEB2024", "January 30th, 2024|January 31st, 2024|February 3rd, 2024",
        "2024-W05-2|2024-W05-3|2024-W05-6",
        "Tue, 30 Jan 2024 00:00:00 GMT|Wed, 31 Jan 2024 00:00:00 GMT|Sat, 03 Feb 2024 00:00:00 GMT",
        "Tue Jan 30 00:00:00 UTC 2024|Wed Jan 31 00:00:00 UTC 2024|Sat Feb  3 00:00:00 UTC 2024",
        "1/30/2024 12:00 AM|1/31/2024 12:00 AM|2/3/2024 12:00 AM");
    INFO(dates);
    const Series series = series_in(table_of_dates(dates));
    CHECK(steps_of(series) == "0 1 4");
    CHECK(series.scale == Series::Scale::Date);
    CHECK(series.x.at(0) == thirtieth_of_january);
}

TEST_CASE("months are read however they are written") {
    const std::string text = GENERATE(
        table_of_dates("2024-01|2024-04|2024-07"), table_of_dates("202401|202404|202407"),
        table_of_dates("Jan 2024|Apr 2024|Jul 2024"), table_of_dates("Jan-24|Apr-24|Jul-24"),
        table_of_dates("2024Q1|2024Q2|2024Q3"), table_of_dates("2024M01|2024M04|2024M07"),
        table_of_dates("1/2024|4/2024|7/2024"), std::string("m;v\n01.2024;3\n04.2024;4,5\n07.2024;1\n"),
        std::string("m;v\n01.2024;3\n04.2024;4\n07.2024;1\n"),
        std::string("year,month,v\n2024,1,3\n2024,4,5\n2024,7,1\n"),
        std::string("Month,Year,v\nJanuary,2024,3\nApril,2024,5\nJuly,2024,1\n"),
        std::string("year,quarter,v\n2024,1,3\n2024,2,5\n2024,3,1\n"));
    INFO(text);
    const Series series = series_in(text);
    CHECK(steps_of(series) == "0 91 182");
    CHECK(series.x.at(0) == new_year_2024);
}

TEST_CASE("times count, with their zones") {
    const std::string text = GENERATE(
        table_of_dates("2024-03-30T23:00:00Z|2024-03-30T23:30:00.000Z|2024-03-31T02:00:00Z"),
        table_of_dates("2024-03-31 00:00+01:00|2024-03-31 00:30+01:00|2024-03-31 04:00+02:00"),
        table_of_dates("2024-03-31 00:00 CET|2024-03-31 00:30 CET|2024-03-31 04:00 CEST"),
        table_of_dates("20240330T2300|20240330T233000|20240331T0200"),
        table_of_dates("202403302300|202403302330|202403310200"), table_of_dates("23:00|23:30|2:00"),
        table_of_dates("11:00 pm|11:30 pm|2:00 am"), table_of_dates("23:00:00|23:30:00|26:00:00"),
        std::string("2024-03-30 23:00 1\n2024-03-30 23:30 5\n2024-03-31 02:00 2\n"),
        std::string("year,month,day,hour,minute,v\n2024,3,30,23,0,1\n2024,3,30,23,30,5\n2024,3,31,2,0,2\n"),
        std::string("timestamp,v\n1711839600000,1\n1711841400000,5\n1711850400000,2\n"));
    INFO(text);
    const Series series = series_in(text);
    CHECK(steps_of(series, 3600) == "0 0.5 3");
    CHECK(series.scale != Series::Scale::Number);
}

TEST_CASE("months with no year run through the new year, or else are sorted") {
    CHECK(steps_of(series_in(table_of_dates("Nov|Dec|Jan|Feb"))) == "0 30 61 92");
    CHECK(series_in(table_of_dates("Apr|Feb|Jan|Mar")).rows == std::vector<std::uint32_t>{2, 1, 3, 0});
}

TEST_CASE("dates that could be read two ways are an error only for a plot") {
    const std::string text = table_of_dates("01/01/2024|01/02/2024|01/03/2024");
    CHECK(read_bytes(text).size == Size{1, 3});
    CHECK_THAT(error_in(series_in(text)),
               says("line 3, column 1 (when): '01/02/2024' may begin with the day or the month"));
    CHECK(steps_of(series_in(text, {.dates = "dmy"})) == "0 31 60");
    CHECK(steps_of(series_in(text, {.dates = "mdy"})) == "0 1 2");
    CHECK(!series_in(text, {.index = "none"}).error);
    CHECK_THAT(error_in(series_in(table_of_dates("24-01-05|24-01-06|24-01-07"))), says("--dates ymd"));

    CHECK(steps_of(series_in(table_of_dates("11/01/2023|12/01/2023|01/01/2024"))) == "0 30 61");
    CHECK(steps_of(series_in(table_of_dates("01/11/2023|01/12/2023|01/01/2024"))) == "0 30 61");
    CHECK(steps_of(series_in(table_of_dates("01.01.2024|01.02.2024|01.03.2024"))) == "0 31 60");
}

TEST_CASE("a flawed date is named, and a row with none is left out") {
    CHECK_THAT(error_in(series_in(table_of_dates("2024-02-28|2024-02-30|2024-03-01"))),
               says("line 3, column 1 (when): '2024-02-30' is not a date"));
    CHECK_THAT(error_in(series_in(table_of_dates("2024-02-28|soon|2024-03-01"))),
               says("'soon' is not a date"));
    CHECK_THAT(error_in(series_in(table_of_dates("13/01/2024|14/01/2024|01/15/2024"))), says("line 4"));
    const DecodedImage decoded = decode_bytes("d,v\n2024-01-02,1\n,2\n2024-01-01,3\n");
    CHECK(decoded.description.series->rows == std::vector<std::uint32_t>{2, 0});
    CHECK_THAT(notes_of(decoded), says("1 row(s) have no date"));
}

TEST_CASE("one column of several is drawn against the index, and never against another measurement") {
    CHECK(series_in("nm,a,b\n400,1,5\n410,7,6\n500,3,2\n", {.column = "b"}).x ==
          std::vector<double>{400, 410, 500});
    CHECK(series_in("a,b,c\n4,1,5\n1,7,6\n5,3,2\n", {.index = "b", .column = "c"}).x ==
          std::vector<double>{1, 3, 7});
    CHECK(series_in("a,b\n4,1\n1,7\n5,3\n", {.column = "b"}).x.empty());
    CHECK(series_in("x,y,z\n0.4,1,5\n0.13,7,6\n0.52,3,2\n", {.column = "z"}).x.empty());
    CHECK(series_in("month,v\n11,1\n12,7\n1,3\n").x.empty());
    CHECK(series_in("town,v\nOslo,1\nLima,7\nRome,3\n").x.empty());
    CHECK(decode_bytes("date,a,b\n2024-01,1,5\n2024-02,7,6\n2024-03,3,2\n").description.series == nullptr);
}

TEST_CASE("columns of x, y and z are the grid that they describe") {
    const std::string text =
        GENERATE(as<std::string>{}, "x,y,z\n-,-,-\n0,0,5\n1,0,6\n2,0,1\n0,1,7\n2,1,8\n",
                 "z,Y,X\n8,20,0.667\n5,10,0\n7,20,0\n1,10,0.667\n6,10,0.333\n",
                 "lat,lon,t2m\n50,-1,7\n50,0,NA\n50,1,8\n51,-1,5\n51,0,6\n51,1,1\n",
                 ",id,Easting (m),Northing (m),h\n0,1,0,9,5\n1,2,5,9,6\n2,3,10,9,1\n3,4,0,4,7\n4,5,10,4,8\n",
                 "0 0 5\n0 1 7\n\n1 0 6\n1 1 nan\n\n2 0 1\n2 1 8\n",
                 "a,b,v\n0,0,5\n1,0,6\n2,0,1\n0,1,7\n1,1,\n2,1,8\n");
    INFO(text);
    CHECK(as_text(read_bytes(text)) == "5 6 1/7 nan 8");
}

TEST_CASE("points that make no one grid are refused with the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"x,y,z\n0,0,5\n1,0,6\n2.4,1,7\n", "column 1 (x) is not evenly spaced"},
        {"x,y,z\n0,0,5\n1,1,6\n900,700,7\n", "they are scattered, with only 3 of the 901x701"},
        {"x,y,z\n0,0,5\n1,0,6\n1,0,7\n", "(1, 0) comes more than once"},
        {"x,y,z\n0,0,5\n1,,6\n1,1,7\n", "point 2 has no number in column 2 (y)"},
        {"x,y,u,v\n0,0,5,1\n1,0,6,2\n", "pick one with --column"},
    }));
    INFO(text);
    CHECK_THROWS_WITH(read_bytes(text), says(cause));
    CHECK(as_text(read_bytes("x,y,z\n0,0,\n1,0,\n")) == "nan nan");
    CHECK(as_text(decode_bytes("x,y,u,v\n0,0,5,1\n1,0,6,2\n", {.column = "v"}).image) == "1 2");
    CHECK(as_text(decode_bytes("x,y,z\n0,0,5\n1,0,6\n", {.index = "none"}).image) == "0 0 5/1 0 6");
}
