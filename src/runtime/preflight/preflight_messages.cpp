#include "runtime/preflight/preflight_messages.hpp"

#include <algorithm>
#include <span>

#include "platform/json_messages.hpp"

using Json = nlohmann::json;

namespace nlohmann {

template <>
struct adl_serializer<cleave::KernelSource> {
    static void to_json(Json& json, const cleave::KernelSource& source) { json = source.text(); }
    static void from_json(const Json& json, cleave::KernelSource& source) {
        source = cleave::KernelSource(json.get<std::string>());
    }
};

/// The child runs only kernels, and a function's address would be meaningless there, so it is not sent.
template <>
struct adl_serializer<cleave::HostCall> {
    static void to_json(Json& json, const cleave::HostCall& call) { json = call.output; }
    static void from_json(const Json& json, cleave::HostCall& call) { json.get_to(call.output); }
};

}  // namespace nlohmann

namespace cleave {

bool send(const ProcessChannel& channel, const PreflightRequest& request) {
    Json json{{"plan", request.plan},
              {"limit_s", request.limit_s},
              {"in_small_parts", request.in_small_parts},
              {"stop_after", request.stop_after},
              {"expects_edits", request.expects_edits},
              {"inputs", Json::array()}};
    for (const auto& input : request.inputs)
        json["inputs"].push_back(input ? Json{{"size", input->size},
                                              {"channels", input->float_channels()},
                                              {"is_data", input->is_data}}
                                       : Json());
    const auto send_pixels = [&](const ImageHandle& input) {
        return !input || !input->any_row(
                             [&](std::span<const float> row) { return !channel.write(std::as_bytes(row)); });
    };
    return send_json(channel, json) && std::ranges::all_of(request.inputs, send_pixels);
}

bool receive(const ProcessChannel& channel, PreflightRequest& request) {
    Json json;
    if (!receive_json(channel, json)) return false;
    request = {json.at("plan").get<Plan>(), json.at("limit_s").get<double>(),
               json.at("in_small_parts").get<bool>(), json.at("stop_after").get<PreflightProgress>(),
               json.at("expects_edits").get<bool>()};
    for (const Json& header : json.at("inputs")) {
        ImageHandle& input = request.inputs.emplace_back();
        if (header.is_null()) continue;
        Image image{header.at("size").get<Size>(), header.at("channels").get<int>()};
        image.is_data = header.at("is_data").get<bool>();
        image.values.resize(image.size.area() * image.channels);
        if (!channel.read(std::as_writable_bytes(std::span(image.values)))) return false;
        input = ImageHandle(std::move(image));
    }
    return true;
}

bool send(const ProcessChannel& channel, const PreflightReport& report) {
    return send_json(channel, report);
}

bool receive(const ProcessChannel& channel, PreflightReport& report) {
    Json json;
    if (!receive_json(channel, json)) return false;
    json.get_to(report);
    return true;
}

}  // namespace cleave
