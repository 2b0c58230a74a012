#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chain/chain.hpp"

namespace cleave {

/// The user's unsaved values that the kernels cannot take at the moment. Code passes through many states
/// while it is typed, and one of them may lack a parameter or have a narrower range for it. The values come
/// back when the code allows them again.
class DisplacedValues {
public:
    /// Forgets the values that the user has replaced in `chain`, and notes those that `reloaded` cannot take.
    /// A value counts only if it differs from that in `saved`, because the file still has the others. If the
    /// file itself has values that either chain lacks, `takes_file` is false, and every value is noted.
    void note(const Chain& chain, const Chain& saved, const Chain& reloaded, bool takes_file);

    /// Gives a chain the values, as nearly as its kernels allow.
    void put_into(Chain& chain) const;

    /// Call this with the chain after a reload. It forgets the values that are back for good.
    void settle(const Chain& chain, bool takes_file);

    /// Forgets the values whose parameters still exist, so that a new text of the chain can set those.
    void keep_only_missing();

private:
    struct Entry {
        std::optional<std::string> preset;  ///< empty for the chain's current value
        ParameterAddress address;
        Value wanted;
        std::optional<Value> substitute;  ///< what the chain has instead, if it has the parameter

        std::optional<Value> value_in_chain(const Chain& chain) const;
    };

    std::vector<Entry> entries_;
};

}  // namespace cleave
