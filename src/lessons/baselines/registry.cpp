#include <array>

#include "core/strings.hpp"
#include "lessons/baselines/functions.hpp"

namespace cleave::host {
namespace {

struct Entry {
    std::string_view name;
    Function function;
};

constexpr std::array<Entry, 5> registry{{
    {"border_strips", border_strips},
    {"contrast", contrast},
    {"disc_naive", disc_naive},
    {"disc_tuned", disc_tuned},
    {"vignette", vignette},
}};

}  // namespace

Function function_named(const std::string& name) {
    return registry[require_name(names_of(registry, &Entry::name), name, "host function")].function;
}

}  // namespace cleave::host
