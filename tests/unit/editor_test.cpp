// These tests cover editing text: keys, undo, search, syntax and completion.

#include <random>

#include "catalogue/catalogue_files.hpp"
#include "editor/completion.hpp"
#include "editor/text_keys.hpp"
#include "editor/text_search.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

/// An editor with a clipboard of its own.
struct Typist {
    explicit Typist(std::string text = {}) : editor(std::move(text)) {}

    Typist& press(std::string_view keys) {
        for (const std::string_view key : split(keys, " "))
            REQUIRE(apply_text_key(
                editor, key,
                {[&] { return clipboard; }, [&](const std::string& text) { clipboard = text; }}));
        return *this;
    }
    Typist& type(std::string_view text) {
        for (const char character : text)
            character == '\n' ? void(press("Enter")) : editor.type({&character, 1});
        return *this;
    }
    const std::string& text() const { return editor.text(); }

    TextEditor editor;
    std::string clipboard;
};

TEST_CASE("the caret steps over whole characters, words and line endings") {
    CHECK(Typist("aé€😀b").press("End Left Backspace Backspace").text() == "aéb");
    CHECK(Typist("one\r\ntwo").press("End Delete").text() == "onetwo");
    CHECK(Typist("one\r\ntwo").press("Down Backspace").text() == "onetwo");
    CHECK(Typist("größe += two").press("Ctrl+Right Ctrl+Delete").text() == "größe two");
    CHECK(Typist("one two  ").press("End Ctrl+Backspace").text() == "one ");
    CHECK(Typist("long line\nx\nlong line").press("End Left Down Down").type("!").text() ==
          "long line\nx\nlong lin!e");
    CHECK(Typist("\tab\n123456").press("Right Down").type("!").text() == "\tab\n1234!56");
    CHECK(Typist("  ab").press("End Home").type("1").press("Home Home").type("2").text() == "2  1ab");
}

TEST_CASE("editing keeps line endings, a byte order mark and bytes that are not UTF-8") {
    Typist windows("\xEF\xBB\xBF// caf\xE9\r\nb\r\n");
    windows.clipboard = "c\nd\r\ne";
    CHECK(windows.press("Backspace End").type("\n").press("Ctrl+V").text() ==
          "\xEF\xBB\xBF// caf\xE9\r\nc\r\nd\r\ne\r\nb\r\n");
    CHECK(windows.press("Ctrl+A").type("x\ny").text() == "\xEF\xBB\xBFx\r\ny");
    CHECK(Typist("a\nb\r\nc\nd").press("Ctrl+End").type("\ne").text() == "a\nb\r\nc\nd\ne");
}

TEST_CASE("new lines are indented, and Tab indents a selection") {
    CHECK(Typist().type("f() {\nif (a) {\nb;\n}\n\n}").text() ==
          "f() {\n    if (a) {\n        b;\n    }\n\n}");
    CHECK(Typist("f(int a,\n  int b) {").press("Ctrl+End").type("\nx").text() ==
          "f(int a,\n  int b) {\n    x");
    CHECK(Typist().type("f(a,\n  b) {\n  c; // {\n  d;\n}").text().ends_with("d;\n}"));
    CHECK(Typist("{}").press("Right").type("\nx").text() == "{\n    x\n}");
    CHECK(Typist("{\n\ta {").press("Ctrl+End").type("\nb").text() == "{\n\ta {\n\t\tb");
    Typist lines("a\r\n\r\nb\r\nc");
    CHECK(lines.press("Shift+Down Shift+Down Shift+Down Tab").text() == "    a\r\n\r\n    b\r\nc");
    lines.editor.toggle_comment("//");
    CHECK(lines.text() == "    // a\r\n\r\n    // b\r\nc");
    lines.editor.toggle_comment("//");
    CHECK(lines.press("Shift+Tab").text() == "a\r\n\r\nb\r\nc");
}

TEST_CASE("undo takes back a word at a time, and the clipboard takes a line if nothing is selected") {
    Typist typist;
    CHECK(typist.type("one two").press("Ctrl+Z").text() == "one");
    CHECK(typist.press("Ctrl+Y Backspace Backspace Ctrl+Z").text() == "one two");
    CHECK(Typist("a\nb\n").press("Ctrl+X Down Ctrl+V").text() == "b\na\n");
    CHECK(Typist("ab").press("Ctrl+A Ctrl+C Right Ctrl+V").text() == "abab");
}

TEST_CASE("any run of keys can be undone and redone") {
    const Strings keys = strings_of(
        split("Left Right Up Down Home End Shift+Left Shift+Down Shift+Up Ctrl+Left Ctrl+Right "
              "Ctrl+Shift+Right Backspace Delete "
              "Ctrl+Backspace Ctrl+Delete Enter Tab Shift+Tab Ctrl+X Ctrl+C Ctrl+V Ctrl+Z Ctrl+Y é } { x _",
              " "),
        std::identity{});
    const std::string start = "\xEF\xBB\xBF f(a) {\r\n\tb€;\r\n}\r\n";
    std::mt19937 random(1);
    for (int run = 0; run < 200; ++run) {
        Typist typist(start);
        for (int i = 0; i < 60; ++i) {
            const std::string& key = keys[random() % keys.size()];
            if (key.size() > 2 || key == "Up")
                typist.press(key);
            else
                typist.editor.type(key == "_" ? " " : key);
        }
        const std::string end = typist.type("z").text();
        REQUIRE(std::ranges::count(end, '\r') == std::ranges::count(end, '\n'));
        for (int i = 0; i < 70; ++i) typist.editor.undo();
        REQUIRE(typist.text() == start);
        for (int i = 0; i < 70; ++i) typist.editor.redo();
        REQUIRE(typist.text() == end);
    }
}

