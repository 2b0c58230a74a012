#include "media/tiff/tiff_handle.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.hpp"
#include "core/image/image.hpp"

namespace cleave {
namespace {

int store_message(TIFF* /*tiff*/, void* error_message, const char* /*module*/, const char* format,
                  va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (error_message != nullptr) *static_cast<std::string*>(error_message) = text.data();
    return 1;
}

}  // namespace

TiffHandle::TiffHandle(const Descriptor& file, const char* mode) : is_writing_(*mode == 'w') {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, store_message, &error_message_);
    TIFFOpenOptionsSetWarningHandlerExtR(options, store_message, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, max_pixels * 4 * sizeof(float));
    tiff_ = TIFFOpenExt(file.alias().c_str(), mode, options);
    TIFFOpenOptionsFree(options);
    require(tiff_ != nullptr);
}

std::pair<const void*, std::size_t> TiffHandle::find_array(std::uint32_t number, TIFFDataType type) const {
    const TIFFField* field = TIFFFindField(tiff_, number, type);
    if (field == nullptr) return {};
    const void* first = nullptr;
    std::uint32_t count = 0;
    if (TIFFFieldPassCount(field) == 0) {
        if (type == TIFF_ASCII && TIFFGetField(tiff_, number, &first) != 0)
            count = static_cast<std::uint32_t>(std::strlen(static_cast<const char*>(first)));
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff_, number, &count, &first);
    } else if (std::uint16_t short_count = 0; TIFFGetField(tiff_, number, &short_count, &first) != 0) {
        count = short_count;
    }
    return {first, count};
}

void TiffHandle::set_array_tag(std::uint32_t number, TIFFDataType type, std::size_t count,
                               const void* values) const {
    const bool is_counted = type != TIFF_ASCII;
    const short length = is_counted ? TIFF_VARIABLE2 : TIFF_VARIABLE;
    const TIFFFieldInfo field{number,       length, length,     type,
                              FIELD_CUSTOM, 1,      is_counted, const_cast<char*>("private")};
    TIFFMergeFieldInfo(tiff_, &field, 1);
    if (is_counted) {
        TIFFSetField(tiff_, number, static_cast<std::uint32_t>(count), values);
    } else {
        TIFFSetField(tiff_, number, values);
    }
}

void TiffHandle::require(bool ok) const {
    if (ok) return;
    if (is_writing_) throw Error("{}", errno != 0 ? last_system_error() : error_message_);
    // Some messages start with the file's /dev/fd path, which means nothing to the user.
    const std::size_t start = error_message_.starts_with("/dev/fd/") ? error_message_.find(' ') + 1 : 0;
    throw Error("it is truncated, damaged, or an unsupported kind of TIFF ({})",
                error_message_.empty() ? "no reason given" : error_message_.substr(start));
}

}  // namespace cleave
