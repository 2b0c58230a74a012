#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/strings.hpp"

namespace cleave {

/// One block of Markdown, such as a heading, a paragraph or a piece of code.
struct MarkdownBlock {
    enum class Kind { Heading, Paragraph, Quote, Code, Model };
    enum class Style { Plain, Bold, Code };
    /// A run of text in one style.
    struct Words {
        std::string text;
        Style style = Style::Plain;
    };

    Kind kind = Kind::Paragraph;
    int level = 0;       ///< a heading's level, from 1; for other blocks, the depth of list nesting
    std::string marker;  ///< the bullet or number, if the block begins a list item
    std::vector<Words> words;

    std::string text() const;
};

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown);

}  // namespace cleave
