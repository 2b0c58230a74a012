#include "runtime/preflight/preflight_messages.hpp"

#include <nlohmann/json.hpp>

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

}  // namespace nlohmann

namespace cleave {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Swing, from, to, seconds)
namespace argument {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Live, supplied, swing, limits, scalar_bytes, whole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bytes, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Data, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buffer, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Local, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowsHeld, buffer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowsRead, buffer)
}  // namespace argument
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image, size, channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferLayout, size, format, storage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlannedBuffer, layout, input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkGroupLayout, wanted, fixed_because)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, stages, kernel, source, origin, arguments, items, group_size,
                                   cleared, kind, is_copy, slicing, grouping)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loop, first, end, turns, source, carried, result)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, buffers, launches, loops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PreflightProgress, stages, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PreflightReport, kind, launch, ms, error, share_done)

namespace {

// CBOR, unlike JSON's text, takes source in any encoding.
std::string encoded(const Json& json) {
    std::string bytes;
    Json::to_cbor(json, bytes);
    return bytes;
}

bool send_json(const ProcessChannel& channel, const Json& json) {
    const std::string bytes = encoded(json);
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
    for (const auto& input : request.inputs) json["inputs"].push_back(input ? Json(*input) : Json());
    const auto send_pixels = [&](const auto& input) {
        return !input || channel.write(std::as_bytes(std::span(input->values)));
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
        const auto input = header.is_null() ? nullptr : std::make_shared<Image>(header.get<Image>());
        request.inputs.push_back(input);
        if (!input) continue;
        input->values.resize(input->size.area() * input->channels);
        if (!channel.read(std::as_writable_bytes(std::span(input->values)))) return false;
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

std::size_t hash_of(const Plan& plan) {
    return std::hash<std::string>{}(encoded(plan));
}

}  // namespace cleave
