#include "compute/build_log.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/names.hpp"

namespace cleave {

std::string tidy_build_log(const std::string& log) {
    constexpr std::size_t longest_line = 1000;  // std::regex recurses for each character
    // PoCL puts "error:" first, and may add where a macro was spelled; other drivers write as Clang does.
    const std::regex pocl(R"(error: (.+?:\d+:\d+)(?: <Spelling=.*?>)?: (.*))");
    const std::regex clang(R"((.+?:\d+:\d+): (?:fatal )?error: (.*))");
    Names errors;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        line.resize(std::min(line.size(), longest_line));
        std::smatch parts;
        if (!std::regex_match(line, parts, pocl) && !std::regex_match(line, parts, clang)) continue;
        const std::string error = fmt::format("{}: error: {}", parts.str(1), parts.str(2));
        if (std::ranges::count(errors, error) == 0) errors.push_back(error);
    }
    return errors.empty() ? std::string(trimmed(log)) : fmt::format("{}", fmt::join(errors, "\n"));
}

}  // namespace cleave
