#include <optional>

#include "core/timing/stopwatch.hpp"
#include "interop/presenter.hpp"
#include "interop/shared_texture.hpp"

namespace cleave {
namespace {

/// Presents frames in two shared textures. OpenGL draws the front texture while OpenCL writes the back one.
class SharedPresenter : public Presenter {
public:
    explicit SharedPresenter(Executor& executor) : executor_(executor) {}
    ~SharedPresenter() override { abandon(); }

    Sink sink() const override { return Sink::SharedImage; }
    Strings host_operation_names() const override { return {"acquire", "release"}; }
    const Texture* front() const override { return front_ ? &front_->texture() : nullptr; }

    void begin(PlanRunner& runner, const FrameInputs& frame_inputs) override {
        acquisition_.reset();  // a frame that failed may have left one
        if (!back_ || back_->texture().size() != runner.plan().size) {
            back_.reset();
            record_sharing_error(
                [&] { back_ = std::make_unique<SharedTexture>(executor_, runner.plan().size); });
        }
        const Stopwatch stopwatch;
        record_sharing_error([&] { acquisition_.emplace(executor_, *back_); });
        acquire_ms_ = stopwatch.ms();
        start_in_background([this, &runner, frame_inputs](std::stop_token stop) {
            return runner.run_and_wait(frame_inputs, &back_->image(), std::move(stop));
        });
    }

    // On some drivers, releasing blocks until the kernels are done, so it is not enqueued along with them.
    std::vector<double> finish() override {
        collect();
        const Stopwatch stopwatch;
        record_sharing_error([&] { acquisition_->release(); });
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
