#include "media/tiff_handle.hpp"

#include <array>
#include <cerrno>
#include <cstdio>

#include "core/error.hpp"
#include "core/image.hpp"

namespace cleave {
namespace {

int keep(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (complaint != nullptr) *static_cast<std::string*>(complaint) = text.data();
    return 1;
}

}  // namespace

TiffHandle::TiffHandle(const Descriptor& file, const char* mode) : is_writing_(*mode == 'w') {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, max_pixels * 4 * sizeof(float));
    tiff_ = TIFFOpenExt(file.alias().c_str(), mode, options);
    TIFFOpenOptionsFree(options);
    require(tiff_ != nullptr);
}

void TiffHandle::require(bool ok) const {
    if (ok) return;
    if (is_writing_) throw Error("{}", errno != 0 ? last_system_error() : complaint_);
    // Some messages begin with the file's alias, which means nothing to the user.
    const std::size_t start = complaint_.starts_with("/dev/fd/") ? complaint_.find(' ') + 1 : 0;
    throw Error("it is truncated, damaged, or an unsupported kind of TIFF ({})",
                complaint_.empty() ? "no reason given" : complaint_.substr(start));
}

}  // namespace cleave
