#pragma once

#include "chain/chain.hpp"

namespace cleave {

/// Changes to a chain. Each names the step that it is about.
namespace edit {
struct Set {
    std::string stage_name, parameter;
    Value value;
};
/// At the end, reading the result so far.
struct Add {
    std::string reference;
};
/// Its readers get its first input instead.
struct Remove {
    std::string stage_name;
};
/// Swaps it with the step before. If it read that one, the two change places in the flow too.
struct MoveUp {
    std::string stage_name;
};
struct Bypass {
    std::string stage_name;
    bool bypassed;
};
struct Rewire {
    std::string stage_name;
    std::size_t slot;
    std::string source;
};
struct UsePreset {
    std::string name;
};
/// Adds the variant, or replaces the one of its name.
struct Recut {
    Variant variant;
};
}  // namespace edit

using Edit = std::variant<edit::Set, edit::Add, edit::Remove, edit::MoveUp, edit::Bypass, edit::Rewire,
                          edit::UsePreset, edit::Recut>;

/// Throws, saying why, if the edit cannot be made. Variants keep what they can of their fused runs.
Chain edited(Chain chain, const Edit& edit, const FindStage& find_stage);

/// Whether MoveUp can be made for the step at `index`.
bool can_move_up(const Chain& chain, std::size_t index);

/// What names the step, other than as an input, and so keeps it from being removed; empty for nothing.
std::string holder_of(const Chain& chain, const std::string& name);

/// After the chain's stages have moved or gone.
void mend_variant(Variant& variant, const Chain& chain);

}  // namespace cleave
