// Runs a pipeline on an array in memory, and prints the middle row of the result. Try: filter_array gaussian
// sigma=2

#include <cstdio>

#include "catalogue/catalogue_files.hpp"
#include "engine/engine.hpp"
#include "engine/job.hpp"

int main(int argc, char** argv) try {
    using namespace cleave;
    if (argc < 2) throw Error("usage: filter_array PIPELINE [PARAM=VALUE...]");
    const Catalogue catalogue = load_catalogue();
    Executor executor(choose_device(list_devices(), ""));
    Engine engine(catalogue, executor);

    float pixels[9][9] = {};
    pixels[4][4] = 1;
    const ImageView array(pixels, SampleType::Float32, {9, 9}, 1);

    const JobSpec spec{
        .pipeline = argv[1], .inputs = {borrowed_input(array)}, .settings = {argv + 2, argv + argc}};
    const Image result = engine.render(load_job(spec, catalogue).request);

    for (int x = 0; x < result.size.width; ++x) std::printf("%.4f ", result.at(x, result.size.height / 2));
    std::puts("");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", cleave::describe(error).c_str());
    return 1;
}
