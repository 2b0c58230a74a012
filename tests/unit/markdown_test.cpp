// These tests cover how a lesson's Markdown is parsed: its entities, tables, pictures and formulas.

#include "lessons/markdown.hpp"

#include "core/error.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

std::string text_of(std::string_view markdown) {
    return parse_markdown(markdown).at(0).text();
}

TEST_CASE("a lesson's usual entities are decoded, once") {
    CHECK(text_of("a &lt; b &amp;&amp; c &gt; &quot;d&quot;") == "a < b && c > \"d\"");
    CHECK(text_of("2&nbsp;ms") == "2\xC2\xA0ms");
    CHECK(text_of("&amp;lt;") == "&lt;");
}

TEST_CASE("entities in code, and unknown ones, stay as they were written") {
    CHECK(text_of("`&amp;`") == "&amp;");
    CHECK(text_of("```\n&lt;\n```\n") == "&lt;\n");
    CHECK(text_of("&copy;") == "&copy;");
}

std::vector<Strings> cells_of(const MarkdownBlock& block) {
    std::vector<Strings> cells;
    cells.reserve(block.table.rows.size());
    for (const auto& row : block.table.rows) cells.push_back(strings_of(row, plain_text));
    return cells;
}

std::string repeated_text(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

TEST_CASE("a table keeps its alignments and styles, and has a cell for each column") {
    using enum MarkdownTable::Alignment;
    const auto blocks = parse_markdown(
        "| a | b | c |\n|:--|:-:|--:|\n| **x** | `y` | ![z](z.png) |\n| 1 |\n| 1 | 2 | 3 | 4 |\n\nafter");
    REQUIRE(blocks.size() == 2);
    CHECK(blocks[0].table.columns == std::vector{Left, Centre, Right});
    CHECK(cells_of(blocks[0]) ==
          std::vector<Strings>{{"a", "b", "c"}, {"x", "y", "z"}, {"1", "", ""}, {"1", "2", "3"}});
    CHECK(blocks[0].table.rows[1][0][0].style == TextRun::Style::Bold);
    CHECK(blocks[0].table.rows[1][1][0].style == TextRun::Style::Code);
    CHECK(blocks[1].text() == "after");
}

TEST_CASE("a table may have a short rule and follow a paragraph, but not be within code") {
    const auto blocks = parse_markdown("before\n| a | b |\n|-|-|\n| - | - |\n");
    REQUIRE(blocks.size() == 2);
    CHECK(cells_of(blocks[1]) == std::vector<Strings>{{"a", "b"}, {"-", "-"}});
    CHECK(text_of("```\n| a |\n|-|\n```\n") == "| a |\n|-|\n");
}

TEST_CASE("a picture is a block between the parts of its paragraph") {
    const auto blocks = parse_markdown("before ![a *tree*](art/tree.png) after");
    REQUIRE(strings_of(blocks, &MarkdownBlock::text) == Strings{"before ", "a tree", "after"});
    CHECK(blocks[1].kind == MarkdownBlock::Kind::Picture);
    CHECK(blocks[1].source == "art/tree.png");
    CHECK(parse_markdown("![](a.png)\n![](b.png)").size() == 2);
    CHECK(parse_markdown("# A ![tree](tree.png)").size() == 1);
}

TEST_CASE("formulas are set with signs, scripts and spaces") {
    CHECK(text_of(R"($y_i=\sum_{j \le i} x_j$)") == "y_i = ∑_(j≤i) x_j");
    CHECK(text_of(R"($x_0 \ldots x_{n-1}$)") == "x_0 … x_(n−1)");
    CHECK(text_of(R"($$\frac{n+1}{12}\cdot\sqrt{n}$$)") == "(n + 1)/12 · √n");
    CHECK(text_of(R"($O(n\log n)$, $\lceil\log_2 n\rceil$)") == "O(n log n), ⌈log_2 n⌉");
    CHECK(text_of(R"($a=-b*\max(0,-1)$)") == "a = −b * max(0, −1)");
    CHECK(text_of(R"($\left(\alpha\right)\text{ if so}$)") == "(α) if so");
    CHECK(parse_markdown("$n^2$").at(0).words.at(1).script == TextRun::Script::Super);
}

TEST_CASE("money and code are not formulas, and an unfinished formula does no harm") {
    CHECK(text_of("$5 or $6") == "$5 or $6");
    CHECK(text_of("`$x_i$`") == "$x_i$");
    CHECK(text_of("$x^$") == "x");
    CHECK(text_of(R"($\frac{a}{b}c$)") == "(a/b)c");
    CHECK(text_of(R"($\frac{a$)") == "a/");
}

TEST_CASE("a text past a limit is refused") {
    CHECK_THROWS_AS(parse_markdown('$' + std::string(5000, '{') + '$'), Error);
    CHECK_THROWS_AS(parse_markdown('$' + repeated_text("\\sqrt", 5000) + '$'), Error);
    CHECK_THROWS_AS(parse_markdown(repeated_text("|a", 17) + '\n' + repeated_text("|-", 17)), Error);
    CHECK_THROWS_AS(parse_markdown("|a|\n|-|\n" + repeated_text("|1|\n", 256)), Error);
    CHECK_THROWS_AS(parse_markdown(repeated_text("![](a.png)", 65)), Error);
}

}  // namespace
}  // namespace cleave
