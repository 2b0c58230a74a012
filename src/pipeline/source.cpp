#include "pipeline/source.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "pipeline/tokens.hpp"

namespace cleave {
namespace {

constexpr int max_depth = 16;
constexpr std::size_t max_expanded_bytes = std::size_t{4} << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string identity_of(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
}

class Expander {
public:
    explicit Expander(const ReadText& read) : read_(read) {}

    void append(const std::string& path, std::string_view text, int depth) {
        if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        const std::vector<Token> tokens = tokenize(text);
        const char* copied = text.data();
        int conditions = 0;  // that the line in hand is under
        open_.push_back(identity_of(path));
        expanded += line_directive(1, path);
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            const bool once = tokens[i + 1].text == "pragma" && tokens[i + 2].text == "once";
            if (tokens[i].text == "#")
                conditions += tokens[i + 1].text.starts_with("if") ? 1
                              : tokens[i + 1].text == "endif"      ? -1
                                                                   : 0;
            if (tokens[i].text != "#" || !(once || tokens[i + 1].text == "include")) continue;
            expanded.append(copied, tokens[i].text.data());
            std::string_view operand = text.substr(tokens[i + 2].text.data() - text.data());
            operand = operand.substr(0, operand.find('\n'));
            copied = operand.data() + operand.size();
            if (once) {
                included_once_.insert(identity_of(path));
                continue;
            }
            include(path, tokens[i].line, operand, depth, conditions > 0);
            expanded += '\n' + line_directive(tokens[i].line, path);
        }
        expanded.append(copied, text.data() + text.size());
        open_.pop_back();
    }

    std::string expanded;

private:
    /// Only the compiler can tell whether a condition holds, so it is left to refuse what is under one.
    void include(const std::string& from, int line, std::string_view operand, int depth,
                 bool is_conditional) {
        const bool built_in = operand[0] == '<';
        const auto end = operand.find(built_in ? '>' : '"', 1);
        if ((!built_in && operand[0] != '"') || end == std::string_view::npos)
            throw Error("{}:{}: #include needs \"a file\" or <a built-in header>", from, line);
        const std::string_view name = operand.substr(1, end - 1);
        const std::string path =
            built_in ? fmt::format("{}kernels/stages/{}", built_in_prefix, name) : path_beside(from, name);
        if (included_once_.contains(identity_of(path)) ||
            (is_conditional && std::ranges::count(open_, identity_of(path)) > 0))
            return;
        if (depth == max_depth || expanded.size() > max_expanded_bytes)
            throw Error("{}:{}: includes go too deep; if '{}' includes itself, give it #pragma once", from,
                        line, name);
        std::string text;
        try {
            text = read_(path);
        } catch (const Error& error) {
            if (!is_conditional) throw Error("{}:{}: {}", from, line, error.what());
            expanded += fmt::format("#error cannot read \"{}\"", name);
            return;
        }
        append(path, text, depth + 1);
    }

    const ReadText& read_;
    std::set<std::string> included_once_;
    Names open_;
};

}  // namespace

std::string path_beside(const std::string& file, std::string_view name) {
    if (name.starts_with(built_in_prefix)) return std::string(name);
    const std::filesystem::path joined = std::filesystem::path(file).parent_path() / name;
    // On disk, ".." after a link to a folder does not lead back to where the link is.
    const bool may_simplify = file.starts_with(built_in_prefix) || std::ranges::count(joined, "..") == 0;
    return (may_simplify ? joined.lexically_normal() : joined).generic_string();
}

std::string expand_includes(const std::string& path, const ReadText& read) {
    Expander expander(read);
    expander.append(path, read(path), 0);
    return expander.expanded + '\n';
}

}  // namespace cleave
