#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "display/gl_context.hpp"
#include "interop/presenter.hpp"

namespace cleave {
namespace {

/// One frame's way to the host. It cleans up however far it got.
class Transfer {
public:
    Transfer() = default;
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    virtual ~Transfer() = default;

    /// On any thread, after the kernels.
    virtual void enqueue() = 0;

    /// Once `arrival` is complete.
    virtual void upload_to(Texture& texture) = 0;

    cl::Event arrival;
};

class MappedTransfer : public Transfer {
public:
    MappedTransfer(cl::CommandQueue queue, DeviceImage image)
        : queue_(std::move(queue)), image_(std::move(image)) {}

    ~MappedTransfer() override {
        if (pixels_ != nullptr)
            clEnqueueUnmapMemObject(queue_(), image_.buffer(), pixels_, 0, nullptr, nullptr);
    }

    void enqueue() override {
        pixels_ = queue_.enqueueMapBuffer(image_.buffer, CL_FALSE, CL_MAP_READ, 0, image_.layout.bytes(),
                                          nullptr, &arrival);
    }

    void upload_to(Texture& texture) override { texture.upload(pixels_, image_.layout.pitch()); }

private:
    cl::CommandQueue queue_;
    DeviceImage image_;
    void* pixels_ = nullptr;
};

class PixelBufferTransfer : public Transfer {
public:
    PixelBufferTransfer(cl::CommandQueue queue, DeviceImage image, const GlObject& buffer)
        : queue_(std::move(queue)), image_(std::move(image)), buffer_(buffer.name()) {
        const auto bytes = static_cast<GLsizeiptr>(image_.layout.bytes());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        // New storage, so as not to wait for the last upload. It also ends any mapping left by a failure.
        glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
        pixels_ = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, GL_MAP_WRITE_BIT);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (pixels_ == nullptr)
            throw Error("OpenGL has no memory for a copy of the picture; try a smaller --size");
    }

    // The device must not be writing when the memory goes.
    ~PixelBufferTransfer() override {
        if (arrival() != nullptr) clWaitForEvents(1, &arrival());
    }

    void enqueue() override {
        queue_.enqueueReadBuffer(image_.buffer, CL_FALSE, 0, image_.layout.bytes(), pixels_, nullptr,
                                 &arrival);
    }

    void upload_to(Texture& texture) override {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
        texture.upload(nullptr, image_.layout.pitch());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }

private:
    cl::CommandQueue queue_;
    DeviceImage image_;
    GLuint buffer_;
    void* pixels_ = nullptr;
};

std::unique_ptr<Transfer> make_transfer(CopyMethod method, const Executor& executor, const DeviceImage& image,
                                        const GlObject& pixel_buffer) {
    if (method == CopyMethod::Map) return std::make_unique<MappedTransfer>(executor.queue(), image);
    return std::make_unique<PixelBufferTransfer>(executor.queue(), image, pixel_buffer);
}

class CopyPresenter : public Presenter {
public:
    CopyPresenter(Executor& executor, CopyMethod method) : executor_(executor), method_(method) {}
    ~CopyPresenter() override { abandon(); }

    Sink sink() const override { return Sink::Rgba8Buffer; }
    Strings step_names() const override { return {"copy"}; }
    const Texture* front() const override { return texture_ ? &*texture_ : nullptr; }

    void begin(PlanRunner& run, const FrameInputs& frame_inputs) override {
        transfer_.reset();  // left by a frame that failed
        size_ = run.plan().size;
        transfer_ = make_transfer(method_, executor_, run.result(), pixel_buffer_);
        in_background([this, &run, frame_inputs](std::stop_token stop) {
            const double ms = run.complete(frame_inputs, nullptr, std::move(stop));
            const Stopwatch reading;
            transfer_->enqueue();
            executor_.wait(transfer_->arrival);
            reading_ms_ = reading.ms();
            return ms;
        });
    }

    std::vector<double> finish() override {
        collect();
        const Stopwatch stopwatch;
        if (!texture_ || texture_->size() != size_) texture_.emplace(size_, is_software_gl());
        transfer_->upload_to(*texture_);
        transfer_.reset();
        return {reading_ms_ + stopwatch.ms()};
    }

private:
    Executor& executor_;
    CopyMethod method_;
    GlObject pixel_buffer_ = make_gl_buffer();
    std::optional<Texture> texture_;
    std::unique_ptr<Transfer> transfer_;
    Size size_;
    double reading_ms_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_copy_presenter(Executor& executor, CopyMethod method) {
    return std::make_unique<CopyPresenter>(executor, method);
}

CopyMethod fastest_copy_method(Executor& executor) {
    if (is_software_gl()) return CopyMethod::Map;  // its buffers are only more of the host's memory
    Texture texture({960, 540});
    const GlObject pixel_buffer = make_gl_buffer();
    const auto best_ms = [&](CopyMethod method) {
        const DeviceImage image = executor.allocate({texture.size(), Format::Rgba8});
        double best = HUGE_VAL;
        for (cl_uint attempt = 0; attempt < 5; ++attempt) {
            // Written afresh, or a driver could keep its copy on the host.
            executor.queue().enqueueFillBuffer(image.buffer, attempt, 0, image.layout.bytes());
            executor.queue().finish();
            const Stopwatch stopwatch;
            const auto transfer = make_transfer(method, executor, image, pixel_buffer);
            transfer->enqueue();
            transfer->arrival.wait();
            transfer->upload_to(texture);
            glFinish();
            best = std::min(best, stopwatch.ms());
        }
        return best;
    };
    try {
        return best_ms(CopyMethod::Map) <= best_ms(CopyMethod::PixelBuffer) ? CopyMethod::Map
                                                                            : CopyMethod::PixelBuffer;
    } catch (const std::exception&) {
        return CopyMethod::Map;  // a device with no room for the trial may still have it for the picture
    }
}

}  // namespace cleave
