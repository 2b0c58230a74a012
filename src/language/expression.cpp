#include "language/expression.hpp"

#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <regex>
#include <vector>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "language/parameter.hpp"

namespace cleave {
namespace {

/// Limiting the length also limits the parser's recursion depth.
constexpr std::size_t max_length = 200;

/// Splits an expression into numbers, names and single signs.
std::vector<std::string_view> words_of(std::string_view text) {
    static const std::regex word(R"([0-9.]+[eE][-+]\w+|[\w.]+|\S)");
    std::vector<std::string_view> words;
    for (std::cregex_iterator match(text.data(), text.data() + text.size(), word), end; match != end; ++match)
        words.push_back(text.substr(match->position(), match->length()));
    return words;
}

/// A recursive-descent parser that evaluates an expression as it reads it.
class ExpressionEvaluator {
public:
    ExpressionEvaluator(std::string_view text, const Variables& variables)
        : tokens_(words_of(text)), variables_(variables) {}

    double evaluate() {
        const double value = sum();
        if (next_ < tokens_.size()) throw Error("unexpected '{}'", tokens_[next_]);
        return value;
    }

private:
    bool accept(std::string_view text) {
        if (next_ == tokens_.size() || tokens_[next_] != text) return false;
        ++next_;
        return true;
    }

    double sum_until(std::string_view end) {
        const double value = sum();
        if (!accept(end)) throw Error("expected '{}'", end);
        return value;
    }

    double sum() {
        for (double value = product();;) {
            if (accept("+"))
                value += product();
            else if (accept("-"))
                value -= product();
            else
                return value;
        }
    }

    double product() {
        for (double value = factor();;) {
            if (accept("*"))
                value *= factor();
            else if (accept("/"))
                value /= factor();
            else
                return value;
        }
    }

    double factor() {
        if (accept("-")) return -factor();
        if (accept("(")) return sum_until(")");
        if (next_ == tokens_.size()) throw Error("it ends too soon");
        const std::string_view token = tokens_[next_++];
        if (std::isalpha(static_cast<unsigned char>(token[0])) == 0 && token[0] != '_') {
            if (const auto number = parse_number(token)) return *number;
            throw Error("unexpected '{}'", token);
        }
        if (accept("(")) return call(token);
        if (const auto found = variables_.find(token); found != variables_.end()) return found->second;
        throw Error("{}", unknown_name("name", token, strings_of(variables_, &Variables::value_type::first)));
    }

    double call(std::string_view name) {
        if (name == "ceil") return std::ceil(sum_until(")"));
        if (name == "floor") return std::floor(sum_until(")"));
        if (name != "min" && name != "max")
            throw Error("{}", unknown_name("function", name, {"ceil", "floor", "min", "max"}));
        const double first = sum_until(","), second = sum_until(")");
        return name == "min" ? std::min(first, second) : std::max(first, second);
    }

    std::vector<std::string_view> tokens_;
    const Variables& variables_;
    std::size_t next_ = 0;
};

}  // namespace

double Expression::unrounded_value(const Variables& variables) const {
    if (text.size() > max_length)
        throw Error(origin, "an expression may have at most {} characters", max_length);
    try {
        return ExpressionEvaluator(text, variables).evaluate();
    } catch (const Error& error) {
        throw Error(origin, "in \"{}\": {}", text, error.what());
    }
}

int Expression::evaluate(const Variables& variables) const {
    // The small offset keeps a result such as 0.1 * 30 from rounding up to 4.
    const double value = std::ceil(unrounded_value(variables) - 1e-9);
    if (!(std::abs(value) <= INT_MAX)) throw Error(origin, "in \"{}\": it comes to {}", text, value);
    return static_cast<int>(value);
}

bool Expression::mentions(std::string_view name) const {
    return text.size() <= max_length && std::ranges::count(words_of(text), name) > 0;
}

}  // namespace cleave
