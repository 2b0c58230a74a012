#pragma once

#include <vector>

#include "engine/request.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// Caches a request's inputs in the form that its chain reads. Each is kept on the host, and on the device in
/// every layout that a plan has asked for.
class InputUploads {
public:
    explicit InputUploads(const Executor& executor) : executor_(executor) {}

    /// Switches to the request's inputs, and drops any others. Returns whether any input is new.
    bool update(const Request& request);

    /// Returns the inputs, followed by the view's snapshot if there is one.
    std::vector<ImageHandle> on_host() const;

    /// Returns an input in that layout, and uploads it on first use. A spilled image stays in the host's
    /// memory.
    DeviceImage on_device(std::size_t index, const BufferLayout& layout, bool is_spilled);

private:
    /// One input as it was given, as its chain reads it, and as it has been uploaded.
    struct Entry {
        ImageHandle given;
        InputKind kind = InputKind::Any;
        ImageHandle converted;
        std::vector<DeviceImage> copies;
    };

    const Executor& executor_;
    std::vector<Entry> entries_;
};

}  // namespace cleave
