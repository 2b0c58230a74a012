#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "debugger/source/code_tokens.hpp"

// A site is a place in a function at which the debugger can add code without changing what it computes.
namespace cleave {

struct Cost {
    std::int64_t operations = 0, reads = 0;
};

/// Code whose runs can be counted.
struct CountSite {
    enum class Form {
        Expression,
        NoCondition,  ///< the empty condition of a `for`
        Statement,    ///< one that is directly in a block, so that another may be put before it
        Jump,         ///< a statement with no expression, such as `break;`
        Entry,        ///< the start of a function's body
    };

    Form form = Form::Expression;
    TokenRange tokens;
    int line = 0;
    std::map<int, Cost> costs;  ///< of one run, by line, without those of the sites within it
};

/// The type of a value that can be kept.
struct NumberType {
    typed::Scalar scalar = typed::Scalar::Float;
    std::size_t count = 1;
    bool is_rgba8 = false;

    std::string name() const { return is_rgba8 ? "Rgba8" : name_of(scalar, count); }
    std::size_t words() const { return (bytes_of(scalar) * (count == 3 ? 4 : count) + 3) / 4; }
    bool operator==(const NumberType&) const = default;
};

/// A number, a vector or an array, under the name that the user knows it by.
struct NamedValue {
    std::string name;
    NumberType type;
    Strings expressions;  ///< these read it: one for each kept element of an array, and otherwise just one
    std::size_t elements = 0;  ///< of the whole array, or 0 if it is none

    bool can_be_shown() const { return elements == 0 && type.count <= 4; }
};

/// Code that gives values to variables. A struct counts as one variable for each member.
struct ValueSite {
    enum class Form {
        Result,           ///< the value is that of the expression
        Increment,        ///< the value is one more than that of the expression, as in `i++`
        Decrement,        ///< the value is one less
        AfterExpression,  ///< the values can be read after an expression whose own value is dropped
        AfterStatement,
        Entry,   ///< they can be read at the start of the function's body
        Return,  ///< the statement returns a struct, which the values read as `returned_variable`
    };

    Form form = Form::Result;
    TokenRange tokens;
    int line = 0, column = 0;
    std::vector<NamedValue> values;
};

inline constexpr std::string_view returned_variable = "cleave_returned";

/// Code that may write a plain kernel's output.
struct WriteSite {
    TokenRange place;                ///< in global memory, or the coordinates in an image
    std::optional<TokenRange> call;  ///< set if it writes an image
    int line = 0;
};

/// All the sites of one function.
struct Sites {
    std::vector<CountSite> counts;
    std::vector<ValueSite> values;
    std::vector<WriteSite> writes;
};

}  // namespace cleave
