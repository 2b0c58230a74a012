#pragma once

#include <array>
#include <cstdint>

#include "platform/descriptor.hpp"

// What files need that each operating system does its own way. False comes with errno set.
namespace cleave {

/// Whether this process may write to the file, or make files in the folder.
bool may_write(const std::filesystem::path& path);

/// Gives `file` the owner and permissions of `model`, as far as it can.
void imitate_rights(const Descriptor& file, const std::filesystem::path& model);

/// Has the file, whose name is `from`, on the disk, and then renames it over `to` in one step.
bool put_in_place(const Descriptor& file, const std::filesystem::path& from, const std::filesystem::path& to);

/// It differs after any change to the file, even one that puts its date back. Zeros if there is no file.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stamp_of(const std::filesystem::path& path);

}  // namespace cleave
