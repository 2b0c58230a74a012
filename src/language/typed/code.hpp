#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/typed/types.hpp"

// These are the expressions and statements of the typed form. Macros are expanded, overloads are resolved,
// every conversion is explicit, and all control flow is structured.
namespace cleave::typed {

/// A place in the source. `file` is an index into a module's files.
struct Position {
    static constexpr int member_count = 3;
    std::size_t file = 0;
    int line = 0, column = 0;
};

/// The helpers with which a pixel stage reads an Image.
inline constexpr std::string_view read_helpers =
    "at value_at colour_at rgba8_at alpha_at float2_at float3_at data4_at numbers_at int_at uint_at";

struct Expression {
    enum class Kind {
        Literal,      ///< a scalar, whose value is in `integer` or `real`
        Variable,     ///< the function's variable `index`
        Constant,     ///< the module's constant `index`
        Member,       ///< field `index` of the operand
        Swizzle,      ///< the `components` of the operand
        Element,      ///< an element of an array, a vector or a pointer, and its index; `*p` is `p[0]`
        Address,      ///< the address of the operand
        Unary,        ///< the operator `name`
        Binary,       ///< the operator `name`; comparing scalars gives a bool
        Logical,      ///< && or || on bools, which may skip its second operand
        Conditional,  ///< a bool and two values, of which only one is evaluated
        Comma,
        Assign,       ///< a place and its new value; if `index` is 1, the result is the old value
        OldValue,     ///< within an Assign's value, what its place held; `a += b` is `a = OldValue + b`
        Convert,      ///< the operand's value in another type; a scalar fills a vector
        Reinterpret,  ///< the operand's bits in another type
        Construct,    ///< a vector, array or struct from parts, then zeros; or a union's field `index`
        Call,         ///< a call of the module's function `index`
        BuiltIn,      ///< a call of OpenCL's function `name`, such as `pow`, `barrier` or `atomic_add`
        Read,         ///< a read of an Image at x and y, by the helper `name`
        Unsupported,  ///< what the typed form cannot express, described in `name`
    };

    /// The `index` of an Unsupported is one of these, or 0 if an analysis may ignore it.
    static constexpr std::size_t hides_code = 1, jumps = 2;

    static constexpr int member_count = 9;
    Kind kind = Kind::Literal;
    TypeId type = 0;
    Position position;
    std::vector<Expression> operands;
    std::string name;
    std::size_t index = 0;
    std::vector<std::size_t> components;
    std::optional<std::int64_t> integer;  ///< the value of any integer or bool that is a constant
    double real = 0;
};

struct Statement {
    enum class Kind {
        Block,
        Declare,   ///< the function's variable `variable`, with its first value if it has one
        Evaluate,  ///< an expression whose value is dropped
        If,        ///< a condition; the statements are the two branches
        Loop,      ///< a condition and perhaps a step; the statements are the start and the body
        Switch,    ///< a block that `break` leaves; the cases have become `if` statements
        Break,
        Continue,
        Return,
    };
    enum class Unrolling { Unstated, Asked, Refused };

    static constexpr int member_count = 7;
    Kind kind = Kind::Block;
    Position position;
    std::vector<Expression> expressions;
    std::vector<Statement> statements;
    std::size_t variable = 0;
    bool tests_last = false;  ///< the loop is `do … while`
    Unrolling unrolling = Unrolling::Unstated;
};

using ExpressionVisitor = std::function<void(const Expression&)>;

/// These visit everything within their first argument, outermost first.
void for_each_expression(const Expression& expression, const ExpressionVisitor& visit);
void for_each_expression(const Statement& statement, const ExpressionVisitor& visit);
void for_each_statement(const Statement& statement, const std::function<void(const Statement&)>& visit);

/// Returns the expression inside any conversions.
const Expression& without_conversions(const Expression& expression);

/// Returns the variable or the element that a place is a member or a component of.
const Expression& whole_of(const Expression& place);

bool is_comparison(const Expression& expression);

}  // namespace cleave::typed
