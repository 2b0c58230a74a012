#include "chain/shape.hpp"

#include <array>
#include <string_view>

namespace cleave {
namespace {

struct NamedShape {
    std::string_view name;
    Shape shape;
};

constexpr std::array<NamedShape, 6> shapes{{{"cpu", {DeviceClass::Cpu, true, false}},
                                            {"cpu-portable", {DeviceClass::Cpu, true, true}},
                                            {"cpu-generated", {DeviceClass::Cpu, false, false}},
                                            {"gpu", {DeviceClass::Gpu, true, false}},
                                            {"gpu-tall", {.device_class = DeviceClass::Gpu, .rows = 32}},
                                            {"gpu-generated", {DeviceClass::Gpu, false, false}}}};

}  // namespace

Strings shape_names() {
    return strings_of(shapes, &NamedShape::name);
}

Shape shape_named(std::string_view name) {
    return shapes.at(require_name(shape_names(), name, "shape")).shape;
}

}  // namespace cleave
