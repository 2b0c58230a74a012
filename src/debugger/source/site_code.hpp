#pragma once

#include <functional>
#include <map>
#include <string>

#include "debugger/source/function_text.hpp"
#include "debugger/source/sites.hpp"
#include "debugger/source/source_edits.hpp"

namespace cleave {

/// Puts calls of the functions in kernels/engine/debugger at the sites of a source. It adds no lines.
class SiteCode {
public:
    /// Returns the number to pass with one element of a value, or nothing to leave the value out.
    using Place = std::function<std::optional<std::size_t>(const NamedValue& value, std::size_t element)>;

    explicit SiteCode(SourceEdits& edits) : edits_(edits) {}

    /// Makes each run of the site evaluate `call` first.
    void add_count(const FunctionText& text, const CountSite& site, const std::string& call);
    /// A struct's `return` is blanked out in `source`, since the struct has to get a name first.
    void add_values(const FunctionText& text, const ValueSite& site, const Place& place, std::string& source);
    void add_write(const FunctionText& text, const WriteSite& site);

    /// Returns the definitions of the functions that keep the values.
    std::string definitions() const;

private:
    /// Returns the start of a call that keeps a value, up to its last argument.
    std::string keeping(const NumberType& type, std::size_t place, int change = 0);

    SourceEdits& edits_;
    std::map<std::string, std::string> keepers_, steppers_;  // the definitions, by name
};

}  // namespace cleave
