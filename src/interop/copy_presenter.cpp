#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "interop/presenter.hpp"

namespace cleave {
namespace {

/// One frame's way to the host: it starts when made, and cleans up whether or not it was used.
class Transfer {
public:
    Transfer() = default;
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    virtual ~Transfer() = default;

    /// Once `arrival` is complete.
    virtual void upload_to(const Texture& texture) = 0;

    cl::Event arrival;
};

class MappedTransfer : public Transfer {
public:
    MappedTransfer(cl::CommandQueue queue, DeviceImage image)
        : queue_(std::move(queue)),
          image_(std::move(image)),
          pixels_(queue_.enqueueMapBuffer(image_.buffer, CL_FALSE, CL_MAP_READ, 0, image_.layout.bytes(),
                                          nullptr, &arrival)) {}

    ~MappedTransfer() override {
        clEnqueueUnmapMemObject(queue_(), image_.buffer(), pixels_, 0, nullptr, nullptr);
    }

    void upload_to(const Texture& texture) override { texture.upload(pixels_, image_.layout.pitch()); }

private:
    cl::CommandQueue queue_;
    DeviceImage image_;
    void* pixels_;
};

class PixelBufferTransfer : public Transfer {
public:
    PixelBufferTransfer(const cl::CommandQueue& queue, const DeviceImage& image, const GlObject& buffer)
        : buffer_(buffer.name()), pitch_(image.layout.pitch()) {
        const auto bytes = static_cast<GLsizeiptr>(image.layout.bytes());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        // New storage, so as not to wait for the last upload. It also ends any mapping left by a failure.
        glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
        void* pixels = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, GL_MAP_WRITE_BIT);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (pixels == nullptr)
            throw Error("OpenGL has no memory for a copy of the picture; try a smaller --size");
        queue.enqueueReadBuffer(image.buffer, CL_FALSE, 0, image.layout.bytes(), pixels, nullptr, &arrival);
    }

    // The device must not be writing when the memory goes.
    ~PixelBufferTransfer() override { clWaitForEvents(1, &arrival()); }

    void upload_to(const Texture& texture) override {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
        texture.upload(nullptr, pitch_);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }

private:
    GLuint buffer_;
    int pitch_;
};

std::unique_ptr<Transfer> start_transfer(CopyMethod method, const Executor& executor,
                                         const DeviceImage& image, const GlObject& pixel_buffer) {
    if (method == CopyMethod::Map) return std::make_unique<MappedTransfer>(executor.queue(), image);
    return std::make_unique<PixelBufferTransfer>(executor.queue(), image, pixel_buffer);
}

class CopyPresenter : public Presenter {
public:
    CopyPresenter(Executor& executor, CopyMethod method) : executor_(executor), method_(method) {}

    Sink sink() const override { return Sink::Rgba8Buffer; }
    Names step_names() const override { return {"copy"}; }
    const Texture* front() const override { return texture_ ? &*texture_ : nullptr; }

    void begin(Run& run, Moment moment) override {
        transfer_.reset();  // left by a frame that failed
        size_ = run.plan().size;
        events_ = run.enqueue(moment);
        transfer_ = start_transfer(method_, executor_, run.result(), pixel_buffer_);
        last_command_ = transfer_->arrival;
        executor_.queue().flush();
    }

    void finish(Timings* timings) override {
        const Stopwatch stopwatch;
        if (!texture_ || texture_->size() != size_) texture_.emplace(size_);
        transfer_->upload_to(*texture_);
        transfer_.reset();
        if (timings == nullptr) return;
        timings->steps.at(0).ms.add(device_ms(last_command_) + stopwatch.ms());
        events_.record(*timings);
    }

private:
    Executor& executor_;
    CopyMethod method_;
    GlObject pixel_buffer_ = make_gl_buffer();
    std::optional<Texture> texture_;
    std::unique_ptr<Transfer> transfer_;
    FrameEvents events_;
    Size size_;
};

}  // namespace

std::unique_ptr<Presenter> make_copy_presenter(Executor& executor, CopyMethod method) {
    return std::make_unique<CopyPresenter>(executor, method);
}

CopyMethod fastest_copy_method(Executor& executor) {
    const Texture texture({960, 540});
    const GlObject pixel_buffer = make_gl_buffer();
    const auto best_ms = [&](CopyMethod method) {
        const DeviceImage image = executor.allocate({texture.size(), Format::Rgba8});
        double best = HUGE_VAL;
        for (cl_uint attempt = 0; attempt < 5; ++attempt) {
            // Written afresh, or a driver could keep its copy on the host.
            executor.queue().enqueueFillBuffer(image.buffer, attempt, 0, image.layout.bytes());
            executor.queue().finish();
            const Stopwatch stopwatch;
            const auto transfer = start_transfer(method, executor, image, pixel_buffer);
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
