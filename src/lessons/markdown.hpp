#pragma once

#include <optional>
#include <string>

#include "core/strings.hpp"

namespace cleave {

/// A paragraph of Markdown, or the like.
struct MarkdownBlock {
    enum class Kind { Heading, Paragraph, Quote, Code, Model };
    enum class Style { Plain, Bold, Code };
    struct Words {
        std::string text;
        Style style = Style::Plain;
    };

    Kind kind = Kind::Paragraph;
    int level = 0;       ///< of a heading, from 1; of anything else, how deep in lists it is
    std::string marker;  ///< if it begins an item of a list
    std::vector<Words> words;

    std::string text() const;
};

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown);

}  // namespace cleave
