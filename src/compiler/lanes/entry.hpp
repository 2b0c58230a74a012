#pragma once

#include "compiler/lanes/program.hpp"
#include "language/pass.hpp"

namespace cleave::lanes {

/// Returns a stage's own function, specialised for one way of reading its result. If `is_aligned`, it may
/// only be called with an x that is a multiple of `first_lane_multiple`. Throws an Obstacle.
inline const Specialisation& entry_for(Program& program, const Pass& pass, Access access,
                                       bool is_aligned = false) {
    Variation x = Variation::Consecutive;
    if (is_aligned) x.phase = 0;
    const std::size_t function = program.module().find_entry(pass.function().name).value();
    Specialisation::Key key{.function = function, .must_vary = access != Access::Pixel};
    for (const Pass::Binding binding : pass.bindings) {
        const bool is_x = binding.role == Pass::Binding::X,
                   is_place = is_x || binding.role == Pass::Binding::Y;
        key.arguments.push_back({access == Access::Gather && is_place ? Variation::Varying
                                 : access == Access::Lanes && is_x    ? x
                                                                      : Variation::Uniform});
    }
    return program.specialise(key, program.module().functions[function].body.position);
}

}  // namespace cleave::lanes
