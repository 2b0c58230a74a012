// These tests cover turning a number in the code into a parameter.

#include "editor/number_to_slider.hpp"

#include "catalogue/catalogue_files.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

/// Makes a slider of the number that follows the $ in the code, and returns the new code.
std::string with_slider(std::string code) {
    const std::size_t caret = code.find('$');
    TextEditor editor(code.erase(caret, 1));
    editor.move_to(caret);
    turn_number_into_slider(editor);
    std::string changed = editor.text();
    editor.undo();
    CHECK(editor.text() == code);
    return changed;
}

/// Returns each parameter of valid code as "NAME=DEFAULT".
Strings parameters_in(const std::string& code) {
    const auto stage =
        load_catalogue().reading_with([&](const std::string&) { return code; }).stage("mine.cl");
    CHECK(lines_of(stage->last().module->diagnostics_for(stage->last().function_index)).empty());
    return strings_of(stage->parameters,
                      [](const Parameter& each) { return each.name + '=' + to_text(each.default_value); });
}

TEST_CASE("a number becomes a parameter with that default") {
    CHECK(with_slider("stage float f(int x) {\r\n    return x * $0.25f;\r\n}\r\n") ==
          "stage float f(int x,\r\n              float amount  // = 0.25 [0, 1]\r\n) {\r\n    return x * "
          "amount;\r\n}\r\n");
    CHECK(parameters_in(with_slider("stage float f(void) { return 1e-3$f; }")) == Strings{"amount=0.001"});
    CHECK(parameters_in(with_slider("stage float f(int x) { return x / $0x10; }")) == Strings{"count=16"});
    CHECK(parameters_in(with_slider("kernel void f(global float* out) { out[get_global_id(0)] = $2.0f; }")) ==
          Strings{"amount=2"});
}

TEST_CASE("the other parameters keep their comments") {
    CHECK(parameters_in(
              with_slider("stage float f(float amount  // = 3 [0, 4]\n) { return amount * $7.5f; }")) ==
          Strings{"amount=3", "amount2=7.5"});
    CHECK(parameters_in(with_slider("stage float f(float a) {  // = 3 [0, 4]\n return a * $2.f; }")) ==
          Strings{"a=3", "amount=2"});
}

TEST_CASE("a named constant gives the parameter its name") {
    const std::string code = with_slider(
        "stage float f(int x) {\n    const float gain = -$2;  // How much\n    return x * gain;\n}");
    CHECK(code ==
          "stage float f(int x,\n              float gain  // = -2 [-8, 8] How much\n) {\n    return x * "
          "gain;\n}");
}

TEST_CASE("a number in a helper is passed down from every stage") {
    CHECK(parameters_in(with_slider(R"(
float inner(float v);
float outer(float v) { return inner(inner(v)); }
float inner(float v) { return v * $1.5f; }
stage float first(int x) { return inner(x); }
stage float last(Image first, int x) { return outer(value_at(first, x, 0)); })")) == Strings{"amount=1.5"});
}

TEST_CASE("a number that cannot be a slider says why") {
    using Catch::Contains;
    CHECK_THROWS_WITH(with_slider("stage float f(int $x) { return 1; }"), Contains("on a number"));
    CHECK_THROWS_WITH(with_slider("#define N $4\nstage float f(int x) { return N; }"),
                      Contains("inside a function"));
    for (const std::string body :
         {"float a[$4];", "float a[2][1 + $4];", "int b = 1, a[$4];", "switch (x) { case 1 + $4: break; }",
          "const int r = $2; const int n = 2 * r + 1; local float w[n];"})
        CHECK_THROWS_WITH(with_slider("stage float f(int x) { " + body + " return 1; }"),
                          Contains("when the code is compiled"));
    CHECK_THAT(with_slider("stage float f(int x) { const int i = $2; float w[4], v = w[i]; return w[i]; }"),
               Contains("i = count;"));
    CHECK_THROWS_WITH(with_slider("float unused(void) { return $4; }"),
                      Contains("No stage in this file calls unused"));
}

}  // namespace
}  // namespace cleave
