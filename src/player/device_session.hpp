#pragma once

#include "interop/gl_connection.hpp"
#include "player/player.hpp"

namespace cleave {

/// How the window's sessions are to run.
struct SessionOptions {
    std::string device;  ///< as `choose_device` takes it
    InteropMode interop = InteropMode::Auto;
    std::optional<Strings> preflight_server;  ///< nothing runs users' code untried
    bool uses_tunings = true;
    bool starts_paused = false;
    std::optional<int> frame_limit;
};

/// A session that plays on one device into a texture. Its members are in the order that they must be made.
struct DeviceSession {
    DeviceSession(GlConnection gl_connection, const SessionOptions& options, const Catalogue& catalogue,
                  ThreadPool& pool, Document document, Request request, bool paused);

    const Device& device() const { return connection.executor->device(); }
    /// Returns null until there is something to see.
    const Texture* picture() const;

    GlConnection connection;
    Session session;
    Player player;
};

}  // namespace cleave
