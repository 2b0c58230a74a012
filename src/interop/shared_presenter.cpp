#include "core/stopwatch.hpp"
#include "interop/presenter.hpp"
#include "interop/shared_texture.hpp"

namespace cleave {
namespace {

/// GL draws the front texture while OpenCL holds the back one.
class SharedPresenter : public Presenter {
public:
    explicit SharedPresenter(Executor& executor) : executor_(executor) {}

    Sink sink() const override { return Sink::SharedImage; }
    Names step_names() const override { return {"acquire", "release"}; }
    const Texture* front() const override { return front_ ? &front_->texture() : nullptr; }

    void begin(Run& run, Moment moment) override {
        acquisition_.reset();  // left by a frame that failed
        if (!back_ || back_->texture().size() != run.plan().size) {
            back_.reset();
            back_ = std::make_unique<SharedTexture>(executor_, run.plan().size);
        }
        const Stopwatch stopwatch;
        acquisition_.emplace(executor_, *back_);
        acquire_ms_ = stopwatch.ms();
        events_ = run.enqueue(moment, &back_->image());
        last_command_ = events_.kernels.back();
    }

    // Releasing blocks on some drivers until the kernels are done, so it is not enqueued with them.
    void finish(Timings* timings) override {
        const Stopwatch stopwatch;
        acquisition_->release();
        acquisition_.reset();
        std::swap(front_, back_);
        if (timings == nullptr) return;
        timings->steps.at(0).ms.add(acquire_ms_);
        timings->steps.at(1).ms.add(stopwatch.ms());
        events_.record(*timings);
    }

private:
    Executor& executor_;
    std::unique_ptr<SharedTexture> front_, back_;
    std::optional<Acquisition> acquisition_;
    FrameEvents events_;
    double acquire_ms_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_shared_presenter(Executor& executor) {
    return std::make_unique<SharedPresenter>(executor);
}

}  // namespace cleave
