#include "core/timing/stopwatch.hpp"
#include "interop/presenter.hpp"
#include "interop/shared_texture.hpp"

namespace cleave {
namespace {

/// GL draws the front texture while OpenCL holds the back one.
class SharedPresenter : public Presenter {
public:
    explicit SharedPresenter(Executor& executor) : executor_(executor) {}
    ~SharedPresenter() override { abandon(); }

    Sink sink() const override { return Sink::SharedImage; }
    Strings step_names() const override { return {"acquire", "release"}; }
    const Texture* front() const override { return front_ ? &front_->texture() : nullptr; }

    void begin(PlanRunner& run, const FrameInputs& frame_inputs) override {
        acquisition_.reset();  // left by a frame that failed
        if (!back_ || back_->texture().size() != run.plan().size) {
            back_.reset();
            handing_over([&] { back_ = std::make_unique<SharedTexture>(executor_, run.plan().size); });
        }
        const Stopwatch stopwatch;
        handing_over([&] { acquisition_.emplace(executor_, *back_); });
        acquire_ms_ = stopwatch.ms();
        in_background([this, &run, frame_inputs](std::stop_token stop) {
            return run.complete(frame_inputs, &back_->image(), std::move(stop));
        });
    }

    // Releasing blocks on some drivers until the kernels are done, so it is not enqueued with them.
    std::vector<double> finish() override {
        collect();
        const Stopwatch stopwatch;
        handing_over([&] { acquisition_->release(); });
        acquisition_.reset();
        std::swap(front_, back_);
        return {acquire_ms_, stopwatch.ms()};
    }

private:
    Executor& executor_;
    std::unique_ptr<SharedTexture> front_, back_;
    std::optional<TextureAcquisition> acquisition_;
    double acquire_ms_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_shared_presenter(Executor& executor) {
    return std::make_unique<SharedPresenter>(executor);
}

}  // namespace cleave
