#include "compiler/analysis/cost_growth.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

namespace cleave {
namespace {

/// Returns the larger magnitude over the smaller. Either direction can add work: a radius may grow, or an
/// increment may shrink.
double ratio_between(double before, double after) {
    const auto [smaller, larger] = std::minmax({std::abs(before), std::abs(after)});
    return smaller == 0 ? 1 + larger : larger / smaller;
}

double ratio_between(const Value& before, const Value& after) {
    if (before == after) return 1;
    const double *old_number = std::get_if<double>(&before), *number = std::get_if<double>(&after);
    if (old_number != nullptr && number != nullptr) return ratio_between(*old_number, *number);
    const NumberList *old_list = std::get_if<NumberList>(&before), *list = std::get_if<NumberList>(&after);
    if (old_list == nullptr || list == nullptr || old_list->values.size() != list->values.size())
        return HUGE_VAL;
    double ratio = 1;
    for (std::size_t i = 0; i < list->values.size(); ++i)
        ratio = std::max(ratio, ratio_between(old_list->values[i], list->values[i]));
    return ratio;
}

}  // namespace

// At worst, the work is assumed to grow as the cube of a parameter and as the square of a picture's area.
double cost_growth(const Graph& before, const Graph& after) {
    const auto pass_of = [](const Node& node) { return node.is_computed() ? node.call().pass : nullptr; };
    if (!std::ranges::equal(before, after, {}, pass_of, pass_of)) return HUGE_VAL;
    double by_size = 1, by_value = 1;
    for (std::size_t i = 0; i < after.size(); ++i) {
        by_size = std::max(by_size, ratio_between(static_cast<double>(before[i].size.area()),
                                                  static_cast<double>(after[i].size.area())));
        for (std::size_t v = 0; v < after[i].values().size(); ++v)
            by_value = std::max(by_value, ratio_between(before[i].values()[v], after[i].values()[v]));
    }
    return std::pow(by_size, 2) * std::pow(by_value, 3);
}

}  // namespace cleave
