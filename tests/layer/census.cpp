// Counts the objects that the application holds, to find leaks.

#include "layer.hpp"

#include <fstream>

namespace sharing_layer {
namespace {

template <auto slot, typename... Args>
auto create(std::string_view name, Args... args) {
    const auto object = (layer().overrides.*slot)(args...);
    if (object) locked([&](Layer& state) { state.objects.add(object, name); });
    return object;
}

template <auto retain, auto release>
void count_references(Table& table) {
    table.*retain = [](auto object) {
        locked([&](Layer& state) { state.objects.retain(object); });
        return (layer().overrides.*retain)(object);
    };
    table.*release = [](auto object) {
        locked([&](Layer& state) { state.objects.release(object); });
        return (layer().overrides.*release)(object);
    };
}

}  // namespace

#define COUNT(call) table.call = [](auto... args) { return create<&Table::call>(#call, args...); }

void add_census(Table& table) {
    COUNT(clCreateContext);
    COUNT(clCreateCommandQueue);
    COUNT(clCreateBuffer);
    COUNT(clCreateSubBuffer);
    COUNT(clCreateImage);
    COUNT(clCreateFromGLTexture);
    COUNT(clCreateSampler);
    COUNT(clCreateProgramWithSource);
    COUNT(clCreateKernel);
    count_references<&Table::clRetainContext, &Table::clReleaseContext>(table);
    count_references<&Table::clRetainCommandQueue, &Table::clReleaseCommandQueue>(table);
    count_references<&Table::clRetainMemObject, &Table::clReleaseMemObject>(table);
    count_references<&Table::clRetainSampler, &Table::clReleaseSampler>(table);
    count_references<&Table::clRetainProgram, &Table::clReleaseProgram>(table);
    count_references<&Table::clRetainKernel, &Table::clReleaseKernel>(table);
}

void record_census(const Layer& state) {
    if (const char* path = std::getenv("CLEAVE_LAYER_CENSUS"))
        std::ofstream(path, std::ios::app) << fmt::format(
            "{} {} {}\n", state.acquires, state.objects.size() + state.events.size(), state.gl_objects);
}

}  // namespace sharing_layer
