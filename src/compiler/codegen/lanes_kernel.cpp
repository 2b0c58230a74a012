#include "compiler/codegen/lanes_kernel.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "compiler/codegen/kernel_template.hpp"
#include "compiler/lanes/entry.hpp"
#include "compiler/lanes/several_rows.hpp"

namespace cleave {
namespace {

/// A fused stage is called instead of inlined if its further copies would add more than this many operations.
constexpr std::size_t max_copied_weight = 800;

/// Writes the stages of one kernel, each in the forms that its readers need.
class LanesKernelWriter {
public:
    LanesKernelWriter(const KernelDescription& kernel, const std::vector<TypedPass>& passes)
        : kernel_(kernel) {
        for (const KernelDescription::Function& function : kernel.functions) {
            lanes::Program::Options options{.suffix = function.suffix, .reports_rows_read = kernel.in_tiles};
            for (const KernelDescription::Input& input : function.inputs)
                if (!kernel.is_kept(input.picture.id))
                    options.read_weight = std::max(options.read_weight, weights_[input.picture.id]);
            const typed::Module* module = passes[programs_.size()].module.get();
            if (const int rows = rows_of(function); rows > 1)
                module = &rewritten_.emplace_back(lanes::with_several_rows(*module, *function.pass, rows));
            lanes::Program& program = programs_.emplace_back(*module, options);
            for (const KernelDescription::Result& result : function.results)
                weights_[result.picture.id] = entry_for(program, *function.pass, lanes::Access::Lanes).weight;
        }
    }

    std::string write(const Catalogue& catalogue) {
        if (kernel_.functions.empty()) ++reads_[kernel_.target->id][lanes::Access::Lanes];
        FilledParts parts{.calls = std::vector<TemplateObject>(kernel_.functions.size())};
        // A stage's readers come after it, and they decide its forms.
        TemplateList stages(kernel_.functions.size());
        for (std::size_t i = stages.size(); i-- > 0;)
            stages[i] = stage_data(kernel_.functions[i], programs_[i], parts.calls[i]);
        for (const KernelDescription::Loop& loop : kernel_.loops) parts.checks.push_back(checks_in(loop));
        const auto load = [&](const KernelDescription::Picture& picture) {
            TemplateObject values = picture_data(picture, lanes::Access::Lanes);
            const bool is_kept = kernel_.is_kept(picture.id);
            values.insert(
                {{"is_kept", is_kept},
                 {"is_read_in_lanes", !is_kept && reads_[picture.id].contains(lanes::Access::Lanes)},
                 {"is_gathered", !is_kept && reads_[picture.id].contains(lanes::Access::Gather)}});
            return values;
        };
        parts.headers = strings_of(headers_, [](const std::string& name) { return "lanes/" + name; });
        parts.values = {{"lanes", true},
                        {"stages", stages},
                        {"remembers", headers_.contains("recent_results.h")},
                        {"loads", list_of(kernel_.loads, load)}};
        return fill_templates(kernel_, std::move(parts), catalogue);
    }

private:
    int rows_of(const KernelDescription::Function& function) const {
        for (const KernelDescription::Loop& loop : kernel_.loops)
            if (kernel_.calls(loop, function)) return loop.rows;
        return 1;
    }

    KernelDescription::Loop::Checks checks_in(const KernelDescription::Loop& loop) {
        using enum KernelDescription::Loop::Checks;
        std::size_t weight = 0;
        for (const KernelDescription::Function& function : kernel_.functions)
            if (kernel_.calls(loop, function)) weight += weights_[function.id()];
        return loop.checks == OutsideInterior &&
                       static_cast<double>(weight) > KernelDescription::Loop::max_doubled_weight
                   ? Everywhere
                   : loop.checks;
    }

