#pragma once

#include "engine/request.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// A request's inputs, as its chain takes them, on the host and in each layout that a plan has asked for.
class InputUploads {
public:
    explicit InputUploads(const Executor& executor) : executor_(executor) {}

    /// Forgets what the request does not have. Returns whether any of its inputs is new.
    bool follow(const Request& request);

    /// The inputs, and then the look's snapshot if it has one.
    std::vector<ImageHandle> on_host() const;

    DeviceImage on_device(std::size_t index, BufferLayout layout, bool is_spilled);

private:
    struct Entry {
        ImageHandle given;
        InputKind kind = InputKind::Any;
        ImageHandle taken;
        std::vector<DeviceImage> copies;
    };

    const Executor& executor_;
    std::vector<Entry> entries_;
};

}  // namespace cleave
