#pragma once

#include "media/encoding.hpp"
#include "render/output_writer.hpp"

namespace cleave {

/// Returns which values the output files can hold.
FileKind file_kind(const RenderOptions& options, const Request& request);

/// Returns whether a result of data or integers goes to the file as numbers rather than as a picture. Unlike
/// `file_kind`, this holds for a TIFF that is made from pictures, unless its depth is set to 8 or 16.
bool keeps_plain_numbers(const RenderOptions& options);

/// Returns how the output's pictures are stored, which depends on the options, the first input and the
/// result. Throws if the values could not be read back unchanged.
Encoding encoding_of(const OutputContext& context);

/// Returns a frame's result, or a band of it, as the output's encoder takes it.
Image for_file(const OutputContext& context, Image image, const FrameInputs& frame_inputs);

/// Counts the values of a picture that the output would clamp, and warns if that is most of them.
class ClampCounter {
public:
    explicit ClampCounter(const OutputContext& context) : context_(context) {}

    void add(const Image& image);
    void warn(Strings& warnings) const;

private:
    const OutputContext& context_;
    std::size_t outside_ = 0, total_ = 0;
};

/// Renders a frame and returns it. Adds a warning if most values of the first frame would be clamped in the
/// file.
Image render_checking_range(const OutputContext& context, FrameInputs frame_inputs, Strings& warnings);

}  // namespace cleave
