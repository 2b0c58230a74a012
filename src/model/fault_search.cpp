#include "model/fault_search.hpp"

#include <algorithm>

#include "core/mapped.hpp"
#include "model/model.hpp"

namespace cleave::model {

void FaultSearch::search(const Request& request, const std::string& setting) {
    Request modelled = request;
    if (modelled.shape && modelled.shape->device_class == DeviceClass::Cpu) modelled.shape.reset();
    add(find_faults(engine_, modelled), setting);
    const auto has_own_for_cpu = [](const Node& node) {
        return node.is_computed() && node.is_users_stage() && node.pass().on_cpu;
    };
    if (std::ranges::none_of(graph_of(request, engine_.catalogue()), has_own_for_cpu)) return;
    modelled.shape = Shape{DeviceClass::Cpu};
    add(find_faults(engine_, modelled), setting);
}

void FaultSearch::add(const Report& report, const std::string& setting) {
    for (Finding finding : report.findings()) {
        if (!setting.empty()) finding.message += fmt::format(" (with {})", setting);
        add_if_new(findings_, finding);
    }
    for (const KernelReport& kernel : report.kernels) {
        has_sampled_ |= kernel.is_sampled();
        const std::pair key{kernel.kernel, kernel.stages};
        if (!kernel.not_checked)
            checked_.insert(key);
        else if (kernel.was_too_long)
            unchecked_.try_emplace(key, *kernel.not_checked);
        else if (refused_.insert(key).second)
            unchecked_.insert_or_assign(key, *kernel.not_checked);
    }
}

Diagnostics FaultSearch::not_checked() const {
    Diagnostics notes;
    for (const auto& [kernel, note] : unchecked_)
        if ((refused_.contains(kernel) || !checked_.contains(kernel)) && std::ranges::count(notes, note) == 0)
            notes.push_back(note);
    return notes;
}

void require_no_findings(const std::vector<Finding>& findings) {
    if (!findings.empty())
        throw CodeError(mapped(findings, [](const Finding& finding) { return finding.as_error(); }));
}

}  // namespace cleave::model
