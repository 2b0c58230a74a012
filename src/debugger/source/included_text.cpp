#include "debugger/source/included_text.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <vector>

#include "core/strings.hpp"
#include "language/clang/tokens.hpp"
#include "language/includes.hpp"

namespace cleave {
namespace {

/// Returns the text of each directive that starts with those words, without any comment after it.
std::deque<std::string_view> directives_in(std::string_view text, std::string_view first,
                                           std::string_view second = {}) {
    const std::vector<Token> tokens = tokenize(text);
    std::deque<std::string_view> found;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!tokens[i].starts_line || tokens[i].directive != first ||
            (!second.empty() && tokens[i + 2].text != second))
            continue;
        std::size_t last = i;
        while (last + 1 < tokens.size() && tokens[last + 1].line == tokens[i].line &&
               tokens[last + 1].kind != Token::Comment)
            ++last;
        found.push_back(
            text.substr(tokens[i].offset, tokens[last].offset + tokens[last].text.size() - tokens[i].offset));
    }
    return found;
}

std::string with_pragma_of(std::string text, std::string_view current) {
    for (const std::string_view pragma : directives_in(current, "pragma", "once")) {
        const auto offset = static_cast<std::size_t>(pragma.data() - current.data());
        if (std::string_view(text).starts_with(current.substr(0, offset))) text.insert(offset, pragma);
    }
    return text;
}

}  // namespace

bool is_same_file(std::string_view a, std::string_view b) {
    const auto plain = [](std::string_view path) {
        std::string text(path);
        std::ranges::replace(text, '\\', '/');
        return line_directive(1, std::filesystem::path(text).lexically_normal().generic_string());
    };
    return line_directive(1, a) == line_directive(1, b) || plain(a) == plain(b);
}

// An include becomes a #line for the included file, that file's text, a line ending, and a #line that
// returns.
std::string included_text(std::string_view source, std::string_view header, std::string_view current) {
    const std::deque<std::string_view> marks = directives_in(source, "line");
    std::deque<std::string_view> includes = directives_in(current, "include");
    std::vector<std::string_view> open_files;
    std::string text;
    bool is_inside = false, was_inside = false;
    const char* copied = source.data();
    for (const std::string_view mark : marks) {
        const std::size_t quote = mark.find('"');
        if (quote == std::string_view::npos) continue;
        const std::string_view file = mark.substr(quote + 1, mark.size() - quote - 2);
        const auto open = std::ranges::find(open_files, file);
        const bool returns = open != open_files.end();
        if (is_inside) text.append(copied, std::max(copied, mark.data() - (returns ? 1 : 0)));
        open_files.erase(open, open_files.end());
        open_files.push_back(file);
        const auto is_header = [&](std::string_view each) { return is_same_file(each, header); };
        if (was_inside && std::ranges::none_of(open_files, is_header)) break;
        is_inside = is_header(file);
        was_inside = was_inside || is_inside;
        if (is_inside && returns && !includes.empty()) {
            text += includes.front();
            includes.pop_front();
        }
        copied = mark.data() + mark.size() + 1;
    }
    return with_pragma_of(std::move(text), current);
}

}  // namespace cleave
