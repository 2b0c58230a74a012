#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/request.hpp"

namespace cleave {

/// Stores what `cleave tune` has found for one device and driver. Each result is a JSON file, and a file that
/// cannot be read is skipped.
class TuningStore {
public:
    /// Makes an empty store.
    TuningStore() = default;
    explicit TuningStore(const Device& device);

    /// Adds the tuned variant to the request's chain, and returns its name. Returns an empty string if there
    /// is no tuning, if the request forces a shape, or if the variant no longer fits the chain.
    std::string offer_to(Request& request, const Catalogue& catalogue) const;

    /// Saves the chain's tuning in place of any earlier one, and returns the file's path.
    std::filesystem::path remember(const Chain& chain, const Catalogue& catalogue, const Variant& variant,
                                   Size size, double ms) const;

    /// Deletes the chain's tuning, and returns whether there was one.
    bool forget(const Chain& chain, const Catalogue& catalogue) const;

private:
    /// One stored tuning.
    struct Entry {
        std::filesystem::path file;
        Strings key;
        Variant variant;
    };

    Device device_;
    std::vector<Entry> entries_;
};

}  // namespace cleave
