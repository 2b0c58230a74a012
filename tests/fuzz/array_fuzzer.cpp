#include "fuzz/fuzzing.hpp"
#include "media/image/jpeg_segments.hpp"
#include "media/image/png_chunks.hpp"
#include "media/image/pnm.hpp"
#include "media/stack/npy.hpp"

// This fuzzes the binary headers that cleave parses itself: .npy, PGM, PPM, and a picture's metadata.
void fuzz(std::string_view bytes) {
    if (cleave::is_npy(bytes)) {
        const cleave::Descriptor held = file_holding(bytes);
        const cleave::InputFile file(held.alias(), bytes.size());
        cleave::StackReader(file, {}).read_first();
    }
    if (cleave::is_pnm(bytes)) cleave::decode_pnm(bytes);
    cleave::psd_attachments(bytes);
    cleave::bmp_attachments(bytes);
    const std::string block(bytes);
    for (const cleave::Metadata& metadata :
         {cleave::png_attachments(bytes).metadata, cleave::Metadata{block, block, block}}) {
        cleave::Encoding encoding{.keeps_location = true};
        encoding.description.metadata = metadata;
        cleave::jpeg_segments(cleave::kept_metadata(encoding, {1, 1}));
    }
}
