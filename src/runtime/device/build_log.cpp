#include "runtime/device/build_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>

#include "language/opencl_c/includes.hpp"

namespace cleave {

std::string follow_line_directives(const std::string& log, const std::string& source) {
    constexpr std::string_view whole_source = "<kernel>:";
    if (log.find(whole_source) == std::string::npos) return log;
    const std::regex directive(R"re(#line (\d{1,9}) "(.{0,1000})")re");
    std::map<std::string, std::string> places;
    std::string file = "<generated>";
    std::istringstream source_lines(source);
    int number = 1;
    for (std::string line; std::getline(source_lines, line);) {
        places.emplace(fmt::format("{}{}", whole_source, places.size() + 1),
                       fmt::format("{}:{}", file, number++));
        if (std::smatch parts; std::regex_match(line, parts, directive)) {
            number = std::stoi(parts.str(1));
            file = parts.str(2);
        }
    }
    std::string followed;
    std::istringstream log_lines(log);
    for (std::string line; std::getline(log_lines, line);) {
        const auto place = places.find(line.substr(0, line.find(':', whole_source.size())));
        if (place != places.end()) line.replace(0, place->first.size(), place->second);
        followed += line + '\n';
    }
    return followed;
}

BuildLog read_build_log(const std::string& log, const std::string& origin) {
    constexpr std::size_t longest_line = 1000;  // std::regex recurses for each character
    // PoCL puts "error:" first, and may add where a macro was spelled; other drivers write as Clang does.
    const std::regex pocl(R"((error|warning): (.+?:\d+:\d+)(?: <Spelling=.*?>)?: (.*))");
    const std::regex clang(R"((.+?:\d+:\d+): (?:fatal )?(error|warning): (.*))");
    const std::regex renaming(R"(__\d+\b)");

    BuildLog result;
    Strings engine_errors;
    const auto add = [](Strings& list, const std::string& line) {
        if (std::ranges::count(list, line) == 0) list.push_back(line);
    };
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        line.resize(std::min(line.size(), longest_line));
        std::smatch parts;
        const bool kind_first = std::regex_match(line, parts, pocl);
        if (!kind_first && !std::regex_match(line, parts, clang)) continue;
        const std::string kind = parts.str(kind_first ? 1 : 2), place = parts.str(kind_first ? 2 : 1);
        const std::string text = std::regex_replace(parts.str(3), renaming, "");
        if (text.ends_with("changes the ABI"))
            continue;  // of the engine's lanes, on a CPU with narrower vectors
        if (origin.empty() || !(place.starts_with(built_in_prefix) || place.starts_with("<generated>")))
            add(kind == "error" ? result.errors : result.warnings,
                fmt::format("{}: {}: {}", place, kind, text));
        else if (kind == "error")
            add(engine_errors, fmt::format("{}: error: {}", origin, text));
    }
    if (result.errors.empty()) result.errors = engine_errors;
    return result;
}

}  // namespace cleave
