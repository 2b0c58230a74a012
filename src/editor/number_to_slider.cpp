#include "editor/number_to_slider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "core/error.hpp"
#include "editor/syntax.hpp"
#include "language/clang/tokens.hpp"

namespace cleave {
namespace {

/// A number as the code spells it, with the type and the range that suit it as a parameter.
struct Literal {
    std::string type;
    double value = 0, low = 0, high = 0;

    Literal(std::string_view spelling, bool is_negative) {
        const std::string text = lower_case(spelling);
        const bool is_real = text.find_first_of(text.starts_with("0x") ? ".p" : ".e") != std::string::npos;
        value = is_real ? std::strtod(text.c_str(), nullptr)
                        : static_cast<double>(std::strtoull(text.c_str(), nullptr, 0));
        if (!std::isfinite(static_cast<float>(value)) || (!is_real && value >= 0x1p30))
            throw Error("{} is too large for a slider", spelling);
        type = is_real ? "float" : text.ends_with('u') ? "uint" : "int";
        high = is_real ? (value == 0 || value >= 0.1 ? std::max(1.0, 2 * value) : 4 * value)
                       : std::max(8.0, 2 * value);
        // A whole number is often a divisor or a count, which 0 would break.
        low = value == 0 && type != "uint" ? -high : is_real ? 0 : std::min(1.0, value);
        if (is_negative) std::tie(value, low) = std::pair(-value, -high);
    }
};

/// A function's definition or prototype. The members are indices of tokens.
struct FunctionTokens {
    std::size_t name = 0, close = 0, end = 0;
    bool is_entry = false;  ///< It is a stage or a kernel.
};

/// Collects the changes to one source that a new parameter needs.
class SliderMaker {
public:
    explicit SliderMaker(const TextBuffer& buffer) : buffer_(buffer), tokens_(tokenize(buffer.text())) {
        std::ranges::copy_if(tokens_, std::back_inserter(comments_),
                             [](const Token& token) { return token.kind == Token::Comment; });
        std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Comment; });
        find_functions();
    }

    /// Returns the parameter's name.
    std::string replace_number(std::size_t caret) {
        const std::size_t number = number_at(caret);
        const FunctionTokens* owner = function_around(number);
        if (owner == nullptr || !tokens_[number].directive.empty())
            throw Error(
                "Only a number inside a function can become a slider. Move this one to where it is used.");
        if (must_be_constant(number, *owner))
            throw Error("This number must be known when the code is compiled, so it cannot be a slider.");
        const bool is_negative =
            text(number - 1) == "-" && text(number - 2) == "=" && text(number + 1) == ";";
        literal_.emplace(text(number), is_negative);
        if (!take_over_variable(is_negative ? number - 1 : number, number, *owner)) {
            name_ = unused_name(literal_->type == "float" ? "amount" : "count");
            changes_.push_back({{tokens_[is_negative ? number - 1 : number].offset, end_of(number)}, name_});
        }
        pass_to(text(owner->name));
        return name_;
    }

    std::string changed_text() {
        std::ranges::stable_sort(changes_, {}, [](const Change& change) { return change.range.begin; });
        std::string changed;
        std::size_t copied = 0;
        for (const Change& change : changes_) {
            changed.append(buffer_.view({copied, change.range.begin}))
                .append(buffer_.with_own_endings(change.text));
            copied = change.range.end;
        }
        return changed.append(buffer_.text(), copied);
    }

private:
    struct Change {
        TextRange range;
        std::string text;
    };

    std::string_view text(std::size_t token) const {
        return token < tokens_.size() ? tokens_[token].text : "";
    }
    std::size_t end_of(std::size_t token) const { return tokens_[token].offset + text(token).size(); }

    /// Returns the token that closes a bracket, or the last token if none does.
    std::size_t closing(std::size_t open) const {
        const std::string_view close = text(open) == "(" ? ")" : "}";
        int depth = 0;
        for (std::size_t i = open; i < tokens_.size(); ++i) {
            depth += text(i) == text(open) ? 1 : text(i) == close ? -1 : 0;
            if (depth == 0) return i;
        }
        return tokens_.size() - 1;
    }

