#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/typed/types.hpp"

// Code that runs in lanes computes sixteen neighbouring pixels at once, one in each lane of a vector. While
// the compiler writes that code, it represents each value by the OpenCL C that computes it.
namespace cleave::lanes {

using typed::name_of;

inline constexpr std::size_t lane_count = 16;

/// A loop with more iterations is not unrolled unless it asks to be.
inline constexpr std::size_t max_unrolled_iterations = 9;

/// A stage can be written for vectors whose first x is a multiple of this. Dividing x is then cheap.
inline constexpr int first_lane_multiple = 4;

/// Says how a value differs between the lanes.
struct Variation {
    enum class Kind {
        Uniform,    ///< it is the same in every lane, so it is computed once, as a scalar
        Patterned,  ///< it is an integer that differs by known steps, so only the first lane's is computed
        Varying,
    };
    using Steps = std::array<int, lane_count>;

    Kind kind = Kind::Uniform;
    Steps steps{};  ///< of each lane from the first
    /// The first lane's value modulo `first_lane_multiple`. It is known only if no lane is negative.
    std::optional<int> phase;

    static const Variation Uniform, Consecutive, Varying;  // NOLINT(readability-identifier-naming)

    bool is_patterned() const { return kind == Kind::Patterned; }
    bool has_pattern_of(const Variation& other) const {
        return is_patterned() && other.is_patterned() && steps == other.steps;
    }
    auto operator<=>(const Variation&) const = default;
};

inline constexpr Variation Variation::Uniform{}, Variation::Varying{Kind::Varying},
    Variation::Consecutive{Kind::Patterned, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};

inline Variation join(const Variation& a, const Variation& b) {
    return a == b ? a : a.has_pattern_of(b) ? Variation{a.kind, a.steps} : Variation::Varying;
}

/// How tightly an expression binds, so that it gets brackets only where it needs them.
enum Precedence {
    Choice = 3,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix
};

/// An expression that has no side effects. A varying bool is a mask, whose lanes are 0 or -1.
struct Code {
    std::string text;
    typed::Scalar scalar = typed::Scalar::Int;  ///< meaningful only for a number
    Variation variation = Variation::Uniform;
    int precedence = Postfix;

    bool is_uniform() const { return variation == Variation::Uniform; }
    bool is_varying() const { return variation == Variation::Varying; }
    /// Returns the text, in brackets if it binds less tightly than `needed`.
    std::string at(int needed) const { return precedence >= needed ? text : '(' + text + ')'; }
};

/// Says what a pointer or a place refers to.
struct Target {
    Variation variation = Variation::Uniform;  ///< how the object is stored
    std::optional<Code> offsets;               ///< bytes to add to the address, if that differs between lanes
    std::optional<std::size_t> variable;       ///< the variable that holds the object or points to it
};

/// The value of an expression.
struct Value {
    typed::TypeId type = 0;
    /// A vector that varies has a part for each component. A list in braces has none. Anything else has one.
    std::vector<Code> parts;
    std::string whole;  ///< such a vector as one object, if it is one, which reads better than its parts
    std::optional<Code> filling;  ///< the scalar in every component of a uniform vector, if that is known
    std::vector<Value> members;   ///< the items of a list in braces
    std::size_t union_field = 0;  ///< the field that such a list sets
    Target target;                ///< of a pointer

    bool is_list() const { return parts.empty(); }
    const Code& code() const { return parts.at(0); }
    Variation variation() const;
};

/// An object that can be read or assigned.
struct Place {
    typed::TypeId type = 0;  ///< of the whole object, before any swizzle
    Code object;
    Target target;
    typed::AddressSpace space = typed::AddressSpace::Private;
    bool is_behind_pointer = false;
    std::vector<std::size_t> swizzle;
};

/// Returns the name of a vector's component, such as "z" or "s7".
std::string component_name(std::size_t index, std::size_t count);

/// Returns the name of the type that holds sixteen scalars.
std::string lanes_type(typed::Scalar scalar);

}  // namespace cleave::lanes
