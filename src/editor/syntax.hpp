#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "editor/text_buffer.hpp"

namespace cleave {

/// A piece of a text, and the part that it plays. The editor gives each kind a colour.
struct SyntaxSpan {
    enum class Kind : std::uint8_t {
        Name,
        Sign,
        Keyword,
        Type,
        Function,
        Number,
        String,
        Comment,
        Directive
    };

    TextRange range;
    Kind kind = Kind::Name;
};

bool is_keyword(std::string_view name);
/// Returns whether OpenCL C or cleave defines a type of that name.
bool is_type_name(std::string_view name);

/// These split a text into spans, in order. Only white space lies between them.
std::vector<SyntaxSpan> opencl_syntax(std::string_view text);
std::vector<SyntaxSpan> toml_syntax(std::string_view text);

/// Returns the first span that ends after the offset.
std::vector<SyntaxSpan>::const_iterator span_from(const std::vector<SyntaxSpan>& spans, std::size_t offset);

/// Returns the offsets of the bracket beside the caret and of its partner. Brackets in comments and strings
/// do not count.
std::optional<std::pair<std::size_t, std::size_t>> matching_brackets(std::string_view text,
                                                                     const std::vector<SyntaxSpan>& spans,
                                                                     std::size_t caret);

/// Returns the name of the function among whose arguments the caret is, or an empty name.
std::string_view enclosing_call(std::string_view text, const std::vector<SyntaxSpan>& spans,
                                std::size_t caret);

}  // namespace cleave
