#pragma once

#include <tiffio.h>

#include <cstdint>
#include <string>

#include "platform/descriptor.hpp"

namespace cleave {

/// Owns libtiff's state for one file, and keeps its complaints off standard error.
class TiffHandle {
public:
    /// `mode` is TIFFOpen's.
    TiffHandle(const Descriptor& file, const char* mode);
    ~TiffHandle() { TIFFClose(tiff_); }
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return tiff_; }

    /// A tag of the current page, or the standard's default for it, or else `absent`.
    template <typename Value>
    Value tag(std::uint32_t number, Value absent = {}) const {
        TIFFGetFieldDefaulted(tiff_, number, &absent);
        return absent;
    }

    /// Throws libtiff's last complaint unless `ok`.
    void require(bool ok) const;
    bool has_complained() const { return !complaint_.empty(); }
    void forget_complaint() { complaint_.clear(); }

private:
    bool is_writing_;
    std::string complaint_;
    TIFF* tiff_ = nullptr;
};

}  // namespace cleave
