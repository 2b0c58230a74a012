// Reads the layer's settings from environment variables.

#include "modes.hpp"

#include "violation.hpp"

#include <cstdlib>
#include <map>
#include <sstream>
#include <string>

namespace sharing_layer {

Modes modes_from_environment() {
    Modes modes;
    const std::map<std::string, bool*> switches = {
        {"bgra", &modes.bgra},
        {"null-device", &modes.null_device},
        {"context-9999", &modes.context_9999},
        {"texture-fails", &modes.texture_fails},
        {"wrong-pixels", &modes.wrong_pixels},
        {"null-gl-sync", &modes.null_gl_sync},
        {"late-alloc-failure", &modes.late_alloc_failure},
        {"no-arg-info", &modes.no_arg_info},
        {"gpu", &modes.gpu},
        {"small-groups", &modes.small_groups},
        {"no-images", &modes.no_images},
        {"no-doubles", &modes.no_doubles},
        {"unlisted-doubles", &modes.unlisted_doubles},
        {"small-local", &modes.small_local},
        {"small-memory", &modes.small_memory},
        {"lose-device", &modes.lose_device},
        {"gl-query-crashes", &modes.gl_query_crashes},
        {"crash", &modes.crash},
        {"hang", &modes.hang},
        {"gpu-beside-cpu", &modes.gpu_beside_cpu},
        {"waits-at-draw", &modes.waits_at_draw},
        {"slow-clock", &modes.slow_clock},
        {"no-clock", &modes.no_clock},
        {"mesa", &modes.mesa},
        {"early-finish", &modes.early_finish},
        {"spoil-reads", &modes.spoil_reads},
        {"spoil-rectangles", &modes.spoil_rectangles},
        {"spoil-maps", &modes.spoil_maps},
        {"spoil-images", &modes.spoil_images},
        {"spoil-launches", &modes.spoil_launches},
        {"whole-writes", &modes.whole_writes},
        {"drop-acquire", &modes.drop_acquire},
        {"drop-release", &modes.drop_release},
        {"drop-wait", &modes.drop_wait},
        {"drop-glfinish", &modes.drop_glfinish},
    };
    const std::map<std::string, std::size_t*> numbers = {
        {"slow-cpu-ms", &modes.slow_cpu_ms},     {"kernel-group", &modes.kernel_group},
        {"private-bytes", &modes.private_bytes}, {"watchdog-ms", &modes.watchdog_ms},
        {"monitor-hz", &modes.monitor_hz},
    };
    const char* setting = std::getenv("CLEAVE_LAYER_MODE");
    std::istringstream words(setting ? setting : "");
    for (std::string word; std::getline(words, word, ',');) {
        const std::string name = word.substr(0, word.find('='));
        if (switches.contains(word))
            *switches.at(word) = true;
        else if (numbers.contains(name) && name != word)
            *numbers.at(name) = std::stoul(word.substr(name.size() + 1));
        else
            violation("unknown mode '{}' in CLEAVE_LAYER_MODE", word);
    }
    return modes;
}

std::string failing_call_from_environment() {
    const char* setting = std::getenv("CLEAVE_LAYER_FAIL");
    return setting ? setting : "";
}

}  // namespace sharing_layer
