#pragma once

#include "pipeline/catalogue.hpp"

namespace cleave {

/// Changes to a chain. Each names the step that it is about.
namespace edit {
struct Set {
    std::string step, parameter;
    Value value;
};
/// At the end, reading the result so far.
struct Add {
    std::string use;
};
/// Its readers get its first input instead.
struct Remove {
    std::string step;
};
/// Swaps it with the step before. If it read that one, the two change places in the flow too.
struct MoveUp {
    std::string step;
};
struct Bypass {
    std::string step;
    bool bypassed;
};
struct Rewire {
    std::string step;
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
Chain edited(Chain chain, const Edit& edit, const Catalogue& catalogue);

/// Whether MoveUp can be made for the step at `index`.
bool can_move_up(const Chain& chain, std::size_t index);

/// Whether two chains have the same steps, wired alike, whatever their values; and the same variants too.
bool same_steps(const Chain& a, const Chain& b);
bool same_arrangement(const Chain& a, const Chain& b);
bool same_chain(const Chain& a, const Chain& b);

/// `arranged`, with the stages that `reload` gives for its own, and their defaults.
Chain with_stages(Chain arranged, const std::function<std::shared_ptr<const Stage>(const Stage&)>& reload);

/// A three-way merge of values. `was` became `mine` by the user's hand, and `now` by a change of its files.
/// The result is `arranged`, with the values of `now`, and those of `mine` wherever only they changed.
Chain with_merged_values(Chain arranged, const Chain& was, const Chain& mine, const Chain& now);

}  // namespace cleave
