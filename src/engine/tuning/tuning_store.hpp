#pragma once

#include <filesystem>

#include "engine/request.hpp"

namespace cleave {

/// What `cleave tune` has found for one device and driver. Each result is a file of JSON, and one that cannot
/// be read is passed over.
class TuningStore {
public:
    /// With nothing in it.
    TuningStore() = default;
    explicit TuningStore(const Device& device);

    /// Adds to the chain the variant that was found for it, and returns its name. Empty if there is none, if
    /// the request forces a shape, or if the variant no longer fits.
    std::string offer_to(Request& request, const Catalogue& catalogue) const;

    /// Replaces what was known of that chain. Returns the file.
    std::filesystem::path remember(const Chain& chain, const Variant& variant, Size size, double ms) const;

    /// Returns whether there was anything to forget.
    bool forget(const Chain& chain) const;

private:
    struct Entry {
        std::filesystem::path file;
        Strings work;
        Variant variant;
    };

    Device device_;
    std::vector<Entry> entries_;
};

}  // namespace cleave
