#include "interop/presenter.hpp"

#include <thread>

namespace cleave {

// Polls with sleeps, because NVIDIA's own wait spins a core and cannot time out.
bool Presenter::wait_for(std::chrono::microseconds patience) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (!is_complete(last_command_)) {
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited >= patience) return false;
        std::this_thread::sleep_for(50us + waited / 8);
    }
    return true;
}

Image Presenter::render(Run& run, Moment moment) {
    begin(run, moment);
    last_command_.wait();
    finish(nullptr);
    return front()->download();
}

}  // namespace cleave
