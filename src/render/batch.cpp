#include "render/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <variant>

#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

Strings files_in(const std::string& folder) {
    std::set<std::string> files;
    std::error_code failure, ignored;
    for (const auto& entry : fs::directory_iterator(folder, failure))
        if (!entry.path().filename().string().starts_with('.') && entry.is_regular_file(ignored))
            files.insert(entry.path().string());
    if (files.empty())
        throw Error("cannot read the folder {}: {}", folder,
                    failure ? failure.message() : "it holds no files");
    return {files.begin(), files.end()};
}

NumberedName named_for(const std::string& input, NumberedName output) {
    constexpr std::string_view placeholder = "{name}";
    const std::string stem = fs::path(input).stem().string();
    for (std::string* part : {&output.before, &output.after})
        for (std::size_t at = 0; (at = part->find(placeholder, at)) != std::string::npos; at += stem.size())
            part->replace(at, placeholder.size(), stem);
    return output;
}

/// The paths that a batch reads or writes, each with a description of its owner for error messages.
class PathClaims {
public:
    void add(const std::string& path, const std::string& owner) {
        owners_.emplace(canonical_path(path), owner);
    }

    /// Returns the owner of a path that `output` could overwrite, unless that owner is `self`.
    std::optional<std::string> conflict_with(NumberedName output, const std::string& self) const {
        if (output.is_numbered()) {
            // A letter stands in for the number, so that the text before it is resolved as part of a file
            // name.
            output.before = canonical_path(output.before + "x");
            output.before.pop_back();
        }
        const std::string start = output.is_numbered() ? output.before : canonical_path(output.before);
        for (auto claim = owners_.lower_bound(start);
             claim != owners_.end() && claim->first.starts_with(start); ++claim) {
            if (!output.is_numbered() && claim->first != start) break;
            if (claim->second != self && (!output.is_numbered() || output.number_in(claim->first)))
                return claim->second;
        }
        return std::nullopt;
    }

private:
    std::multimap<std::string, std::string> owners_;
};

}  // namespace

std::vector<BatchItem> plan_batch(const Strings& files_or_folders, const NumberedName& output,
                                  const Strings& other_inputs, bool may_replace_own_input) {
    std::vector<BatchItem> items;
    std::set<std::string> seen;
    for (const std::string& given : files_or_folders) {
        std::error_code ignored;
        for (const std::string& file : fs::is_directory(given, ignored) ? files_in(given) : Strings{given})
            if (seen.insert(fs::path(file).lexically_normal().string()).second)
                items.push_back({file, named_for(file, output)});
    }
    PathClaims claims;
    const auto result_for = [](const BatchItem& item) { return "the result for " + item.input; };
    for (const std::string& input : other_inputs) claims.add(input, "the input " + input);
    for (const BatchItem& item : items)
        claims.add(item.input, may_replace_own_input ? result_for(item) : "the input " + item.input);
    for (const BatchItem& item : items) claims.add(item.output.with(0), result_for(item));
    for (const BatchItem& item : items) {
        if (const auto conflict = claims.conflict_with(item.output, result_for(item)))
            throw Error(
                "{} would replace {}, so nothing is written; give each a name of its own, as in -o "
                "'results/{{name}}.png'",
                result_for(item), *conflict);
    }
    return items;
}

Strings find_chains(const Strings& files_or_folders) {
    std::set<std::string> chains;
    for (const std::string& given : files_or_folders) {
        const std::size_t before = chains.size();
        std::error_code failure;
        if (!fs::is_directory(given, failure)) {
            chains.insert(given);
            continue;
        }
        for (fs::recursive_directory_iterator
                 entry(given, fs::directory_options::skip_permission_denied, failure),
             end;
             entry != end; entry.increment(failure)) {
            if (entry->path().filename().string().starts_with('.'))
                entry.disable_recursion_pending();
            else if (is_chain_file(entry->path().string()))
                chains.insert(entry->path().string());
        }
        if (failure || chains.size() == before)
            throw Error("cannot mark the folder {}: {}", given,
                        failure ? failure.message() : "it holds no .toml chain");
    }
    return {chains.begin(), chains.end()};
}

void AutomaticLimitSpread::add(const Chain& chain, const Graph& resolved) {
    for (const StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            const Value* value = find_value(resolved, use.name, parameter.name);
            if (!std::holds_alternative<AutomaticLimit>(use.values[i]) || value == nullptr) continue;
            const double number = std::get<double>(*value);
            const Limit first{parameter.type == Parameter::Type::RangeMax, {number, number}};
            limits_.try_emplace(use.name + "." + parameter.name, first)
                .first->second.seen.include(first.seen);
        }
    }
}

std::string AutomaticLimitSpread::warning() const {
    if (std::ranges::all_of(
            limits_, [](const auto& entry) { return entry.second.seen.low == entry.second.seen.high; }))
        return {};
    std::string text =
        "each file has an automatic range of its own, so the results cannot be compared. For one range, add";
    for (const auto& [name, limit] : limits_)
        text += fmt::format(" --set {}={}", name,
                            static_cast<float>(limit.is_upper ? limit.seen.high : limit.seen.low));
    return text;
}

}  // namespace cleave
