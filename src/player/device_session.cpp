#include "player/device_session.hpp"

#include <utility>

namespace cleave {
namespace {

Request for_window(Request request, const Presenter& presenter) {
    request.sink = presenter.sink();
    request.view_settings = ViewSettings{};
    return request;
}

}  // namespace

DeviceSession::DeviceSession(GlConnection gl_connection, const SessionOptions& options,
                             const Catalogue& catalogue, ThreadPool& pool, Document document, Request request,
                             bool paused)
    : connection(std::move(gl_connection)),
      session(catalogue, *connection.executor,
              preflight_for(options.preflight_server, device(), Preflight::Purpose::Editing), pool,
              std::move(document), for_window(std::move(request), *connection.presenter)),
      player(session, *connection.presenter, paused) {
    if (options.uses_tunings) session.workspace().use_tunings(TuningStore(device()));
}

const Texture* DeviceSession::picture() const {
    return session.workspace().lacks_input() || player.shown() == nullptr ? nullptr
                                                                          : connection.presenter->front();
}

}  // namespace cleave
