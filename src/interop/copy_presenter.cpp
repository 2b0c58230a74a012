#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "display/gl_context.hpp"
#include "interop/presenter.hpp"

namespace cleave {
namespace {

/// Copies one frame from the device through the host to a texture. The destructor cleans up at any point of
/// the copy.
class FrameTransfer {
public:
    FrameTransfer() = default;
    FrameTransfer(const FrameTransfer&) = delete;
    FrameTransfer& operator=(const FrameTransfer&) = delete;
    virtual ~FrameTransfer() = default;

    /// Enqueues the read from the device. Call this after the kernels are enqueued, on any thread.
    virtual void enqueue() = 0;

    /// Uploads the pixels to the texture. `arrival` must be complete.
    virtual void upload_to(Texture& texture) = 0;

    cl::Event arrival;
};

/// Implements CopyMethod::Map.
class MappedTransfer : public FrameTransfer {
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

/// Implements CopyMethod::PixelBuffer.
class PixelBufferTransfer : public FrameTransfer {
public:
    PixelBufferTransfer(cl::CommandQueue queue, DeviceImage image, const GlObject& buffer)
        : queue_(std::move(queue)), image_(std::move(image)), buffer_(buffer.name()) {
        const auto bytes = static_cast<GLsizeiptr>(image_.layout.bytes());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        // New storage avoids waiting for the previous upload. It also ends any mapping that a failure left
        // open.
        glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
        pixels_ = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, GL_MAP_WRITE_BIT);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (pixels_ == nullptr)
            throw Error("OpenGL has no memory for a copy of the picture; try a smaller --size");
    }

    // The device must have finished writing before the memory is freed.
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

/// Host memory that the driver has allocated. A discrete GPU copies to such memory several times as fast.
class PinnedMemory {
public:
    PinnedMemory(const Executor& executor, std::size_t bytes)
        : queue_(executor.queue()),
          buffer_(executor.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
          bytes_(bytes),
          data_(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;
    ~PinnedMemory() { clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr); }

    std::size_t bytes() const { return bytes_; }
    void* data() const { return data_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::size_t bytes_;
    void* data_;
};

/// Implements CopyMethod::Pinned.
class PinnedTransfer : public FrameTransfer {
public:
    PinnedTransfer(cl::CommandQueue queue, DeviceImage image, const PinnedMemory& memory)
        : queue_(std::move(queue)), image_(std::move(image)), pixels_(memory.data()) {}

    void enqueue() override {
        queue_.enqueueReadBuffer(image_.buffer, CL_FALSE, 0, image_.layout.bytes(), pixels_, nullptr,
                                 &arrival);
    }

    void upload_to(Texture& texture) override { texture.upload(pixels_, image_.layout.pitch()); }

private:
    cl::CommandQueue queue_;
    DeviceImage image_;
    void* pixels_;
};

/// Makes transfers, and owns the memory that they use again in every frame.
class TransferMaker {
public:
    explicit TransferMaker(const Executor& executor) : executor_(executor) {}

    /// The previous transfer must have been destroyed.
    std::unique_ptr<FrameTransfer> make(CopyMethod method, const DeviceImage& image) {
        if (method == CopyMethod::Map) return std::make_unique<MappedTransfer>(executor_.queue(), image);
        if (method == CopyMethod::PixelBuffer)
            return std::make_unique<PixelBufferTransfer>(executor_.queue(), image, pixel_buffer_);
        if (!pinned_ || pinned_->bytes() < image.layout.bytes())
            pinned_.emplace(executor_, image.layout.bytes());
        return std::make_unique<PinnedTransfer>(executor_.queue(), image, *pinned_);
    }

private:
    const Executor& executor_;
    GlObject pixel_buffer_ = make_gl_buffer();
    std::optional<PinnedMemory> pinned_;
};

/// Presents frames by copying them through the host, for devices that cannot share a texture.
class CopyPresenter : public Presenter {
public:
    CopyPresenter(Executor& executor, CopyMethod method) : executor_(executor), method_(method) {}
    ~CopyPresenter() override { abandon(); }

    Sink sink() const override { return Sink::Rgba8Buffer; }
    Strings host_operation_names() const override { return {"copy"}; }
    const Texture* front() const override { return texture_ ? &*texture_ : nullptr; }

    void begin(PlanRunner& runner, const FrameInputs& frame_inputs) override {
        transfer_.reset();  // a frame that failed may have left one
        size_ = runner.plan().size;
        transfer_ = transfers_.make(method_, runner.result());
        start_in_background([this, &runner, frame_inputs](std::stop_token stop) {
            const double ms = runner.run_and_wait(frame_inputs, nullptr, std::move(stop));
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
    TransferMaker transfers_{executor_};
    std::optional<Texture> texture_;
    std::unique_ptr<FrameTransfer> transfer_;
    Size size_;
    double reading_ms_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_copy_presenter(Executor& executor, CopyMethod method) {
    return std::make_unique<CopyPresenter>(executor, method);
}

CopyMethod fastest_copy_method(Executor& executor) {
    // With software OpenGL, a pixel buffer is only another copy in the host's memory.
    if (is_software_gl()) return CopyMethod::Map;
    Texture texture({960, 540});
    TransferMaker transfers(executor);
    const auto best_ms = [&](CopyMethod method) {
        const DeviceImage image = executor.allocate({texture.size(), Format::Rgba8});
        double best = HUGE_VAL;
        for (cl_uint attempt = 0; attempt < 5; ++attempt) {
            // The buffer is rewritten each time, or a driver could reuse its copy on the host.
            executor.queue().enqueueFillBuffer(image.buffer, attempt, 0, image.layout.bytes());
            executor.finish();
            const Stopwatch stopwatch;
            const auto transfer = transfers.make(method, image);
            transfer->enqueue();
            transfer->arrival.wait();
            transfer->upload_to(texture);
            glFinish();
            best = std::min(best, stopwatch.ms());
        }
        return best;
    };
    try {
        std::map<double, CopyMethod> by_time;
        for (const CopyMethod method : {CopyMethod::Map, CopyMethod::PixelBuffer, CopyMethod::Pinned})
            by_time.emplace(best_ms(method), method);
        return by_time.begin()->second;
    } catch (const std::exception&) {
        // A device without memory for this test may still have enough for the picture.
        return CopyMethod::Map;
    }
}

}  // namespace cleave
