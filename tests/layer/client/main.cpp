// This program is the client that the layer's own tests run.
//
//     layer_client [SCENARIO GL_KIND...]
//
// It runs the scenario once in a new GL context of each kind. With no arguments, it only checks whether the
// device supports images, and does not use GL.

#include "rig.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <span>

namespace {

void print_image_support() {
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    fmt::print("images={}\n",
               context.getInfo<CL_CONTEXT_DEVICES>().front().getInfo<CL_DEVICE_IMAGE_SUPPORT>());
    const cl::Image2D image(context, CL_MEM_READ_WRITE, {CL_RGBA, CL_UNORM_INT8}, 1, 1);
}

void run(const std::string& name, std::span<char*> gl_kinds) {
    client::Scenarios scenarios = client::correct_uses();
    scenarios.merge(client::misuses());
    for (const char* kind : gl_kinds) {
        client::Rig rig(kind);
        scenarios.at(name)(rig);
        rig.queue.finish();
    }
}

}  // namespace

int main(int count, char** arguments) {
    try {
        if (count > 1) {
            run(arguments[1], {arguments + 2, arguments + count});
        } else {
            print_image_support();
        }
        return 0;
    } catch (const cl::Error& error) {
        std::fprintf(stderr, "%s failed with %d\n", error.what(), error.err());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
