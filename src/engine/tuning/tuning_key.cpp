#include "engine/tuning/tuning_key.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string_view>

#include "chain/values.hpp"
#include "core/error.hpp"
#include "embedded/embedded.hpp"

namespace cleave {
namespace {

constexpr std::string_view released_library = "assets/tuning_keys";

/// Returns the FNV-1a hash, which unlike std::hash is the same in every release.
std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

std::string library_path() {
    return fmt::format("\"{}kernels/stages/", built_in_prefix);
}

/// Returns the code of a pass without its #line directives. It has the text of a built-in file only if the
/// pass was loaded with the library of release 0.1.0, and that release had the file.
std::string stable_code(std::string_view source, bool is_as_released) {
    constexpr std::string_view directive = "#line ";
    const std::string library = library_path();
    std::string code;
    bool is_left_out = false;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t found = std::min(source.find(directive, at), source.size());
        if (!is_left_out) code += source.substr(at, found - at);
        at = std::min(source.find_first_of("\r\n", found), source.size());

        const std::string_view line = source.substr(found, at - found);
        const std::size_t folder = line.find(library);
        is_left_out = folder != std::string_view::npos;
        if (!is_left_out || !is_as_released) continue;
        const std::string_view name =
            line.substr(folder + library.size(), line.size() - folder - library.size() - 1);
        is_left_out = !embedded_files().contains(fmt::format("{}/{}", released_library, name));
    }
    return code;
}

/// Returns the length of the comment, string, number, name or single sign at the start of the text. Stored
/// keys depend on exactly where this cuts, so it must not follow a compiler's lexer.
std::size_t piece_length(std::string_view text) {
    const auto is_digit = [&](std::size_t at) {
        return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at])) != 0;
    };
    const auto is_word = [&](std::size_t at) {
        return text[at] == '_' || std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
    std::size_t n = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (n < text.size() && text[n] != text[0] && text[n] != '\n') n += text[n] == '\\' ? 2 : 1;
        return std::min(n < text.size() && text[n] == text[0] ? n + 1 : n, text.size());
    }
    const bool is_number = is_digit(0) || (text[0] == '.' && is_digit(1));
    const auto continues_number = [&] {
        return text[n] == '.' ||
               ((text[n] == '+' || text[n] == '-') && (text[n - 1] == 'e' || text[n - 1] == 'E'));
    };
    while ((is_number || is_word(0)) && n < text.size() && (is_word(n) || (is_number && continues_number())))
        ++n;
    return n;
}

/// Returns a hash of the stage's code that ignores comments, spacing and the file's path.
std::uint64_t hash_of_code(const Stage& stage, bool is_as_released) {
    std::uint64_t hash = stable_hash("");
    for (const auto& pass : stage.passes) {
        const std::string code = stable_code(pass->own_source(), is_as_released);
        for (std::string_view rest = code; !rest.empty();) {
            const std::string_view piece = rest.substr(0, piece_length(rest));
            rest.remove_prefix(piece.size());
            if (std::isspace(static_cast<unsigned char>(piece[0])) == 0 && !piece.starts_with("//") &&
                !piece.starts_with("/*"))
                hash = stable_hash(" ", stable_hash(piece, hash));
        }
    }
    return hash;
}

/// The built-in files may change in any release, so their current text must not affect the key.
std::uint64_t stable_hash_of(const Stage& stage, const Catalogue& catalogue) try {
    if (stage.chain || stage.file->request.source.find(library_path()) == std::string::npos)
        return hash_of_code(stage, false);
    return hash_of_code(catalogue.stage_with_library(stage, released_library), true);
} catch (const Error&) {
    return hash_of_code(stage, false);  // it needs something that the release lacked
}

}  // namespace

Strings tuning_key(const Chain& chain, const Catalogue& catalogue) {
    Strings key;
    for (const StageUse& use : ending_at(with_links_followed(chain), chain.variants[0].result).stages) {
        if (!use.stands_in_for.empty() || use.bypassed) continue;
        std::string line = fmt::format("{}: {}", use.name, use.stage->name);
        if (!use.stage->is_built_in()) line += fmt::format(" {:016x}", stable_hash_of(*use.stage, catalogue));
        for (const Parameter& parameter : use.stage->parameters)
            if (std::ranges::any_of(use.stage->passes, [&](const auto& pass) {
                    return pass->reach && pass->reach->mentions(parameter.name);
                }))
                line += fmt::format(" {}={}", parameter.name, to_text(*use.value_of(parameter.name)));
        key.push_back(line);
    }
    return key;
}

std::string tuning_file_name(const std::string& device, const std::string& driver, const Strings& key) {
    return fmt::format("{:016x}.json",
                       stable_hash(fmt::format("{} {} {}", device, driver, fmt::join(key, "\n"))));
}

}  // namespace cleave
