// These tests cover the keys that caches use.

#include <map>

#include "core/hash.hpp"
#include "core/image/image.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

using TestKey = HashKey<struct TestTag>;

template <typename... Values>
std::uint64_t hash_of(const Values&... values) {
    return key_of<TestKey>(values...).value;
}

TEST_CASE("a key tells apart the order of values, and where one ends and the next begins") {
    using Words = std::vector<std::string>;
    CHECK(hash_of(Words{"ab", "c"}) == hash_of(Words{"ab", "c"}));
    CHECK(hash_of(Words{"ab", "c"}) != hash_of(Words{"a", "bc"}));
    CHECK(hash_of(Words{"a"}, Words{}) != hash_of(Words{}, Words{"a"}));
    CHECK(hash_of(Size{3, 4}) != hash_of(Size{4, 3}));
    CHECK(hash_of(std::optional<int>()) != hash_of(std::optional(0)));
    CHECK(hash_of(std::variant<int, unsigned>(1)) != hash_of(std::variant<int, unsigned>(1U)));
    CHECK(hash_of(std::map<int, int>{{1, 2}}) != hash_of(std::map<int, int>{{1, 3}}));
}

}  // namespace
}  // namespace cleave
