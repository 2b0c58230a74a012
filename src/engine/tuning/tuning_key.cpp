#include "engine/tuning/tuning_key.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "chain/values.hpp"
#include "embedded/embedded.hpp"
#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

/// Returns the FNV-1a hash, which unlike std::hash is the same in every release.
std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// Returns the code of a pass without its #line directives. The built-in headers may change in any release,
/// so their current text must not affect the key. A header that release 0.1.0 had is replaced by its text
/// from that release, and a newer header is left out.
std::string stable_code(std::string_view source) {
    constexpr std::string_view directive = "#line ";
    const std::string library = fmt::format("\"{}kernels/stages/", built_in_prefix);
    std::string code;
    bool is_in_header = false;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t found = std::min(source.find(directive, at), source.size());
        if (!is_in_header) code += source.substr(at, found - at);
        at = std::min(source.find_first_of("\r\n", found), source.size());

        const std::string_view line = source.substr(found, at - found);
        const std::size_t folder = line.find(library);
        const bool was_in_header =
            std::exchange(is_in_header, folder != std::string_view::npos && line.ends_with(".h\""));
        if (!is_in_header || was_in_header) continue;
        const std::string_view name =
            line.substr(folder + library.size(), line.size() - folder - library.size() - 1);
        const auto files = embedded_files();
        if (const auto frozen = files.find(fmt::format("assets/tuning_keys/{}", name)); frozen != files.end())
            code += fmt::format("\n{}", frozen->second);
    }
    return code;
}

/// Returns a hash of the stage's code that ignores comments, spacing and the file's path.
std::uint64_t hash_of_code(const Stage& stage) {
    std::uint64_t hash = stable_hash("");
    for (const auto& pass : stage.passes) {
        const std::string code = stable_code(pass->source);
        for (const Token& token : tokenize(code))
            if (token.kind != Token::Comment) hash = stable_hash(" ", stable_hash(token.text, hash));
    }
    return hash;
}

}  // namespace

Strings tuning_key(const Chain& chain) {
    Strings key;
    for (const StageUse& use : ending_at(with_links_followed(chain), chain.variants[0].result).stages) {
        if (!use.stands_in_for.empty() || use.bypassed) continue;
        std::string line = fmt::format("{}: {}", use.name, use.stage->name);
        if (!use.stage->is_built_in()) line += fmt::format(" {:016x}", hash_of_code(*use.stage));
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
