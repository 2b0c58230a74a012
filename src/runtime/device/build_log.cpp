#include "runtime/device/build_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>
#include <string_view>

#include "language/includes.hpp"

namespace cleave {

std::string follow_line_directives(const std::string& log, const std::string& source) {
    constexpr std::string_view whole_source = "<kernel>:";
    if (log.find(whole_source) == std::string::npos) return log;
    const std::regex directive(R"re(#line (\d{1,9}) "(.{0,1000})")re");
    std::map<std::string, std::string> locations;
    std::string file = "<generated>";
    std::istringstream source_lines(source);
    int number = 1;
    for (std::string line; std::getline(source_lines, line);) {
        locations.emplace(fmt::format("{}{}", whole_source, locations.size() + 1),
                          fmt::format("{}:{}", file, number++));
        if (std::smatch parts; std::regex_match(line, parts, directive)) {
            number = std::stoi(parts.str(1));
            file = parts.str(2);
        }
    }
    std::string followed;
    std::istringstream log_lines(log);
    for (std::string line; std::getline(log_lines, line);) {
        const auto place = locations.find(line.substr(0, line.find(':', whole_source.size())));
        if (place != locations.end()) line.replace(0, place->first.size(), place->second);
        followed += line + '\n';
    }
    return followed;
}

Diagnostics errors_in_log(const std::string& log, const std::optional<SourceLocation>& origin) {
    constexpr std::size_t max_line_length = 1000;  // std::regex recurses for each character
    // PoCL puts "error:" first, and may add where a macro was spelled. Other drivers use Clang's format.
    const std::regex pocl(R"((error): (.+?):(\d{1,9}):(\d{1,9})(?: <Spelling=.*?>)?: (.*))");
    const std::regex clang(R"((.+?):(\d{1,9}):(\d{1,9}): (?:fatal )?(error): (.*))");
    const std::regex renaming(R"(__\d+\b)");
    Diagnostics errors, engine_errors;
    const auto add = [](Diagnostics& list, const Diagnostic& diagnostic) {
        if (std::ranges::count(list, diagnostic) == 0) list.push_back(diagnostic);
    };
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        line.resize(std::min(line.size(), max_line_length));
        std::smatch parts;
        const bool kind_first = std::regex_match(line, parts, pocl);
        if (!kind_first && !std::regex_match(line, parts, clang)) continue;
        const int first = kind_first ? 2 : 1;
        const SourceLocation place{parts.str(first), std::stoi(parts.str(first + 1)),
                                   std::stoi(parts.str(first + 2))};
        const std::string text = std::regex_replace(parts.str(5), renaming, "");
        if (!origin || !(place.file.starts_with(built_in_prefix) || place.file == "<generated>"))
            add(errors, {Diagnostic::Severity::Error, place, text});
        else
            add(engine_errors, {Diagnostic::Severity::Error, origin, text});
    }
    return errors.empty() ? engine_errors : errors;
}

}  // namespace cleave
