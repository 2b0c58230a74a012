#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/strings.hpp"
#include "lessons/styled_text.hpp"

namespace cleave {

/// A table of text. The first row is the heading, and every row has a cell for each column.
struct MarkdownTable {
    enum class Alignment { Left, Centre, Right };

    std::vector<Alignment> columns;
    std::vector<std::vector<StyledText>> rows;
};

/// One block of Markdown, such as a heading, a paragraph or a piece of code.
struct MarkdownBlock {
    enum class Kind { Heading, Paragraph, Quote, Code, Model, Warp, Table, Picture };

    Kind kind = Kind::Paragraph;
    int level = 0;       ///< a heading's level, from 1; for other blocks, the depth of list nesting
    std::string marker;  ///< the bullet or number, if the block begins a list item
    StyledText words;    ///< for a picture, its alternative text
    MarkdownTable table;
    std::string source;  ///< a picture's address, as it was written

    std::string text() const { return plain_text(words); }
};

/// Throws if the text is past one of the limits on its size.
std::vector<MarkdownBlock> parse_markdown(std::string_view markdown);

}  // namespace cleave
