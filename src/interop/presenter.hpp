#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/thread_pool.hpp"
#include "display/gl_object.hpp"
#include "runtime/plan_runner.hpp"

namespace cleave {

/// Brings frames from OpenCL into a GL texture, one at a time. For each frame, call `begin`, then `wait_for`
/// until it returns true, and then `finish`. The launches are enqueued on a background thread, so the caller
/// never has to wait for the device.
///
/// Use a presenter on the thread where the GL context is current. The executor and the GL context must
/// outlive it.
class Presenter {
public:
    Presenter() = default;
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    virtual ~Presenter() = default;

    /// Returns the sink that a plan must have to be presented.
    virtual Sink sink() const = 0;

    /// Returns the names of the host's operations in a frame. Each is a row in the timings.
    virtual Strings host_operation_names() const = 0;

    /// Starts a frame. Until `finish` or `abandon`, the runner must stay alive and nothing else may use it.
    virtual void begin(PlanRunner& runner, const FrameInputs& frame_inputs) = 0;

    /// Waits for up to `timeout`, and returns whether the frame has been computed or has failed.
    bool wait_for(std::chrono::microseconds timeout) const;

    /// Makes the frame the front texture, and returns how many milliseconds each of the host's operations
    /// took. Throws the frame's error if it failed, or Cancelled if it was cancelled.
    virtual std::vector<double> finish() = 0;

    /// Returns the wall time of the last finished frame's launches, including the gaps between them.
    double computing_ms() const { return computing_ms_; }

    /// Asks the current frame to stop at its next slice.
    void cancel() { stop_.request_stop(); }

    /// Cancels the current frame, if there is one, and waits until it has stopped.
    void abandon();

    /// Returns why sharing, acquiring or releasing a texture failed, or an empty string if none has failed.
    const std::string& sharing_error() const { return sharing_error_; }

    /// Returns the last finished frame, which may be drawn at any time. Returns null before the first frame.
    virtual const Texture* front() const = 0;

    /// Runs one frame, and returns its pixels as read back from the texture.
    Image render(PlanRunner& runner, const FrameInputs& frame_inputs);

protected:
    /// Runs `compute` on the frame's thread. Its result becomes `computing_ms`. A derived class must call
    /// `abandon` before it destroys any member that `compute` uses.
    void start_in_background(std::function<double(std::stop_token)> compute);
    /// Waits for `compute`, and rethrows any exception from it.
    void collect() { computing_ms_ = computing_.take(); }

    /// Runs `operation`. If that throws, the error is recorded as the sharing error and rethrown.
    void record_sharing_error(const std::function<void()>& operation);

private:
    std::stop_source stop_;
    ThreadPool frame_thread_;  // has one thread, because one frame runs at a time
    Task<double> computing_;
    double computing_ms_ = 0;
    std::string sharing_error_;
};

/// Returns a presenter for which the last kernel writes directly into the texture. The executor's context
/// must share with the current GL context.
std::unique_ptr<Presenter> make_shared_presenter(Executor& executor);

/// The ways to copy a frame through the host.
enum class CopyMethod {
    Map,          ///< map the result and upload from the mapping; only one copy if memory is unified
    PixelBuffer,  ///< read the result into a GL buffer, which the driver then uploads by itself
    Pinned,  ///< read the result into host memory that the device can reach directly, and upload from there
};

/// Returns a presenter that copies each frame through the host.
std::unique_ptr<Presenter> make_copy_presenter(Executor& executor, CopyMethod method);

/// Times each method, and returns the fastest.
CopyMethod fastest_copy_method(Executor& executor);

}  // namespace cleave
