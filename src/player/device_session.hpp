#pragma once

#include <optional>
#include <string>

#include "interop/gl_connection.hpp"
#include "player/player.hpp"

namespace cleave {

/// The options that all the window's sessions share.
struct SessionOptions {
    std::string device;  ///< as `choose_device` takes it
    InteropMode interop = InteropMode::Auto;
    std::optional<Strings> preflight_server;  ///< the command for preflights; if unset, there are none
    bool uses_tunings = true;
    bool starts_paused = false;
    std::optional<int> frame_limit;
};

/// A Session on one device, together with the Player that draws it into a texture. Each member depends on
/// those before it.
struct DeviceSession {
    DeviceSession(GlConnection gl_connection, const SessionOptions& options, const Catalogue& catalogue,
                  ThreadPool& pool, Document document, Request request, bool paused);

    const Device& device() const { return connection.executor->device(); }
    /// Returns the texture to show, or null if there is no picture yet.
    const Texture* picture() const;

    GlConnection connection;
    Session session;
    Player player;
};

}  // namespace cleave
