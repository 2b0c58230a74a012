// These tests cover parsing stages, parameters, expressions and build logs.

#include "runtime/device/build_log.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

Parameter parameter(const std::string& type, const std::string& comment) {
    return parameter_of({.name = "p", .type = type, .comment = comment, .origin = {"mine.cl", 3}},
                        {"gray", "magma"});
}

int evaluate(const std::string& text) {
    return Expression{text, {"chain.toml", 9}}.evaluate({{"width", 101}, {"sigma", 0.1}});
}

TEST_CASE("a stage's file gives its inputs, parameters and properties") {
    const Catalogue catalogue = catalogue_with_chain();
    const auto plot = catalogue.stage("plot");
    CHECK(plot->inputs == Strings{"values", "colours"});
    CHECK(strings_of(plot->parameters, &Parameter::name) == Strings{"axes", "bottom", "top", "thickness"});
    CHECK(plot->parameters[3].about == "Of the curve, in pixels; it grows with plots over 720 high");
    CHECK(plot->last().returns == Format::Rgba8);
    CHECK(catalogue.stage("cubic")->last().keeps_range);
    CHECK(catalogue.stage("currents")->last().range == Range{-1, 1});
}

TEST_CASE("a file that cannot be a stage says why") {
    const Catalogue catalogue = catalogue_with_chain();
    CHECK_THROWS_WITH(catalogue.stage("helpers.cl"), says("name one, as helpers.cl:grey"));
    CHECK_THROWS_WITH(catalogue.stage("helpers.cl:gray"), says("did you mean 'grey'?"));
    CHECK_THROWS_WITH(catalogue.stage("includes_itself.cl"),
                      says("includes_itself.cl:2: includes go too deep"));
}

TEST_CASE("a parameter's comment gives its default, range and meaning") {
    const Parameter full = parameter("float", "= 0.5f [-1, 2] How much");
    CHECK(full.default_value == Value(0.5));
    CHECK(full.bounds == Range{-1, 2});
    CHECK(full.about == "How much");
    CHECK(parameter("int", "3 taps wide").default_value == Value(1.0));
    CHECK(parameter("int", "3 taps wide").about == "3 taps wide");
    CHECK(parameter("Table", "= Magma").default_value == Value("magma"));
    CHECK(parameter("RangeMin", "").default_value == Value(AutomaticLimit{}));
    CHECK_THROWS_WITH(parameter("int", "= 5 [0, 3]"), says("mine.cl:3: 'p': p = 5 is out of range"));
    CHECK_THROWS_WITH(parameter("int", "= 1 [3]"), says("[least, most]"));
    CHECK_THROWS_WITH(parameter("flaot", ""), says("unknown parameter type 'flaot'"));
}

TEST_CASE("expressions follow the usual rules, and round up") {
    CHECK(evaluate("2 + 3 * (4 - 1) - -1") == 12);
    CHECK(evaluate("width / 4") == 26);
    CHECK(evaluate("floor(width / 4)") == 25);
    CHECK(evaluate("min(max(1, 7), 5)") == 5);
    CHECK(evaluate("30 * sigma") == 3);
    CHECK_THROWS_WITH(evaluate("widht"),
                      says("chain.toml:9: in \"widht\": unknown name 'widht'; did you mean 'width'?"));
    for (const std::string bad : {"", "1 +", "(1", "1 2", "1 / 0", "sqrt(4)", "1e12"})
        CHECK_THROWS_WITH(evaluate(bad), says("chain.toml:9"));
    CHECK_THROWS_WITH(evaluate(std::string(5000, '(')), says("at most 200"));
}

TEST_CASE("build errors begin with file and line, whichever driver wrote them") {
    CHECK(lines_of(errors_in_log("error: my file.cl:4:9 <Spelling=x.h:1:2>: oops\nDevice failed to build",
                                 {})) == Strings{"my file.cl:4:9: error: oops"});
    CHECK(lines_of(errors_in_log("mine.cl:4:9: error: oops\n    x = ;\n        ^\n", {})) ==
          Strings{"mine.cl:4:9: error: oops"});
}

TEST_CASE("a log that ignores #line is given the files' own lines") {
    const std::string source = "a\n#line 7 \"my file.cl\"\nb\nc\n#line 2 \"x.h\"\nd\n";
    const std::string log = "<kernel>:4:9: error: oops\n  c\n<kernel>:6:1: warning: hm\n<kernel>:99:1: far\n";
    CHECK(follow_line_directives(log, source) ==
          "my file.cl:8:9: error: oops\n  c\nx.h:2:1: warning: hm\n<kernel>:99:1: far\n");
}

TEST_CASE("messages about a user's code never name generated code") {
    const std::string generated =
        "error: <generated>:90:1: no 'mine__2'\nwarning: cleave:kernels/a.h:1:1: hm\n";
    CHECK(lines_of(errors_in_log(generated, SourceLocation{"mine.cl", 3})) ==
          Strings{"mine.cl:3: error: no 'mine'"});
    CHECK(lines_of(errors_in_log(generated + "error: mine.cl:4:9: oops", SourceLocation{"mine.cl", 3})) ==
          Strings{"mine.cl:4:9: error: oops"});
}

}  // namespace
}  // namespace cleave
