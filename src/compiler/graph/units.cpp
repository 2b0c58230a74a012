#include "compiler/graph/units.hpp"

#include <variant>

namespace cleave {

bool accepts_units(const StageUse& use, const Units& first) {
    const Value* needs_true_values = use.value_of(use.stage->needs_true_values);
    return !first.is_shifted() ||
           (use.stage->result_units != Stage::ResultUnits::Unknown && use.role.next.empty() &&
            (needs_true_values == nullptr || *needs_true_values == Value(0.0)));
}

Units units_after(const Stage& stage, const Units& first) {
    switch (stage.result_units) {
        case Stage::ResultUnits::Input: return first;
        case Stage::ResultUnits::Difference:
            return {.scale = first.scale, .fits_float = first.scale == 1 || first.fits_float};
        default: return {};
    }
}

Value stored_level(Value value, const Units& units) {
    if (double* number = std::get_if<double>(&value)) *number = units.stored_value(*number);
    if (Swing* swing = std::get_if<Swing>(&value))
        for (double* end : {swing->from.data(), swing->to.data()}) *end = units.stored_value(*end);
    return value;
}

}  // namespace cleave