    /// Sets `call` to the form that a loop calls.
    TemplateObject stage_data(const KernelDescription::Function& function, lanes::Program& program,
                              TemplateObject& call) {
        std::vector<const lanes::Specialisation*> entries;
        TemplateList forms;
        std::map<lanes::Access, std::size_t> counts;
        if (kernel_.is_kept(function) || function.is_written()) ++counts[lanes::Access::Lanes];
        for (const KernelDescription::Result& result : function.results)
            for (const auto& [access, count] : reads_[result.picture.id])
                if (!kernel_.is_kept(result.picture.id)) counts[access] += count;
        for (const auto& [access, count] : counts) {
            entries.push_back(&entry_for(program, *function.pass, access));
            TemplateObject form = form_data(function, program, access, *entries.back(), count);
            if (access == lanes::Access::Lanes) {
                // Only a stage that gathers can gain from knowing that x is a multiple of four.
                const std::size_t gathers = gathers_in(*entries.back());
                const lanes::Specialisation& aligned =
                    entry_for(program, *function.pass, access, gathers > 0);
                const bool gains = gathers_in(aligned) < gathers;
                if (gains) entries.push_back(&aligned);
                form.insert({{"aligned", gains}, {"aligned_entry", aligned.name}});
                call = form;
            }
            forms.emplace_back(form);
        }
        std::set<Read> reads;
        for (const lanes::Specialisation* each : lanes::Program::with_callees(entries)) {
            headers_.insert(each->headers.begin(), each->headers.end());
            reads.insert(each->reads.begin(), each->reads.end());
            for (const Read& read : each->reads)
                for (const KernelDescription::Input& input : function.inputs)
                    ++reads_[input.picture.id][read.second];
        }
        TemplateObject values = readers_data(function, reads);
        values.insert({{"source", program.source(entries)}, {"forms", forms}});
        return values;
    }

    static std::size_t gathers_in(const lanes::Specialisation& entry) {
        std::size_t gathers = 0;
        for (const lanes::Specialisation* each : lanes::Program::with_callees({&entry}))
            gathers += std::ranges::count(each->reads, lanes::Access::Gather, &Read::second);
        return gathers;
    }

    TemplateObject form_data(const KernelDescription::Function& function, lanes::Program& program,
                             lanes::Access access, const lanes::Specialisation& entry,
                             std::size_t reads) const {
        Strings arguments = function.arguments;
        for (std::size_t i = 0; i < arguments.size() && access == lanes::Access::Gather; ++i)
            if (is_in_word_list(arguments[i], "x y") && function.pass->function().arguments[i].is("uint"))
                arguments[i] = fmt::format("as_uint16({})", arguments[i]);
        if (entry.remembers) arguments.emplace_back("k->recent");
        const typed::Module& module = program.module();
        const typed::Function& own =
            module.functions[module.find_entry(function.pass->function().name).value()];
        const auto type_of = [&](typed::TypeId type) {
            return program.declaration(type, {entry.result}, "", own.body.position);
        };
        TemplateObject values = function_data(kernel_, function, access, type_of(own.result));
        if (rows_of(function) > 1) {
            values["returns"] = type_of(own.result);
            values["one_row"] = type_of(module.types[own.result].fields[0].type);
            values["shares_rows"] = true;
        }
        values.insert(
            {{"inlining", (reads - 1) * entry.weight <= max_copied_weight ? "INLINE" : "NOT_INLINED"},
             {"entry", entry.name},
             {"arguments", fmt::format("{}", fmt::join(arguments, ", "))}});
        return values;
    }

    const KernelDescription& kernel_;
    std::deque<typed::Module> rewritten_;  // for several rows at once
    std::deque<lanes::Program> programs_;
    std::map<std::string, std::size_t> weights_;  // by picture
    std::map<std::string, std::map<lanes::Access, std::size_t>>
        reads_;  // how many places read it in each way
    std::set<std::string> headers_{"edges.h", "storage.h"};
};

}  // namespace

std::string write_in_lanes(const KernelDescription& kernel, const std::vector<TypedPass>& passes,
                           const Catalogue& catalogue) {
    return LanesKernelWriter(kernel, passes).write(catalogue);
}

}  // namespace cleave
