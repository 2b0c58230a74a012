#include "render/background_export.hpp"

#include <utility>

#include "core/error.hpp"
#include "render/output_writer.hpp"

namespace cleave {
namespace {

/// Keeps only the first channel of each stack if the file cannot hold them all, because the window shows that
/// one.
Request as_shown(const RenderOptions& options, Request request) {
    if (!takes_every_channel(options, request))
        for (Input& input : request.inputs) keep_first_channel(input);
    return request;
}

}  // namespace

BackgroundExport::BackgroundExport(ThreadPool& pool, const Catalogue& catalogue, const Device& device,
                                   Request request, RenderOptions options,
                                   std::shared_ptr<Preflight> preflight) {
    request.stop = stop_.get_token();
    request.on_measuring = [this](int done, int total) { progress_ = static_cast<double>(done) / total; };
    result_ = pool.submit([this, &catalogue, device, preflight = std::move(preflight),
                           requested = std::move(request), options = std::move(options)] {
        require_writable(options);
        const Request for_output = request_for_output(options, as_shown(options, requested));
        Executor executor(device);

        if (preflight) preflight->cancel_when([this] { return stop_.stop_requested(); });
        const auto prepared = Engine(catalogue, executor, preflight).prepare(for_output);
        return render_frames(catalogue, executor, for_output, *prepared, options,
                             [this](int done, int total) {
                                 if (stop_.stop_requested()) throw Cancelled{};
                                 progress_ = static_cast<double>(done) / total;
                             });
    });
}

}  // namespace cleave
