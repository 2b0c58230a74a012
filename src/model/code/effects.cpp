#include "model/code/effects.hpp"

#include <algorithm>
#include <set>

namespace cleave::model {
namespace {

/// Looks at the expression itself, and not at its operands. A built-in has an effect only if it has no
/// result, or takes a pointer.
bool is_call_with_effects(const typed::Module& module, const typed::Expression& code) {
    using Kind = typed::Expression::Kind;
    if (code.kind != Kind::BuiltIn) return code.kind == Kind::Call || code.kind == Kind::Unsupported;
    return !module.type_of(code).is_number() ||
           std::ranges::any_of(code.operands, [&](const typed::Expression& each) {
               return module.type_of(each).is_pointer();
           });
}

}  // namespace

bool has_effects(const typed::Module& module, const typed::Expression& code) {
    bool has_any = false;
    for_each_expression(code, [&](const typed::Expression& part) {
        has_any |= part.kind == typed::Expression::Kind::Assign || is_call_with_effects(module, part);
    });
    return has_any;
}

std::optional<std::vector<const typed::Expression*>> only_assignments(const typed::Module& module,
                                                                      const typed::Statement& code) {
    using Kind = typed::Expression::Kind;
    using enum typed::Statement::Kind;
    bool does_more = false;
    std::set<std::size_t> declared;
    for_each_statement(code, [&](const typed::Statement& part) {
        if (part.kind == Declare) declared.insert(part.variable);
        does_more |= part.kind != Block && part.kind != Declare && part.kind != Evaluate && part.kind != If;
    });
    std::vector<const typed::Expression*> places;
    for_each_expression(code, [&](const typed::Expression& part) {
        does_more |= is_call_with_effects(module, part);
        if (part.kind != Kind::Assign) return;
        if (const typed::Expression& whole = whole_of(part.operands[0]);
            whole.kind != Kind::Variable || !declared.contains(whole.index))
            places.push_back(part.operands.data());
    });
    return does_more ? std::nullopt : std::optional(places);
}

}  // namespace cleave::model
