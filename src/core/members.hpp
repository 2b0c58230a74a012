#pragma once

#include <tuple>
#include <type_traits>

namespace cleave {

/// A struct that says how many members it has, so that generic code can hash it or send it to another
/// process. If a member is added and `member_count` is not raised, the build fails, so no member can be left
/// out.
template <typename Struct>
concept HasMemberCount = requires {
    std::remove_cv_t<Struct>::member_count;
};

/// Returns a tuple of references to all the members of `value`.
template <HasMemberCount Struct>
auto members_of(Struct& value) {
#define CLEAVE_TIE(count, ...)                                         \
    if constexpr (std::remove_cv_t<Struct>::member_count == (count)) { \
        auto& [__VA_ARGS__] = value;                                   \
        return std::tie(__VA_ARGS__);                                  \
    }
    CLEAVE_TIE(1, a)
    CLEAVE_TIE(2, a, b)
    CLEAVE_TIE(3, a, b, c)
    CLEAVE_TIE(4, a, b, c, d)
    CLEAVE_TIE(5, a, b, c, d, e)
    CLEAVE_TIE(6, a, b, c, d, e, f)
    CLEAVE_TIE(7, a, b, c, d, e, f, g)
    CLEAVE_TIE(8, a, b, c, d, e, f, g, h)
    CLEAVE_TIE(9, a, b, c, d, e, f, g, h, i)
    CLEAVE_TIE(10, a, b, c, d, e, f, g, h, i, j)
    CLEAVE_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
    CLEAVE_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
    CLEAVE_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    CLEAVE_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    CLEAVE_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    CLEAVE_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#undef CLEAVE_TIE
}

}  // namespace cleave
