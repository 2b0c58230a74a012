#pragma once

#include <chrono>
#include <memory>

#include "core/thread_pool.hpp"
#include "display/gl_object.hpp"
#include "runtime/plan_runner.hpp"

namespace cleave {

/// Carries frames from OpenCL to a GL texture, one at a time: begin, wait_for until it is true, finish.
/// The launches are paced on a thread of their own, so the caller never waits for the device.
/// Use it on the thread where GL is current. The executor and the GL context must outlive it.
class Presenter {
public:
    Presenter() = default;
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    virtual ~Presenter() = default;

    /// What a run's plan must end in.
    virtual Sink sink() const = 0;

    /// The host's part of a frame, as rows of the timings.
    virtual Strings step_names() const = 0;

    /// Starts a frame. The run must live, and be left alone, until `finish` or `abandon`.
    virtual void begin(PlanRunner& run, const FrameInputs& frame_inputs) = 0;

    /// Whether the frame is computed, or has failed, sleeping up to `timeout` for it.
    bool wait_for(std::chrono::microseconds timeout) const;

    /// Makes the frame the front texture, and returns the milliseconds of each of its steps on the host.
    /// Throws what went wrong with the frame, or Cancelled.
    virtual std::vector<double> finish() = 0;

    /// After `finish`: the wall time of the frame's launches, with the gaps between them.
    double computing_ms() const { return computing_ms_; }

    /// Asks the frame to end at its next slice.
    void cancel() { stop_.request_stop(); }

    /// Cancels any frame, and waits for that.
    void abandon();

    /// Why a texture could not be shared or handed over, if that has happened.
    const std::string& sharing_fault() const { return sharing_fault_; }

    /// The last finished frame, which may be drawn at any time; null before the first.
    virtual const Texture* front() const = 0;

    /// Runs one frame, and reads it back from the texture.
    Image render(PlanRunner& run, const FrameInputs& frame_inputs);

protected:
    /// `compute` returns the frame's `computing_ms`. Those of a derived class's members that it uses must not
    /// go before `abandon`.
    void in_background(std::function<double(std::stop_token)> compute);
    void collect() { computing_ms_ = computing_.take(); }

    /// Keeps any failure of `step` as the sharing fault, and passes it on.
    void handing_over(const std::function<void()>& step);

private:
    std::stop_source stop_;
    ThreadPool frame_thread_;  // only ever one, since one frame runs at a time
    Task<double> computing_;
    double computing_ms_ = 0;
    std::string sharing_fault_;
};

/// The last kernel writes into the texture. The executor's context must share with the current GL context.
std::unique_ptr<Presenter> make_shared_presenter(Executor& executor);

enum class CopyMethod {
    Map,          ///< map the result and upload from there: one copy where memory is unified
    PixelBuffer,  ///< read the result into a GL buffer, from which the driver uploads by itself
};

std::unique_ptr<Presenter> make_copy_presenter(Executor& executor, CopyMethod method);

/// Found by timing both.
CopyMethod fastest_copy_method(Executor& executor);

}  // namespace cleave
