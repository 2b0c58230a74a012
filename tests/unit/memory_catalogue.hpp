#pragma once

#include <filesystem>

#include "catalogue/catalogue.hpp"
#include "core/error.hpp"
#include "embedded/embedded.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"
#include "support/catch.hpp"

namespace cleave {

/// Returns a catalogue of the built-in files and the fixtures, in which "chain.toml" has the given text.
inline Catalogue catalogue_with_chain(const std::string& text = {}) {
    return {embedded_files(),
            [text](const std::string& path) {
                return path == "chain.toml"
                           ? text
                           : read_file(std::filesystem::path(CLEAVE_FIXTURES) / path, 1 << 20);
            },
            {},
            {lesson_extension()}};
}

inline Chain chain_from(const std::string& text) {
    return catalogue_with_chain(text).open("chain.toml");
}

}  // namespace cleave
