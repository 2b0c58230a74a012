#include "language/signature/entry_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "core/error.hpp"
#include "language/signature/kernel_usage.hpp"
#include "language/stage.hpp"

namespace cleave {
namespace {

bool is_input_picture(const typed::Module& module, std::size_t function, std::size_t index) {
    const typed::Argument& argument = module.functions[function].arguments[index];
    if (argument.is("Image") || argument.is_read_only) return true;
    if (argument.points_into != typed::AddressSpace::Global) return false;
    const KernelUsage::Argument use = usage_of(module, function).arguments[index];
    return use.is_read && !use.is_written;
}

/// Returns whether `reader` uses a result of `earlier`. It does so by naming an input picture after that
/// result or after its coarser level, or by making that result the input's default.
bool reads(const typed::Module& module, std::size_t reader, std::size_t earlier, bool has_levels) {
    if (earlier >= reader) return false;
    const std::vector<typed::Argument>& arguments = module.functions[reader].arguments;
    for (const std::string& result : result_names(module, module.functions[earlier])) {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const std::string stated = stated_default(arguments[i]);
            const bool names_it = arguments[i].name == result ||
                                  stated.substr(0, stated.find('[')) == result ||
                                  (has_levels && arguments[i].name == result + std::string(coarser_suffix));
            if (names_it && is_input_picture(module, reader, i)) return true;
        }
    }
    return false;
}

bool declares_levels(const toml::table& directives) {
    return std::any_of(directives.cbegin(), directives.cend(), [](const auto& entry) {
        return lower_case(entry.first.str()) == "levels" && !entry.second.is_table();
    });
}

/// Returns the kernels that an `on_cpu` key names. They replace other kernels, and are not stages themselves.
Strings cpu_kernel_names(const toml::table& directives) {
    Strings cpu_kernels;
    for (const auto& [key, node] : directives) {
        if (node.is_table())
            std::ranges::copy(cpu_kernel_names(*node.as_table()), std::back_inserter(cpu_kernels));
        if (lower_case(key.str()) == "on_cpu") cpu_kernels.push_back(node.value_or(std::string()));
    }
    return cpu_kernels;
}

std::vector<std::size_t> entries_in(const typed::Module& module) {
    std::vector<std::size_t> entries;
    for (std::size_t i = 0; i < module.functions.size(); ++i)
        if (module.functions[i].role != typed::Function::Role::Helper) entries.push_back(i);
    return entries;
}

std::size_t only_unread(const typed::Module& module, const toml::table& directives, const std::string& path) {
    const Strings cpu_kernels = cpu_kernel_names(directives);
    const std::vector<std::size_t> entries = entries_in(module);
    Strings unread;
    for (const std::size_t entry : entries)
        if (!find_name(cpu_kernels, module.functions[entry].name) &&
            std::ranges::none_of(entries, [&](std::size_t other) {
                return reads(module, other, entry, declares_levels(directives));
            }))
            unread.push_back(module.functions[entry].name);
    if (unread.size() > 1)
        throw Error("{0} holds {1}; name one, as {0}:{2}", path, fmt::join(unread, ", "), unread[0]);
    return unread.empty() ? entries.back() : *module.find_entry(unread[0]);
}

EntryChoice named_entry(const typed::Module& module, std::string_view wanted, const std::string& path) {
    const std::vector<std::size_t> entries = entries_in(module);
    const Strings names = entry_names(module);
    if (const auto index = find_name(names, wanted)) return {{entries[*index]}};
    std::vector<std::size_t> writers;
    const auto is_wanted_output = [&](const typed::Argument& argument) {
        return argument.name == wanted &&
               (argument.is_write_only ||
                (argument.points_into == typed::AddressSpace::Global && !argument.is_read_only));
    };
    for (const std::size_t entry : entries)
        if (std::ranges::any_of(module.functions[entry].arguments, is_wanted_output) ||
            std::ranges::count(result_names(module, module.functions[entry]), wanted) > 0)
            writers.push_back(entry);
    if (writers.size() > 1)
        throw Error("{}: several kernels have an output called '{}'; give it a name of its own", path,
                    wanted);
    if (writers.empty()) throw Error("{}: {}", path, unknown_name("stage", wanted, names));
    return {writers, std::string(wanted)};
}

}  // namespace

Strings entry_names(const typed::Module& module) {
    return strings_of(entries_in(module), [&](std::size_t entry) { return module.functions[entry].name; });
}

Strings result_names(const typed::Module& module, const typed::Function& function) {
    if (function.role == typed::Function::Role::Helper) return {};
    Strings names = strings_of(module.types[function.result].fields, &typed::Field::name);
    names.insert(names.begin(), function.name);
    return names;
}

std::string stated_default(const typed::Argument& argument) {
    if (!argument.comment.starts_with('=')) return {};
    const auto words = split(std::string_view(argument.comment).substr(1), " \t,;:");
    return words.empty() ? "" : std::string(words[0]);
}

EntryChoice choose_entry(const typed::Module& module, std::string_view wanted, const toml::table& directives,
                         const std::string& path) {
    constexpr std::size_t max_passes = 64;
    const std::vector<std::size_t> entries = entries_in(module);
    if (entries.empty())
        throw Error(SourceLocation{path, 1},
                    "there is no `kernel` or `stage` function here; `cleave new` writes one to start from");
    EntryChoice choice = wanted.empty() ? EntryChoice{{only_unread(module, directives, path)}}
                                        : named_entry(module, wanted, path);
    std::vector<std::size_t>& passes = choice.passes;
    for (auto entry = entries.rbegin(); entry != entries.rend() && passes.size() <= max_passes; ++entry)
        if (std::ranges::any_of(passes, [&](std::size_t reader) {
                return reads(module, reader, *entry, declares_levels(directives));
            }))
            passes.insert(passes.begin(), *entry);
    if (passes.size() > max_passes)
        throw Error(module.functions[passes.back()].origin, "a stage may have at most {} passes", max_passes);
    return choice;
}

}  // namespace cleave
