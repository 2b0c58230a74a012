// These tests cover the thread pool and its tasks.

#include <atomic>
#include <latch>

#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("jobs that follow one another share one thread") {
    ThreadPool pool;
    for (int i = 0; i < 200; ++i) REQUIRE(pool.submit([i] { return 2 * i; }).take() == 2 * i);
    CHECK(pool.thread_count() == 1);
}

TEST_CASE("a job that waits does not hold up a later one") {
    std::latch later_has_run(1);
    ThreadPool pool;
    const Task<void> waiting = pool.submit([&] { later_has_run.wait(); });
    CHECK_FALSE(waiting.is_ready());
    pool.submit([&] { later_has_run.count_down(); }).take();
    CHECK(pool.thread_count() == 2);
}

TEST_CASE("a task passes its job's error on, and a dropped task waits for its job") {
    ThreadPool pool;
    CHECK_THROWS_WITH(pool.submit([] { throw Error("no luck"); }).take(), "no luck");
    std::atomic<bool> has_run = false;
    {
        const auto dropped = pool.submit([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            has_run = true;
        });
    }
    CHECK(has_run);
}

}  // namespace
}  // namespace cleave
