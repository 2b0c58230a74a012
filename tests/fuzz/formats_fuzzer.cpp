#include "fuzz/fuzzing.hpp"
#include "media/exr/exr_layers.hpp"
#include "media/image/heif.hpp"
#include "media/image/pfm.hpp"
#include "media/image/radiance.hpp"
#include "media/still_reader.hpp"

// This fuzzes format detection, the PFM and Radiance decoders, and the choice of EXR channels.
void fuzz(std::string_view bytes) {
    const cleave::Descriptor file = file_holding(bytes);
    const auto format = cleave::still_format({file.alias(), bytes.size()});
    if (format == cleave::StillFormat::Pfm) cleave::decode_pfm(bytes);
    if (format == cleave::StillFormat::Radiance) cleave::decode_radiance(bytes);
    if (format == cleave::StillFormat::Heif) cleave::is_heif_animation(bytes);
    if (format == cleave::StillFormat::Table) {
        const auto names = cleave::split(bytes, "\n");
        cleave::choose_exr_layer({{"", {names.begin(), names.end()}}}, bytes.substr(0, bytes.find('\n')));
    }
}
