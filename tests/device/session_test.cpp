// These tests cover how a Session follows changes of pipeline, size and input.

#include "session/session.hpp"

#include <thread>

#include "device/engine_fixture.hpp"
#include "media/image_files.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

void wait_until_idle(Session& session) {
    do {
        session.watch_files();
        session.update();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (session.is_busy());
}

Strings running(const Session& session) {
    return strings_of(session.prepared()->graph, &Node::name);
}

TEST_CASE("a session follows the window, and each pipeline keeps its settings") {
    EngineFixture fixture;
    Session session(fixture.catalogue, fixture.executor, nullptr, fixture.pool,
                    Document(fixture.catalogue, "field"),
                    fixture.request("field", reference::rough_grid({40, 20}), std::nullopt));
    session.workspace().set_bounds({300, 300});
    session.workspace().with_document([](Document& document) {
        document.edit(edit::Set{"average", "radius", 5.0});
    });
    session.workspace().choose_variant("fused");
    wait_until_idle(session);
    CHECK(session.prepared()->run.plan().size == Size{300, 150});

    session.workspace().open_pipeline("series");
    wait_until_idle(session);
    // The grid is not a series, so the pipeline generates its own.
    CHECK(running(session).front() == "packets");
    session.workspace().open_pipeline("image");
    wait_until_idle(session);
    CHECK(session.prepared()->run.plan().size == Size{40, 20});

    session.workspace().open_pipeline("field");
    wait_until_idle(session);
    CHECK(session.prepared()->variant == "fused");
    CHECK(session.prepared()->graph.back().values()[0] == Value(5.0));
}

TEST_CASE("a file that is opened becomes the input, and a bad one leaves the picture up") {
    EngineFixture fixture;
    const ScratchFolder folder;
    write_image(folder / "grid.npy", reference::rough_grid({8, 6}));
    write_image(folder / "row.npy", reference::rough_grid({8, 1}));
    Session session(fixture.catalogue, fixture.executor, nullptr, fixture.pool,
                    Document(fixture.catalogue, "field"), {});
    session.workspace().open_pipeline("image");
    wait_until_idle(session);
    CHECK(session.workspace().lacks_input());

    session.open_file(folder / "grid.npy");
    wait_until_idle(session);
    CHECK(running(session) == Strings{"input", "copy"});
    session.workspace().open_pipeline("field");
    session.open_file(folder / "row.npy");
    wait_until_idle(session);
    CHECK(session.workspace().document().pipeline() == "series");

    const auto before = session.prepared();
    session.open_file(folder / "absent.png");
    wait_until_idle(session);
    CHECK_THAT(session.messages().error().value().what(), says("absent.png"));
    CHECK(session.prepared() == before);
}

TEST_CASE("a colour table that is opened joins the chain") {
    EngineFixture fixture;
    const ScratchFolder folder;
    Session session(fixture.catalogue, fixture.executor, nullptr, fixture.pool,
                    Document(fixture.catalogue, "image"),
                    fixture.request("image", Image{{1, 1}, 1, 0, {0.25f}}, std::nullopt));
    for (const auto& [name, white] : {std::pair{"a.cube", 2.0f}, {"b.cube", 4.0f}}) {
        session.open_file(folder.write(name, fmt::format("LUT_1D_SIZE 2\n0 0 0\n{0} {0} {0}\n", white)));
        wait_until_idle(session);
        CHECK(running(session) == Strings{"input", "copy", "lut"});
        CHECK(session.prepared()->run.render({}).at(0, 0) == white / 4);
    }
}

TEST_CASE("a new request reuses the last one's buffers, and measures a new input again") {
    EngineFixture fixture;
    Request request = fixture.request("field", Image{{2, 1}, 1, 0, {3, 8}}, Size{64, 64});
    const auto first = fixture.engine.prepare(request);
    apply_setting(request.chain, "radius=2");
    const auto second = fixture.engine.prepare(request, first.get());
    CHECK(second->run.result().layout == first->run.result().layout);
    CHECK(second->run.result().buffer() == first->run.result().buffer());
    CHECK(second->graph[2].call().values == std::vector<Value>{"viridis", 3.0, 8.0});

    request.inputs[0].image = ImageHandle(Image{{2, 1}, 1, 0, {-1, 2}});
    CHECK(fixture.engine.prepare(request)->graph[2].call().values ==
          std::vector<Value>{"viridis", -1.0, 2.0});
}

}  // namespace
}  // namespace cleave
