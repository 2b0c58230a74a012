#pragma once

#include <kainjow/mustache.hpp>

#include <string>
#include <string_view>

#include <set>

#include "compiler/codegen/kernel_writer.hpp"
#include "compiler/lanes/program.hpp"

// These are the parts of filling in a kernel's templates that are the same with lanes and without.
namespace cleave {

using TemplateData = kainjow::mustache::data;
using TemplateList = kainjow::mustache::list;
using TemplateObject = kainjow::mustache::object;

template <typename Items, typename Convert>
TemplateList list_of(const Items& items, Convert convert) {
    TemplateList list;
    for (const auto& item : items) list.emplace_back(convert(item));
    return list;
}

TemplateObject picture_data(const KernelDescription::Picture& picture, lanes::Access access);

/// Describes a function's results and inputs, and the structs that it takes. `returns` is the type of its
/// call.
TemplateObject function_data(const KernelDescription& kernel, const KernelDescription::Function& function,
                             lanes::Access access, const std::string& returns);

/// One way in which a stage reads: a helper, such as "value_at", and how its lanes' places differ.
using Read = std::pair<std::string, lanes::Access>;

/// Describes the functions through which a stage's helpers read its inputs, within their edges and beyond.
TemplateObject readers_data(const KernelDescription::Function& function, const std::set<Read>& reads);

/// The parts of a kernel that differ with lanes and without.
struct FilledParts {
    Strings headers;                    ///< in kernels/engine
    TemplateObject values;              ///< describes the stages, and may replace any of the usual values
    std::vector<TemplateObject> calls;  ///< for each function, the form that a loop would call
    std::vector<KernelDescription::Loop::Checks> checks;  ///< for each loop
};

/// Returns a kernel's whole source.
std::string fill_templates(const KernelDescription& kernel, FilledParts parts, const Catalogue& catalogue);

}  // namespace cleave
