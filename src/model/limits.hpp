#pragma once

#include <cstddef>
#include <cstdint>

// These are the model's bounds, which docs/model.md states.
namespace cleave::model {

/// The most memory for one launch's variables and for the records of its accesses.
inline constexpr std::size_t max_working_bytes = std::size_t{512} << 20;
/// The most memory for a frame's pictures.
inline constexpr std::size_t max_picture_bytes = std::size_t{2048} << 20;

// The rest are in units of Work.
/// What the launches of one frame share. Each launch runs as many of its groups as its part allows.
inline constexpr std::uint64_t work_to_explain = 400'000'000, work_to_find_faults = 200'000'000;
/// A group that has begun may do this much.
inline constexpr std::uint64_t max_group_work = 800'000'000;
/// No launch begins once the frame has done this much.
inline constexpr std::uint64_t max_frame_work = 4'000'000'000;
/// This replaces all the above when the model computes a whole picture.
inline constexpr std::uint64_t work_for_whole_frame = 30'000'000'000;
/// The device finishes sampled launches only up to this much, which it does in some seconds.
inline constexpr double max_device_work = 2e12;

}  // namespace cleave::model
