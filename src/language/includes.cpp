#include "language/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "language/clang/tokens.hpp"

namespace cleave {
namespace {

constexpr int max_depth = 16, max_includes = 4096;
constexpr std::size_t max_included_mib = 4;
constexpr std::string_view source_suffixes = ".h .cl .clh .hcl .c .hpp .inc .inl .def";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string normalised_path(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
}

/// Replaces each #include with the text of the file that it names.
class IncludeExpander {
public:
    explicit IncludeExpander(const ReadText& read) : read_(read) {}

    void append(const std::string& path, std::string_view text, int depth) {
        if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        std::vector<Token> tokens = tokenize(text);
        std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Comment; });
        const char* copied = text.data();
        int conditions = 0;  // how many #if blocks enclose the current line
        include_stack_.push_back(normalised_path(path));
        expanded += line_directive(1, path);
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            if (tokens[i].text.data() < copied) continue;  // this token is part of the last #include
            const bool once = tokens[i + 1].text == "pragma" && tokens[i + 2].text == "once";
            if (!tokens[i].starts_line || tokens[i].text != "#") continue;
            conditions += tokens[i + 1].text.starts_with("if") ? 1 : tokens[i + 1].text == "endif" ? -1 : 0;
            if (!once && tokens[i + 1].text != "include") continue;
            expanded.append(copied, tokens[i].text.data());
            std::string_view operand = text.substr(tokens[i + 2].text.data() - text.data());
            operand = operand.substr(0, operand.find('\n'));
            // Keep a comment that follows the directive, since it may continue on later lines.
            for (std::size_t j = i + 2;
                 j < tokens.size() && tokens[j].text.data() < operand.data() + operand.size(); ++j)
                copied = tokens[j].text.data() + tokens[j].text.size();
            if (once) {
                included_once_.insert(normalised_path(path));
                continue;
            }
            include(path, tokens[i].line, operand, depth, conditions > 0);
            expanded += '\n' + line_directive(tokens[i].line, path);
        }
        expanded.append(copied, text.data() + text.size());
        include_stack_.pop_back();
    }

    std::string expanded;

private:
    /// Only the compiler can tell whether an #if holds. So a conditional include that fails becomes an #error
    /// directive, which the compiler reports if it reaches it.
    void include(const std::string& from, int line, std::string_view operand, int depth,
                 bool is_conditional) {
        const bool built_in = operand[0] == '<';
        const auto end = operand.find(built_in ? '>' : '"', 1);
        if ((!built_in && operand[0] != '"') || end == std::string_view::npos)
            throw Error(SourceLocation{from, line}, "#include needs \"a file\" or <a built-in header>");
        const std::string_view name = operand.substr(1, end - 1);
        const std::string path =
            built_in ? fmt::format("{}kernels/stages/{}", built_in_prefix, name) : path_beside(from, name);
        if (included_once_.contains(normalised_path(path)) ||
            (is_conditional && std::ranges::count(include_stack_, normalised_path(path)) > 0))
            return;
        if (++includes_ > max_includes || included_bytes_ > max_included_mib << 20)
            throw Error(SourceLocation{from, line},
                        "a kernel may have at most {} includes, of {} MiB in all; give its headers #pragma "
                        "once",
                        max_includes, max_included_mib);
        if (depth == max_depth)
            throw Error(SourceLocation{from, line},
                        "includes go too deep; if '{}' includes itself, give it #pragma once", name);
        std::string text;
        try {
            if (!is_source_file(path))
                throw Error("cannot include {}: its name must end in one of {}", path, source_suffixes);
            text = read_(path);
        } catch (const Error& error) {
            if (!is_conditional) throw Error(SourceLocation{from, line}, "{}", error.what());
            std::string cause = error.what();
            std::ranges::replace(cause, '\n', ' ');
            expanded += "#error " + cause;
            return;
        }
        included_bytes_ += text.size();
        append(path, text, depth + 1);
    }

    const ReadText& read_;
    std::set<std::string> included_once_;
    Strings include_stack_;
    int includes_ = 0;
    std::size_t included_bytes_ = 0;
};

}  // namespace

std::string path_beside(const std::string& file, std::string_view name) {
    if (name.starts_with(built_in_prefix)) return std::string(name);
    const std::filesystem::path joined = std::filesystem::path(file).parent_path() / name;
    // On disk, ".." after a link to a folder does not return to the link's own folder, so it must stay.
    const bool may_simplify = file.starts_with(built_in_prefix) || std::ranges::count(joined, "..") == 0;
    return (may_simplify ? joined.lexically_normal() : joined).generic_string();
}

std::string suffix_of(const std::string& path) {
    const std::string name = std::filesystem::path(path).filename().string();
    return lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

bool is_source_file(const std::string& path) {
    return is_in_word_list(suffix_of(path), source_suffixes);
}

std::string line_directive(int line, std::string_view file) {
    std::string plain(file);
    std::ranges::replace_if(
        plain, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '_');
    return fmt::format("#line {} \"{}\"\n", line, plain);
}

std::string expand_includes(const std::string& path, const ReadText& read) {
    IncludeExpander expander(read);
    expander.append(path, read(path), 0);
    return expander.expanded + '\n';
}

}  // namespace cleave
