#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Returns the text as a quoted CSV cell, escaped so that a spreadsheet never reads it as a formula.
inline std::string csv_text(std::string_view text) {
    const std::size_t start = text.find_first_not_of(' ');
    const bool is_formula = start != std::string_view::npos && text.find_first_of("=+-@\t\r") == start;
    std::string cell = is_formula ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

}  // namespace cleave
