#pragma once

#include <string>

#include "chain/edits.hpp"
#include "engine/request.hpp"

namespace cleave {

/// An EditCheck tries edits on a copy of a chain, to find what can be known without a device.
struct EditCheck {
    Chain chain;      ///< as the document has it
    Request request;  ///< has every input that the chain could read

    /// Says why the edit is impossible, or why the edited chain would not run. Returns an empty string if
    /// neither is so. A chain that does not run now may take any edit, since mending it may need several.
    std::string why_not(const Edit& edit, const Catalogue& catalogue) const;
};

}  // namespace cleave
