#pragma once

#include <iterator>
#include <type_traits>
#include <vector>

namespace cleave {

/// Returns what `function` gives for each item. It is called in the items' order.
template <typename Items, typename Function>
auto mapped(const Items& items, Function function) {
    std::vector<std::decay_t<decltype(function(*std::begin(items)))>> results;
    results.reserve(std::size(items));
    for (const auto& item : items) results.push_back(function(item));
    return results;
}

}  // namespace cleave
