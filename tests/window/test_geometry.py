"""Resizing, minimising, HiDPI, and the size of what is computed."""

import pytest
from support import layout
from support.desktop import dots_per_inch
from support.pictures import difference, load, noise_bytes, save
from support.window import rendered


def test_the_picture_follows_the_window(cleave, open_window):
    window = open_window("--paused")
    for size in [(1501, 903), (701, 333), layout.WINDOW, (1000, 1001)]:
        window.resize(*size)
        window.expect(rendered(cleave, "field", size=layout.picture_size(size)))
    assert window.quit()["size"] == list(layout.picture_size(size))


@pytest.mark.slow
def test_the_smallest_window_still_animates(cleave, open_window):
    width, height = 320 - layout.NARROWEST_SIDEBAR, 240 - layout.MENU_HEIGHT - layout.FOOTER_HEIGHT
    first = rendered(cleave, "field", size=(width, height))
    window = open_window("--paused")
    window.resize(320, 240)

    def change():
        return difference(window.pixels()[layout.MENU_HEIGHT :][:height, -width:, :3], first)

    window.wait(lambda: change() == 0, "the small picture")
    window.press("space")
    window.wait(lambda: change() > 2, "another frame")
    assert window.quit()["size"] == [width, height]


@pytest.mark.slow
def test_an_exact_size_ignores_the_window(cleave, open_window):
    expected = rendered(cleave, "field", size=(600, 400))
    window = open_window("--paused", "--size", "600x400")
    window.expect(expected)
    window.resize(1100, 800)
    window.expect(expected)
    assert window.quit()["size"] == [600, 400]


@pytest.mark.slow
def test_a_filter_keeps_its_inputs_size(cleave, open_window):
    name = save("in.png", noise_bytes(400, 600, 3))
    window = open_window("average", "-i", name)
    window.expect(cleave.render("average", "-i", name, to="out.png")[..., :3])
    assert window.quit()["size"] == [600, 400]


@pytest.mark.slow
def test_a_paused_picture_is_back_after_minimising(cleave, open_window):
    expected = rendered(cleave, "field")
    window = open_window("--paused")
    window.expect(expected)
    window.minimise()
    window.restore()
    window.expect(expected)
    assert window.quit()["size"] == list(layout.picture_size())


@pytest.mark.slow
def test_an_animation_goes_on_after_minimising(cleave, open_window):
    first = rendered(cleave, "field")
    window = open_window("--paused")
    window.expect(first)
    window.click("pause")
    window.minimise()
    window.restore()
    window.wait(lambda: window.is_lit("field"), "the window to be drawn again")
    window.expect_change(window.picture())
    assert window.quit()["frames"] > 1


def test_hidpi_doubles_the_panels_and_computes_every_pixel(cleave, open_window):
    doubled = tuple(2 * side for side in layout.WINDOW)
    size = layout.picture_size(doubled, scale=2)
    with dots_per_inch(192):
        window = open_window("--paused", scale=2)
    assert window.pixels().shape[1::-1] == doubled
    window.expect(rendered(cleave, "field", size=size))
    window.click("series")
    window.expect(rendered(cleave, "series", size=size))
    assert window.quit()["size"] == list(size)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["split", "fused"])
def test_field_on_a_real_grid(cleave, sample, open_window, variant):
    grid = sample("grids/topobathy.topo.npy")
    rows, columns = load(grid).shape
    height = layout.picture_size()[1]
    size = round(height * columns / rows), height
    window = open_window(grid, "--variant", variant)
    window.expect(rendered(cleave, "field", "-i", grid, "--variant", variant, size=size))
    assert window.quit()["size"] == list(size)


@pytest.mark.slow
def test_field_on_a_photograph(cleave, sample, open_window):
    photograph = sample("photos/astronaut.png")
    side = min(layout.picture_size())
    open_window("field", "-i", photograph).expect(
        rendered(cleave, "field", "-i", photograph, size=(side, side))
    )
