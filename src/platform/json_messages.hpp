#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <variant>

#include "core/members.hpp"
#include "platform/process_channel.hpp"

// These send structs to another process of the same program.
namespace nlohmann {

template <typename Item>
struct adl_serializer<std::optional<Item>> {
    static void to_json(json& message, const std::optional<Item>& item) {
        message = item ? json(*item) : json();
    }
    static void from_json(const json& message, std::optional<Item>& item) {
        if (!message.is_null()) item = message.get<Item>();
    }
};

template <typename... Kinds>
struct adl_serializer<std::variant<Kinds...>> {
    static void to_json(json& message, const std::variant<Kinds...>& item) {
        message.push_back(item.index());
        std::visit(
            [&]<typename Kind>(const Kind& value) {
                if constexpr (!std::is_empty_v<Kind>) message.push_back(value);
            },
            item);
    }
    static void from_json(const json& message, std::variant<Kinds...>& item) {
        std::size_t index = 0;
        const auto read_if_chosen = [&]<typename Kind>(Kind value) {
            if (index++ != message.at(0)) return;
            if constexpr (!std::is_empty_v<Kind>) message.at(1).get_to(value);
            item = std::move(value);
        };
        (read_if_chosen(Kinds{}), ...);
    }
};

/// Serialises every member of a struct, so that no list of its members is needed.
template <cleave::HasMemberCount Struct>
struct adl_serializer<Struct> {
    static void to_json(json& message, const Struct& value) {
        std::apply([&](const auto&... members) { (message.push_back(members), ...); },
                   cleave::members_of(value));
    }
    static void from_json(const json& message, Struct& value) {
        std::size_t index = 0;
        std::apply([&](auto&... members) { (message.at(index++).get_to(members), ...); },
                   cleave::members_of(value));
    }
};

}  // namespace nlohmann

namespace cleave {

/// Sends a message as CBOR, which unlike JSON text can carry source code in any encoding. This and
/// `receive_json` return false if the other process has ended.
inline bool send_json(const ProcessChannel& channel, const nlohmann::json& message) {
    std::string bytes;
    nlohmann::json::to_cbor(message, bytes);
    const std::size_t size = bytes.size();
    return channel.write(std::as_bytes(std::span(&size, 1))) &&
           channel.write(std::as_bytes(std::span(bytes)));
}

inline bool receive_json(const ProcessChannel& channel, nlohmann::json& message) {
    std::size_t size = 0;
    if (!channel.read(std::as_writable_bytes(std::span(&size, 1)))) return false;
    std::string bytes(size, 0);
    if (!channel.read(std::as_writable_bytes(std::span(bytes)))) return false;
    message = nlohmann::json::from_cbor(bytes);
    return true;
}

}  // namespace cleave