    void find_functions() {
        bool is_entry = false;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (!tokens_[i].directive.empty()) continue;
            is_entry = (is_entry && text(i) != ";") || is_in_word_list(text(i), "stage kernel __kernel");
            if (text(i) == "{") i = closing(i);
            if (text(i) != "(" || i == 0) continue;
            FunctionTokens function{i - 1, closing(i), closing(i), is_entry};
            if (text(function.close + 1) == "{") function.end = closing(function.close + 1);
            i = function.end;
            if (text(function.name) == "__attribute__") continue;
            functions_.push_back(function);
            is_entry = false;
        }
    }

    const FunctionTokens* function_around(std::size_t token) const {
        const auto found = std::ranges::find_if(
            functions_, [&](const FunctionTokens& each) { return each.close < token && token < each.end; });
        return found != functions_.end() ? &*found : nullptr;
    }

    /// Returns whether the token is part of an array's size or of a `case`, directly or through constants.
    bool must_be_constant(std::size_t token, const FunctionTokens& owner) const {
        std::size_t start = token;
        while (!is_in_word_list(text(start - 1), "; { } :") && start > owner.close) --start;
        const bool is_const = text(start) == "const";
        if (text(start) == "case") return true;
        while (is_in_word_list(text(start), "const local __local private __private volatile")) ++start;
        if (!is_type_name(text(start))) return false;
        // This finds the declarator that the token is in, and whether it is in that one's first value.
        std::size_t name = start + 1;
        bool is_in_value = false;
        for (std::size_t i = name, depth = 0; i < token; ++i) {
            depth += is_in_word_list(text(i), "( [") ? 1 : is_in_word_list(text(i), ") ]") ? -1 : 0;
            if (depth == 0 && text(i) == ",") name = i + 1;
            is_in_value = i >= name && (is_in_value || text(i) == "=");
        }
        if (!is_in_value) return token > name;
        for (std::size_t use = token + 1; is_const && use < owner.end; ++use)
            if (text(use) == text(name) && must_be_constant(use, owner)) return true;
        return false;
    }

    std::size_t number_at(std::size_t caret) const {
        for (const SyntaxSpan& span : opencl_syntax(buffer_.text()))
            if (span.kind == SyntaxSpan::Kind::Number && span.range.begin <= caret && caret <= span.range.end)
                return std::ranges::find(tokens_, span.range.begin, &Token::offset) - tokens_.begin();
        throw Error("Put the caret on a number first.");
    }

    std::string unused_name(const std::string& stem) const {
        std::string name = stem;
        for (int number = 2; std::ranges::count(tokens_, name, &Token::text) > 0; ++number)
            name = stem + std::to_string(number);
        return name;
    }

    /// If the number is all there is to a line such as `const float gain = 2.5f;`, the parameter takes that
    /// variable's place and its name. Returns whether it did.
    bool take_over_variable(std::size_t first, std::size_t number, const FunctionTokens& owner) {
        const std::size_t name = first - 2, start = name - 2;
        if (text(first - 1) != "=" || text(number + 1) != ";" || text(start) != "const" ||
            !tokens_[start].starts_line || !is_in_word_list(text(name - 1), "float int uint") ||
            (literal_->type == "float" && text(name - 1) != "float") ||
            is_in_word_list(text(name), "x y width height time frame"))
            return false;
        for (std::size_t i = 0; i < tokens_.size(); ++i)
            if (text(i) == text(name) && (i < name || i > owner.end)) return false;
        const int line = buffer_.line_of(tokens_[start].offset);
        const std::string_view rest =
            trimmed(buffer_.view({end_of(number + 1), std::max(end_of(number + 1), buffer_.line(line).end)}));
        if (tokens_[number + 1].line != tokens_[start].line || (!rest.empty() && !rest.starts_with("//")))
            return false;
        name_ = text(name);
        about_ = rest.empty() ? "" : ' ' + std::string(trimmed(rest.substr(2)));
        literal_->type = text(name - 1);
        changes_.push_back({{buffer_.line(line).begin, buffer_.line(line + 1).begin}, ""});
        return true;
    }

    /// Gives the function the parameter, and makes everything that calls it pass the parameter on.
    void pass_to(std::string_view name) {
        if (!reached_.insert(name).second) return;
        bool is_entry = false, is_called = false;
        for (const FunctionTokens& function : functions_) {
            if (text(function.name) != name) continue;
            is_entry = is_entry || function.is_entry;
            function.is_entry ? declare_slider(function)
                              : append_argument(function.close, literal_->type + ' ' + name_);
        }
        for (std::size_t i = 0; i < tokens_.size() && !is_entry; ++i) {
            if (text(i) != name || text(i + 1) != "(") continue;
            if (!tokens_[i].directive.empty())
                throw Error("A macro calls {}, so a slider cannot be passed to it.", name);
            const FunctionTokens* caller = function_around(i);
            if (caller == nullptr) continue;
            is_called = true;
            append_argument(closing(i + 1), name_);
            pass_to(text(caller->name));
        }
        if (!is_entry && !is_called)
            throw Error("No stage in this file calls {}, so there is nowhere to put the slider.", name);
    }

    void append_argument(std::size_t close, const std::string& argument) {
        const std::size_t last = close - 1;
        if (text(last) == "void") return changes_.push_back({{tokens_[last].offset, end_of(last)}, argument});
        changes_.push_back({{end_of(last), end_of(last)}, (text(last) == "(" ? "" : ", ") + argument});
    }

    /// Adds the parameter on a line of its own. The comment of the one before it stays beside that one.
    void declare_slider(const FunctionTokens& function) {
        const std::size_t last = function.close - (text(function.close - 1) == "void" ? 2 : 1),
                          close = tokens_[function.close].offset;
        std::string added = text(last) == "(" ? "" : ",";
        for (const Token& comment : comments_) {
            if (comment.offset < end_of(last) ||
                (comment.offset > close && comment.line != tokens_[last].line))
                continue;
            added.append(comment.line == tokens_[last].line ? "  " : "\n").append(comment.text);
            if (comment.offset > close)
                changes_.push_back({{comment.offset, comment.offset + comment.text.size()}, ""});
        }
        added += fmt::format("\n{}{} {}  // = {} [{:g}, {:g}]{}\n",
                             std::string(buffer_.column_of(end_of(function.name + 1)), ' '), literal_->type,
                             name_, literal_->value, literal_->low, literal_->high, about_);
        changes_.push_back({{end_of(last), close}, added});
    }

    const TextBuffer& buffer_;
    std::vector<Token> tokens_, comments_;
    std::vector<FunctionTokens> functions_;
    std::optional<Literal> literal_;
    std::string name_, about_;
    std::set<std::string_view> reached_;  // the functions that have the parameter already
    std::vector<Change> changes_;
};

}  // namespace

std::string turn_number_into_slider(TextEditor& editor) {
    SliderMaker maker(editor.buffer());
    std::string name = maker.replace_number(editor.caret());
    const std::string changed = maker.changed_text();
    const int lines_below = editor.buffer().line_count() - editor.buffer().line_of(editor.caret()),
              column = editor.buffer().column_of(editor.caret());
    editor.set_text(changed);
    editor.move_to(editor.buffer().offset_at(editor.buffer().line_count() - lines_below, column));
    return name;
}

}  // namespace cleave
