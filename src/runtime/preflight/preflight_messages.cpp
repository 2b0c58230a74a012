#include "runtime/preflight/preflight_messages.hpp"

#include <algorithm>
#include <span>

#include "platform/messages.hpp"

namespace cereal {

template <typename Archive>
void save(Archive& archive, const cleave::KernelSource& source) {
    archive(std::string(source.text()));
}

template <typename Archive>
void load(Archive& archive, cleave::KernelSource& source) {
    std::string text;
    archive(text);
    source = cleave::KernelSource(std::move(text));
}

/// The child runs only kernels, and a function's address would be meaningless there, so it is not sent.
template <typename Archive>
void serialize(Archive& archive, cleave::HostCall& call) {
    archive(call.output);
}

}  // namespace cereal

namespace cleave {
namespace {

/// Describes an input. Its pixels follow the message, so that they need not be copied into it.
struct InputHeader {
    static constexpr int member_count = 3;
    Size size;
    int channels = 0;
    bool is_data = false;
};
using InputHeaders = std::vector<std::optional<InputHeader>>;

}  // namespace

bool send(const ProcessChannel& channel, const PreflightRequest& request) {
    InputHeaders headers;
    for (const ImageHandle& input : request.inputs)
        headers.push_back(
            input ? std::optional(InputHeader{input->size, input->float_channels(), input->is_data})
                  : std::nullopt);
    const auto send_pixels = [&](const ImageHandle& input) {
        return !input || !input->any_row(
                             [&](std::span<const float> row) { return !channel.write(std::as_bytes(row)); });
    };
    return send_message(channel, request.plan, request.limit_s, request.in_small_parts, request.stop_after,
                        request.expects_edits, headers) &&
           std::ranges::all_of(request.inputs, send_pixels);
}

bool receive(const ProcessChannel& channel, PreflightRequest& request) {
    request = {};
    InputHeaders headers;
    if (!receive_message(channel, request.plan, request.limit_s, request.in_small_parts, request.stop_after,
                         request.expects_edits, headers))
        return false;
    for (const auto& header : headers) {
        ImageHandle& input = request.inputs.emplace_back();
        if (!header) continue;
        Image image{header->size, header->channels};
        image.is_data = header->is_data;
        image.values.resize(image.size.area() * image.channels);
        if (!channel.read(std::as_writable_bytes(std::span(image.values)))) return false;
        input = ImageHandle(std::move(image));
    }
    return true;
}

bool send(const ProcessChannel& channel, const PreflightReport& report) {
    return send_message(channel, report);
}

bool receive(const ProcessChannel& channel, PreflightReport& report) {
    return receive_message(channel, report);
}

}  // namespace cleave
