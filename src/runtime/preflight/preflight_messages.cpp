#include "runtime/preflight/preflight_messages.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>
#include <variant>

using Json = nlohmann::json;

namespace nlohmann {

template <typename Item>
struct adl_serializer<std::optional<Item>> {
    static void to_json(Json& json, const std::optional<Item>& item) { json = item ? Json(*item) : Json(); }
    static void from_json(const Json& json, std::optional<Item>& item) {
        if (!json.is_null()) item = json.get<Item>();
    }
};

template <typename... Kinds>
struct adl_serializer<std::variant<Kinds...>> {
    static void to_json(Json& json, const std::variant<Kinds...>& item) {
        json.push_back(item.index());
        std::visit(
            [&]<typename Kind>(const Kind& value) {
                if constexpr (!std::is_empty_v<Kind>) json.push_back(value);
            },
            item);
    }
    static void from_json(const Json& json, std::variant<Kinds...>& item) {
        std::size_t index = 0;
        const auto read_if_chosen = [&]<typename Kind>(Kind value) {
            if (index++ != json.at(0)) return;
            if constexpr (!std::is_empty_v<Kind>) json.at(1).get_to(value);
            item = std::move(value);
        };
        (read_if_chosen(Kinds{}), ...);
    }
};

/// Serialises every member of a struct, so that this file needs no list of a plan's members.
template <cleave::HasMemberCount Struct>
struct adl_serializer<Struct> {
    static void to_json(Json& json, const Struct& value) {
        std::apply([&](const auto&... members) { (json.push_back(members), ...); },
                   cleave::members_of(value));
    }
    static void from_json(const Json& json, Struct& value) {
        std::size_t index = 0;
        std::apply([&](auto&... members) { (json.at(index++).get_to(members), ...); },
                   cleave::members_of(value));
    }
};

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
namespace {

/// Sends a message as CBOR, which unlike JSON text can carry source code in any encoding.
bool send_json(const ProcessChannel& channel, const Json& json) {
    std::string bytes;
    Json::to_cbor(json, bytes);
    const std::size_t size = bytes.size();
    return channel.write(std::as_bytes(std::span(&size, 1))) &&
           channel.write(std::as_bytes(std::span(bytes)));
}

bool receive_json(const ProcessChannel& channel, Json& json) {
    std::size_t size = 0;
    if (!channel.read(std::as_writable_bytes(std::span(&size, 1)))) return false;
    std::string bytes(size, 0);
    if (!channel.read(std::as_writable_bytes(std::span(bytes)))) return false;
    json = Json::from_cbor(bytes);
    return true;
}

}  // namespace

bool send(const ProcessChannel& channel, const PreflightRequest& request) {
    Json json{{"plan", request.plan},
              {"limit_s", request.limit_s},
              {"in_small_parts", request.in_small_parts},
              {"stop_after", request.stop_after},
              {"expects_edits", request.expects_edits},
              {"inputs", Json::array()}};
    for (const auto& input : request.inputs)
        json["inputs"].push_back(input ? Json{{"size", input->size}, {"channels", input->float_channels()}}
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
