#pragma once

#include <kainjow/mustache.hpp>

#include <string>
#include <string_view>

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

/// Returns the type in which a kernel has the pixels of one read.
std::string pixel_type(Format format, lanes::Access access);

TemplateObject picture_data(const KernelDescription::Picture& picture, lanes::Access access);

/// Describes a function's result and inputs, and the structs that it takes.
TemplateObject function_data(const KernelDescription::Function& function, lanes::Access access);

/// Describes the function through which a stage's helper, such as "value_at", reads the stage's inputs.
TemplateObject reader_data(const KernelDescription::Function& function, const std::string& helper,
                           lanes::Access access);

/// Returns a kernel's whole source. `body` names the template that defines its `compute`, and `values` has
/// what that template needs. They replace any of the usual values that have the same names.
std::string fill_templates(const KernelDescription& kernel, const std::string& headers, std::string_view body,
                           TemplateObject values, const Catalogue& catalogue);

}  // namespace cleave
