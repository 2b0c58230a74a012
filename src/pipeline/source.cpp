#include "pipeline/source.hpp"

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

class Expander {
public:
    explicit Expander(const ReadText& read) : read_(read) {}

    void append(const std::string& path, std::string_view text, int depth) {
        if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        const std::vector<Token> tokens = tokenize(text);
        const char* copied = text.data();
        expanded += line_directive(1, path);
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            const bool once = tokens[i + 1].text == "pragma" && tokens[i + 2].text == "once";
            if (tokens[i].text != "#" || !(once || tokens[i + 1].text == "include")) continue;
            expanded.append(copied, tokens[i].text.data());
            std::string_view operand = text.substr(tokens[i + 2].text.data() - text.data());
            operand = operand.substr(0, operand.find('\n'));
            copied = operand.data() + operand.size();
            if (once) {
                included_once_.insert(path);
                continue;
            }
            include(path, tokens[i].line, operand, depth);
            expanded += '\n' + line_directive(tokens[i].line, path);
        }
        expanded.append(copied, text.data() + text.size());
    }

    std::string expanded;

private:
    void include(const std::string& from, int line, std::string_view operand, int depth) {
        const bool built_in = operand[0] == '<';
        const auto end = operand.find(built_in ? '>' : '"', 1);
        if ((!built_in && operand[0] != '"') || end == std::string_view::npos)
            throw Error("{}:{}: #include needs \"a file\" or <a built-in header>", from, line);
        const std::string_view name = operand.substr(1, end - 1);
        const std::string path =
            built_in ? fmt::format("{}kernels/stages/{}", built_in_prefix, name) : path_beside(from, name);
        if (included_once_.contains(path)) return;
        if (depth == max_depth || expanded.size() > max_expanded_bytes)
            throw Error("{}:{}: includes go too deep; if '{}' includes itself, give it #pragma once", from,
                        line, name);
        std::string text;
        try {
            text = read_(path);
        } catch (const Error& error) {
            throw Error("{}:{}: {}", from, line, error.what());
        }
        append(path, text, depth + 1);
    }

    const ReadText& read_;
    std::set<std::string> included_once_;
};

}  // namespace

std::string path_beside(const std::string& file, std::string_view name) {
    return (std::filesystem::path(file).parent_path() / name).lexically_normal().string();
}

std::string expand_includes(const std::string& path, const ReadText& read) {
    Expander expander(read);
    expander.append(path, read(path), 0);
    return expander.expanded + '\n';
}

}  // namespace cleave
