#pragma once

#include <tiffio.h>

#include <cstdint>
#include <string>
#include <vector>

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

    /// A tag that libtiff has no name for, and so hands over as a counted array of whatever type it found.
    template <typename Element>
    std::vector<Element> array_tag(std::uint32_t number, TIFFDataType type) const {
        const auto [values, count] = find_array(number, type);
        const auto* first = static_cast<const Element*>(values);
        return first != nullptr ? std::vector<Element>(first, first + count) : std::vector<Element>{};
    }

    /// Sets such a tag. Text must end in a zero.
    void set_array_tag(std::uint32_t number, TIFFDataType type, std::size_t count, const void* values) const;

    /// Throws libtiff's last complaint unless `ok`.
    void require(bool ok) const;
    bool has_complained() const { return !complaint_.empty(); }
    void forget_complaint() { complaint_.clear(); }

private:
    std::pair<const void*, std::size_t> find_array(std::uint32_t number, TIFFDataType type) const;

    bool is_writing_;
    std::string complaint_;
    TIFF* tiff_ = nullptr;
};

}  // namespace cleave
