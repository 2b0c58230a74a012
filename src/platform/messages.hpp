#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <span>
#include <sstream>
#include <string>
#include <tuple>

#include "core/members.hpp"
#include "platform/process_channel.hpp"

// These send structs to another process of the same program. The bytes are never stored, so they have no
// version.
namespace cereal {

/// Serialises every member of a struct, so that no list of its members is needed.
template <typename Archive, cleave::HasMemberCount Struct>
void serialize(Archive& archive, Struct& value) {
    std::apply(archive, cleave::members_of(value));
}

/// A variant may have alternatives that hold nothing.
template <typename Archive, typename Empty>
requires(std::is_empty_v<Empty> &&
         !std::is_same_v<Empty, std::monostate>) void serialize(Archive& /*archive*/, Empty& /*value*/) {}

}  // namespace cereal

namespace cleave {

/// This and `receive_message` return false if the other process has ended.
template <typename... Parts>
bool send_message(const ProcessChannel& channel, const Parts&... parts) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(parts...);
    const std::string bytes = std::move(stream).str();
    const std::size_t size = bytes.size();
    return channel.write(std::as_bytes(std::span(&size, 1))) &&
           channel.write(std::as_bytes(std::span(bytes)));
}

template <typename... Parts>
bool receive_message(const ProcessChannel& channel, Parts&... parts) {
    std::size_t size = 0;
    if (!channel.read(std::as_writable_bytes(std::span(&size, 1)))) return false;
    std::string bytes(size, 0);
    if (!channel.read(std::as_writable_bytes(std::span(bytes)))) return false;
    std::istringstream stream(std::move(bytes));
    cereal::BinaryInputArchive archive(stream);
    archive(parts...);
    return true;
}

}  // namespace cleave
