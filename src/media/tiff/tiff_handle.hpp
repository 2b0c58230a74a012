#pragma once

#include <tiffio.h>

#include <cstdint>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace cleave {

/// Owns libtiff's state for one file, and keeps libtiff's messages off standard error.
class TiffHandle {
public:
    /// `mode` is passed to TIFFOpen.
    TiffHandle(const Descriptor& file, const char* mode);
    ~TiffHandle() { TIFFClose(tiff_); }
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return tiff_; }

    /// Returns a tag of the current page. If the page lacks it, returns the standard's default, or else
    /// `absent`.
    template <typename Value>
    Value tag(std::uint32_t number, Value absent = {}) const {
        TIFFGetFieldDefaulted(tiff_, number, &absent);
        return absent;
    }

    /// Returns a tag that libtiff does not know. libtiff exposes such a tag as an array of whatever type the
    /// file used.
    template <typename Element>
    std::vector<Element> array_tag(std::uint32_t number, TIFFDataType type) const {
        const auto [values, count] = find_array(number, type);
        const auto* first = static_cast<const Element*>(values);
        return first != nullptr ? std::vector<Element>(first, first + count) : std::vector<Element>{};
    }

    /// Sets a tag that libtiff does not know. Text must end in a zero byte.
    void set_array_tag(std::uint32_t number, TIFFDataType type, std::size_t count, const void* values) const;

    /// Throws libtiff's last error message unless `ok` is true.
    void require(bool ok) const;
    bool has_error() const { return !error_message_.empty(); }
    void clear_error() { error_message_.clear(); }

private:
    std::pair<const void*, std::size_t> find_array(std::uint32_t number, TIFFDataType type) const;

    bool is_writing_;
    std::string error_message_;
    TIFF* tiff_ = nullptr;
};

}  // namespace cleave
