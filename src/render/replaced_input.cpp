#include "render/replaced_input.hpp"

#include <filesystem>
#include <map>

namespace cleave {
namespace {

Strings files_read_by(const Request& request) {
    Strings files;
    for (const Input& input : request.inputs) {
        files.push_back(input.name);
        if (input.frame_source)
            files.insert(files.end(), input.frame_source->files.begin(), input.frame_source->files.end());
    }
    for (const StageUse& use : request.chain.stages) {
        files.push_back(use.stage->path);
        for (std::size_t i = 0; i < use.values.size(); ++i)
            if (use.stage->parameters[i].type == Parameter::Type::Cube)
                files.push_back(to_text(use.values[i]));
    }
    return files;
}

}  // namespace

// Two names for the same file have the same modification time. Grouping by that time avoids comparing
// thousands of frames in pairs.
std::optional<std::string> replaced_input(const Strings& outputs, const Request& request) {
    namespace fs = std::filesystem;
    std::error_code failure;
    std::multimap<fs::file_time_type, std::string> existing;
    for (const std::string& output : outputs)
        if (fs::is_regular_file(output, failure))
            existing.emplace(fs::last_write_time(output, failure), output);
    if (existing.empty()) return std::nullopt;
    for (const std::string& file : files_read_by(request))
        for (auto [same, end] = existing.equal_range(fs::last_write_time(file, failure)); same != end; ++same)
            if (fs::equivalent(file, same->second, failure)) return file;
    return std::nullopt;
}

}  // namespace cleave
