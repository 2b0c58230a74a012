#pragma once

#include <chrono>
#include <memory>

#include "compute/run.hpp"
#include "display/gl_object.hpp"

namespace cleave {

/// Carries frames from OpenCL to a GL texture, one at a time: begin, wait_for until it is true, finish.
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
    virtual Names step_names() const = 0;

    /// Starts a frame. The run must live until `finish`.
    virtual void begin(Run& run, Moment moment) = 0;

    /// Whether the frame is computed, sleeping up to `patience` for it.
    bool wait_for(std::chrono::microseconds patience) const;

    /// Makes the frame the front texture. Given timings, adds its kernels and its first steps to them.
    virtual void finish(Timings* timings) = 0;

    /// The last finished frame, which may be drawn at any time; null before the first.
    virtual const Texture* front() const = 0;

    /// Runs one frame, and reads it back from the texture.
    Image render(Run& run, Moment moment);

protected:
    cl::Event last_command_;  ///< of the frame in flight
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
