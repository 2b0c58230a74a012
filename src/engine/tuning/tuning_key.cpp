#include "engine/tuning/tuning_key.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include <utility>
#include "chain/values.hpp"
#include "embedded/embedded.hpp"
#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

/// FNV-1a, which unlike std::hash is the same in every release.
std::uint64_t lasting_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// Returns the code of a pass without its #line directives. The built-in headers may be improved at any time,
/// so their present text must not count. A header that release 0.1.0 had counts as it was then, and a newer
/// one not at all.
std::string lasting_code(std::string_view source) {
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

/// Comments, spacing and the file's place do not count.
std::uint64_t hash_of_code(const Stage& stage) {
    std::uint64_t hash = lasting_hash("");
    for (const auto& pass : stage.passes) {
        const std::string code = lasting_code(pass->source);
        for (const Token& token : tokenize(code))
            if (token.kind != Token::Comment) hash = lasting_hash(" ", lasting_hash(token.text, hash));
    }
    return hash;
}

}  // namespace

Strings tuning_key(const Chain& chain) {
    Strings work;
    for (const StageUse& use : ending_at(with_links_followed(chain), chain.variants[0].result).stages) {
        if (!use.stands_in_for.empty() || use.bypassed) continue;
        std::string line = fmt::format("{}: {}", use.name, use.stage->name);
        if (!use.stage->is_built_in()) line += fmt::format(" {:016x}", hash_of_code(*use.stage));
        for (const Parameter& parameter : use.stage->parameters)
            if (std::ranges::any_of(use.stage->passes, [&](const auto& pass) {
                    return pass->reach && pass->reach->mentions(parameter.name);
                }))
                line += fmt::format(" {}={}", parameter.name, to_text(*use.value_of(parameter.name)));
        work.push_back(line);
    }
    return work;
}

std::string tuning_file_name(const std::string& device, const std::string& driver, const Strings& key) {
    return fmt::format("{:016x}.json",
                       lasting_hash(fmt::format("{} {} {}", device, driver, fmt::join(key, "\n"))));
}

}  // namespace cleave
