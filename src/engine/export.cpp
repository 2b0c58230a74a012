#include "engine/export.hpp"

namespace cleave {

Export::Export(const Catalogue& catalogue, const Device& device, Request request, Order order,
               bool with_trial) {
    request.sink = Sink::Native;
    request.may_tile = true;
    request.look.reset();
    result_ = std::async(std::launch::async, [this, &catalogue, device, with_trial,
                                              request = std::move(request), order = std::move(order)] {
        require_writable(order);
        Executor executor(device);
        const auto prepared =
            Engine(catalogue, executor, with_trial ? std::make_shared<Trial>(device) : nullptr)
                .prepare(request);
        return render_frames(catalogue, executor, request, *prepared, order, [this](int done, int total) {
            if (is_cancelled_) throw Error("cancelled");
            progress_ = static_cast<double>(done) / total;
        });
    });
}

}  // namespace cleave
