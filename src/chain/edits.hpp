#pragma once

#include <string>
#include <variant>

#include "chain/chain.hpp"

namespace cleave {

/// The changes that can be made to a chain. They refer to stages by name.
namespace edit {
/// Sets one parameter.
struct Set {
    std::string stage_name, parameter;
    Value value;
};
/// Appends a stage, which reads `source`. If that is empty, it reads the previous last stage.
struct Add {
    std::string reference;
    std::string source;
};
/// Puts a new stage between a stage, or one of the chain's inputs, and all that read it.
struct Insert {
    std::string reference, after;
};
/// Removes a stage, and its values from the presets. The stages that read it get its first input instead.
struct Remove {
    std::string stage_name;
};
/// Swaps a stage with the previous one. If it read that stage, their connections are swapped too.
struct MoveUp {
    std::string stage_name;
};
/// Turns a stage's bypass on or off.
struct Bypass {
    std::string stage_name;
    bool bypassed;
};
/// Connects one input of a stage to a picture, which is written as in a chain's file. If the picture comes
/// later in the chain, it moves in front of the stage, together with what it is computed from.
struct Rewire {
    std::string stage_name;
    std::size_t slot;
    std::string source;
};
/// Disconnects the last connected input of a stage, which must be an optional one.
struct Disconnect {
    std::string stage_name;
};
/// Makes every stage that comes from the file `from` come from the file `to`, and changes nothing else.
struct UseFile {
    std::string from, to;
};
/// Applies a preset.
struct UsePreset {
    std::string name;
};
/// Adds a preset that holds the current values. The other presets go on setting only what they set before.
struct AddPreset {
    std::string name;
};
/// Removes a preset.
struct RemovePreset {
    std::string name;
};
/// Adds the variant, or replaces the variant that has the same name.
struct SetVariant {
    Variant variant;
};
}  // namespace edit

using Edit = std::variant<edit::Set, edit::Add, edit::Insert, edit::Remove, edit::MoveUp, edit::Bypass,
                          edit::Rewire, edit::Disconnect, edit::UseFile, edit::UsePreset, edit::AddPreset,
                          edit::RemovePreset, edit::SetVariant>;

/// Returns the edited chain, or throws an Error that says why the edit is impossible. Variants keep as much
/// of their fused runs as they can.
Chain edited(Chain chain, const Edit& edit, const FindStage& find_stage);

/// Returns whether MoveUp is possible for the stage at `index`.
bool can_move_up(const Chain& chain, std::size_t index);

/// Describes what prevents the stage from being removed, such as "the governor". That is anything that refers
/// to the stage other than as an input or in a preset. Returns an empty string if there is nothing.
std::string removal_blocker(const Chain& chain, const std::string& name);

/// Updates a variant's fused runs and group sizes after the chain's stages have been moved or removed.
void fit_variant_to_chain(Variant& variant, const Chain& chain);

}  // namespace cleave
