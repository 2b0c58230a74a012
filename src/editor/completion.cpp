#include "editor/completion.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/strings.hpp"

namespace cleave {
namespace {

/// Finds the declarations in one text.
class DeclarationFinder {
public:
    DeclarationFinder(const TextBuffer& buffer, const std::vector<SyntaxSpan>& spans)
        : buffer_(buffer), spans_(spans) {}

    std::vector<NameHelp> names(std::size_t caret) const {
        std::map<std::string_view, std::pair<std::size_t, std::size_t>>
            found;                  // the type's span, and the name's
        std::size_t list_type = 0;  // the type that a further name after a comma would have
        bool is_in_list = false;
        int depth = 0, list_depth = 0;
        for (std::size_t i = 1; i < spans_.size(); ++i) {
            const std::string_view word = text_of(i);
            depth += word == "(" || word == "[" ? 1 : word == ")" || word == "]" ? -1 : 0;
            if (word == ";" || word == "{" || depth < list_depth) is_in_list = false;
            if (spans_[i].kind != Kind::Name && spans_[i].kind != Kind::Function) continue;
            const auto own_type = type_before(i);
            if (own_type) std::tie(list_type, list_depth, is_in_list) = std::tuple(*own_type, depth, true);
            const bool is_declared = own_type || (is_in_list && depth == list_depth && text_of(i - 1) == ",");
            if (!is_declared || spans_[i].range.end == caret) continue;
            if (spans_[i].range.begin < caret || !found.contains(word)) found[word] = {list_type, i};
        }
        std::vector<NameHelp> names;
        names.reserve(found.size());
        for (const auto& [name, at] : found)
            names.push_back({std::string(name), declaration(at.first, at.second), comment_on(at.second)});
        return names;
    }

private:
    using Kind = SyntaxSpan::Kind;

    std::string_view text_of(std::size_t span) const { return buffer_.view(spans_[span].range); }
    int line_of(std::size_t span) const { return buffer_.line_of(spans_[span].range.begin); }

    /// Returns the span before a name that makes it a declaration, if there is one.
    std::optional<std::size_t> type_before(std::size_t name) const {
        if (name > 1 && text_of(name - 1) == "*" && spans_[name - 2].kind == Kind::Type) return name - 2;
        const Kind kind = spans_[name - 1].kind;
        const bool is_type = kind == Kind::Type || (kind == Kind::Name && line_of(name - 1) == line_of(name));
        const bool ends_typedef =
            text_of(name - 1) == "}" && name + 1 < spans_.size() && text_of(name + 1) == ";";
        return is_type || ends_typedef || text_of(name - 1) == "define" ? std::optional(name - 1)
                                                                        : std::nullopt;
    }

    std::string declaration(std::size_t type, std::size_t name) const {
        constexpr std::size_t most_spans = 60;
        if (text_of(type) == "define") return std::string(trimmed(buffer_.view(buffer_.line(line_of(name)))));
        std::string words = text_of(type) == "}" ? "struct" : std::string(text_of(type));
        words.append(text_of(name - 1) == "*" ? "* " : " ").append(text_of(name));
        const std::size_t end =
            spans_[name].kind == Kind::Function ? std::min(spans_.size(), name + most_spans) : 0;
        for (std::size_t i = name + 1; i < end && !words.ends_with(')'); ++i) {
            if (spans_[i].kind == Kind::Comment) continue;
            if (spans_[i].kind != Kind::Sign && !words.ends_with('(')) words += ' ';
            words += text_of(i);
        }
        return words;
    }

    /// Returns the comment that ends a variable's line, or else the one on the line above.
    std::string comment_on(std::size_t name) const {
        const auto comment_in = [&](std::string_view line) {
            const std::size_t mark = line.find("//");
            return std::string(mark == std::string_view::npos ? "" : trimmed(line.substr(mark + 2)));
        };
        const int line = line_of(name);
        std::string own =
            spans_[name].kind == Kind::Function ? "" : comment_in(buffer_.view(buffer_.line(line)));
        const std::string_view above = trimmed(buffer_.view(buffer_.line(line - 1)));
        return own.empty() && above.starts_with("// ") ? comment_in(above) : own;
    }

    const TextBuffer& buffer_;
    const std::vector<SyntaxSpan>& spans_;
};

}  // namespace

std::vector<NameHelp> parse_name_list(std::string_view list) {
    std::vector<NameHelp> names;
    for (const std::string_view line : split(list, "\r\n")) {
        if (line.starts_with('#')) continue;
        const std::size_t bar = line.find(" | ");
        const std::string_view declaration = trimmed(line.substr(0, bar));
        names.push_back({std::string(declaration.substr(0, declaration.find('('))), std::string(declaration),
                         std::string(line.substr(bar + 3))});
    }
    return names;
}

std::vector<NameHelp> declared_names(const TextBuffer& buffer, const std::vector<SyntaxSpan>& spans,
                                     std::size_t caret) {
    return DeclarationFinder(buffer, spans).names(caret);
}

std::vector<NameHelp> completions_of(std::string_view typed, const std::vector<NameHelp>& names) {
    constexpr std::size_t most = 50;
    const std::string lower = lower_case(typed);
    std::vector<NameHelp> offered;
    std::set<std::string_view> seen;
    const auto offer = [&](const auto& fits) {
        for (const NameHelp& each : names)
            if (offered.size() < most && fits(each.name) && seen.insert(each.name).second)
                offered.push_back(each);
    };
    offer([&](const std::string& name) { return name == typed; });
    offer([&](const std::string& name) { return name.starts_with(typed); });
    offer([&](const std::string& name) { return lower_case(name).starts_with(lower); });
    offer([&](const std::string& name) { return lower_case(name).find('_' + lower) != std::string::npos; });
    return offered;
}

}  // namespace cleave
