#pragma once

#include <functional>
#include <string_view>

#include "model/code/layout.hpp"
#include "model/machine/machine.hpp"

// These are OpenCL's own functions, as the model runs them.
namespace cleave::model {

/// One call of a built-in function in a kernel's code.
struct BuiltInCall {
    const typed::Module& module;
    const typed::Expression& code;
    Site site;
    bool is_result_tested = false;  ///< it is an atomic whose result decides a branch

    std::string_view name() const { return code.name; }
    std::size_t arity() const { return code.operands.size(); }
    const typed::Type& result() const { return module.type_of(code); }
    const typed::Type& argument(std::size_t index) const { return module.type_of(code.operands.at(index)); }
    const typed::Type& pointee(std::size_t index) const { return module.types[argument(index).element]; }
};

using Arguments = std::vector<Value>;
using BuiltIn = std::function<Value(Machine&, const Arguments&)>;

/// Each of these returns an empty function if it does not know the name.
BuiltIn find_built_in(const BuiltInCall& call);

BuiltIn work_item_function(const BuiltInCall& call);
BuiltIn synchronising_function(const BuiltInCall& call);
BuiltIn group_copy_function(const BuiltInCall& call);
BuiltIn atomic_function(const BuiltInCall& call);
BuiltIn integer_function(const BuiltInCall& call);
BuiltIn real_function(const BuiltInCall& call);
BuiltIn geometric_function(const BuiltInCall& call);
BuiltIn selecting_function(const BuiltInCall& call);
BuiltIn converting_function(const BuiltInCall& call);
BuiltIn vector_access_function(const BuiltInCall& call);
BuiltIn image_function(const BuiltInCall& call);

/// Returns whether a function is an AccessKind::CheckingAtomic, whatever is done with its result.
bool is_checking_atomic(std::string_view name);

/// Returns a built-in that applies a function of three Bits to each component. A missing argument repeats the
/// last.
template <typename Function>
BuiltIn for_components(const BuiltInCall& call, Work work, Function function) {
    return [=, site = call.site, count = call.result().count](Machine& machine, const Arguments& given) {
        const auto nth = [&](std::size_t n) -> const Value& { return given[std::min(n, given.size() - 1)]; };
        Value value(count);
        for (std::size_t i = 0; i < count; ++i)
            value[i] = compute(machine.mask, function, component(nth(0), i), component(nth(1), i),
                               component(nth(2), i));
        return machine.operated(site, std::move(value), work);
    };
}

}  // namespace cleave::model
