// These tests cover how entities in a lesson's Markdown are decoded.

#include "lessons/markdown.hpp"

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

}  // namespace
}  // namespace cleave
