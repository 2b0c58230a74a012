#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <ranges>
#include <string_view>
#include <tuple>
#include <variant>

#include "core/members.hpp"

namespace cleave {

/// A hash that says whether two things of one kind are the same. Keys with different tags cannot be mixed up.
/// A key is valid only within one release, so never store one.
template <typename Tag>
struct HashKey {
    static constexpr int member_count = 1;
    std::uint64_t value = 0;

    auto operator<=>(const HashKey&) const = default;
};

/// Hashes numbers, text, containers, and structs that have a `member_count`. An object that has a `key()` is
/// hashed by that key.
class Hasher {
public:
    template <typename... Values>
    Hasher& add(const Values&... values) {
        (add_one(values), ...);
        return *this;
    }

    template <typename Key>
    Key finish() const {
        return Key{state_};
    }

private:
    template <typename Value>
    void add_one(const Value& value) {
        if constexpr (requires { value.key(); }) {
            add(value.key());
        } else if constexpr (std::is_pointer_v<Value> && requires { value->key(); }) {
            add(value->key());
        } else if constexpr (HasMemberCount<Value>) {
            add(members_of(value));
        } else if constexpr (std::is_scalar_v<Value>) {
            add_bytes(static_cast<const void*>(&value), sizeof(Value));
        } else if constexpr (std::ranges::range<Value>) {
            add_range(value);
        } else if constexpr (requires { value.has_value(); }) {
            add(value.has_value());
            if (value) add(*value);
        } else if constexpr (requires { value.index(); }) {
            add(value.index());
            std::visit([this](const auto& held) { this->add(held); }, value);
        } else if constexpr (!std::is_empty_v<Value>) {
            std::apply([this](const auto&... members) { this->add(members...); }, value);
        }
    }

    template <typename Items>
    void add_range(const Items& items) {
        using Item = std::ranges::range_value_t<Items>;
        add(std::ranges::size(items));
        if constexpr (std::ranges::contiguous_range<Items> && std::is_arithmetic_v<Item>)
            add_bytes(std::ranges::data(items), std::ranges::size(items) * sizeof(Item));
        else
            for (const auto& item : items) add(item);
    }

    void add_bytes(const void* bytes, std::size_t count) {
        // The multiplication and the shift make the result depend on the order of the values.
        state_ = (state_ ^ std::hash<std::string_view>{}({static_cast<const char*>(bytes), count})) *
                 0x9e3779b97f4a7c15;
        state_ ^= state_ >> 32;
    }

    std::uint64_t state_ = 0;
};

/// Returns the hash of all the values, as a key of the given type.
template <typename Key, typename... Values>
Key key_of(const Values&... values) {
    return Hasher().add(values...).template finish<Key>();
}

}  // namespace cleave