TEST_CASE("search ignores case unless asked, wraps around, and replaces in one step") {
    TextEditor editor("sum Sum summit sum");
    CHECK(find_all(editor.text(), {"sum"}).size() == 4);
    CHECK(find_all(editor.text(), {"sum", true, true}) == std::vector<TextRange>{{0, 3}, {15, 18}});
    select_match(editor, {"sum"}, 16);
    CHECK(editor.selection() == TextRange{0, 3});
    select_match(editor, {"sum"}, 0, true);
    replace_match(editor, {"sum"}, "sums");
    CHECK(editor.text() == "sum Sum summit sums");
    CHECK(replace_all(editor, {"sum", false, true}, "sum sum") == 2);
    CHECK(editor.text() == "sum sum sum sum summit sums");
    editor.undo();
    CHECK(editor.text() == "sum Sum summit sums");
}

TEST_CASE("lines are followed from one version of a text to the next") {
    const LineMap inserted("a\nb\nc\n", "a\nnew\nb\nc\n"), changed("a\nb\nc\n", "a\nbx\ny\nc\n");
    CHECK(std::vector{inserted(1), inserted(2), inserted(3)} == std::vector<std::optional<int>>{1, 3, 4});
    CHECK(std::vector{changed(1), changed(2), changed(3)} ==
          std::vector<std::optional<int>>{1, std::nullopt, 4});
}

TEST_CASE("code is classified, and brackets in comments and strings do not count") {
    using enum SyntaxSpan::Kind;
    const auto kinds = [](const std::vector<SyntaxSpan>& spans) {
        std::vector<SyntaxSpan::Kind> all(spans.size());
        std::ranges::transform(spans, all.begin(), &SyntaxSpan::kind);
        return all;
    };
    const std::string code = "const float4 v = f(\")\", /* ( */ .5f);";
    const auto spans = opencl_syntax(code);
    CHECK(kinds(spans) ==
          std::vector{Keyword, Type, Name, Sign, Function, Sign, String, Sign, Comment, Number, Sign, Sign});
    CHECK(matching_brackets(code, spans, code.find('(')) == std::pair(code.find('('), code.rfind(')')));
    CHECK(matching_brackets(code, spans, code.rfind(';')) == std::pair(code.rfind(')'), code.find('(')));
    CHECK(enclosing_call(code, spans, code.find(".5f")) == "f");
    CHECK(kinds(toml_syntax("[[stage]]\nuse = \"a#b\" # c\nn = 2")) ==
          std::vector{Keyword, Type, Sign, String, Comment, Type, Sign, Number});
}

TEST_CASE("a file's own names complete, with their comments, while it is half typed") {
    const TextBuffer buffer(
        "// Adds noise.\nfloat grain(float v, int seed) { return v; }\n#define GAIN 2\n"
        "stage float f(float gamma  // = 1 [0, 4] Of the curve\n) {\n    float a = mix(1, b, 2), gap;\n    "
        "g");
    const auto names = declared_names(buffer, opencl_syntax(buffer.text()), buffer.text().size());
    const auto offered = completions_of("g", names);
    REQUIRE(strings_of(offered, &NameHelp::name) == Strings{"gamma", "gap", "grain", "GAIN"});
    CHECK(offered[0].about == "= 1 [0, 4] Of the curve");
    CHECK(offered[2].declaration == "float grain(float v, int seed)");
    CHECK(offered[2].about == "Adds noise.");
    CHECK(completions_of("b", names).empty());
}

TEST_CASE("the list of built-in names has every read helper, and only functions that exist") {
    const Catalogue catalogue = load_catalogue();
    const auto names = parse_name_list(catalogue.read("cleave:assets/editor/names.txt"));
    for (const std::string_view helper : split(typed::read_helpers, " "))
        CHECK(std::ranges::count(names, helper, &NameHelp::name) == 1);
    std::string calls;
    for (const NameHelp& each : names)
        if (each.declaration.ends_with(')')) calls += each.name + "();\n";
    const auto module = catalogue.parser().parse(
        {"all.cl", "stage float all_of(int x) {\n" + calls + "no_such_function();\nreturn 0; }"});
    Strings unknown;
    for (const Diagnostic& diagnostic : module->diagnostics_for(0))
        if (diagnostic.message.find("undeclared") != std::string::npos) unknown.push_back(diagnostic.message);
    CHECK(unknown == Strings{"use of undeclared identifier 'no_such_function'"});
}

}  // namespace
}  // namespace cleave
