"""Editing kernels and chains with the window open."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.chains import COMMENTED_CHAIN
from support.desktop import tool
from support.pictures import assert_close, noise_bytes, save

WIDTH, HEIGHT = layout.picture_size()
PHOTO = noise_bytes(HEIGHT, WIDTH, 3) // 3


@pytest.fixture
def lab(open_window):
    Path("chain.toml").write_text(COMMENTED_CHAIN)
    save("photo.png", PHOTO)
    return lambda pipeline, *options, **how: open_window(
        pipeline, "-i", "photo.png", "--paused", *options, **how
    )


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def records():
    return list(Path("state").rglob("unsaved/*.json"))


def test_each_save_shows_and_keeps_the_slider_and_the_zoom(lab):
    window = lab("gain.cl")
    window.expect(PHOTO)
    window.type_into("amount slider", "2,0")
    window.expect(2 * PHOTO)
    window.press("plus")

    def zoomed(picture):
        return picture.repeat(2, 0).repeat(2, 1)[HEIGHT // 2 :, WIDTH // 2 :][:HEIGHT, :WIDTH]

    window.expect(zoomed(2 * PHOTO))
    edit("parts/offset.h", "0.0f", "0.2f")
    window.expect(zoomed(2 * PHOTO + 51))
    shutil.copy("gain.cl", "gain.cl.new")
    edit("gain.cl.new", ".xyz *", ".zyx *")
    Path("gain.cl.new").rename("gain.cl")
    window.expect(zoomed(2 * PHOTO[..., ::-1] + 51))


@pytest.mark.slow
def test_time_goes_on_through_a_reload(open_window):
    window = open_window("counter.cl")
    window.wait(lambda: 20 < window.picture()[-1, -1, 0] < 200, "the first frames")
    window.click("pause")
    red, green, _ = window.picture()[-1, -1].tolist()
    edit("counter.cl", "0xff000000", "0xffff0000")
    window.wait(lambda: window.picture()[-1, -1, 2] == 255, "the new kernel")
    assert window.picture()[-1, -1, :2].tolist() in ([red, green], [(red + 1) % 256, green + (red == 255)])


@pytest.mark.slow_except(message="gain.cl:8:")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.0f);", "1.0f)", "gain.cl:8:"),
        ("\n}", "\n", "never closed"),
        ("    return", "    if (x == 5) *(global volatile int*)(size_t)y = 1;\n    return", "'gain' crashed"),
        ("    return", "    for (volatile int i = 0; i < 9;) {}\n    return", "'gain' was still running"),
    ],
    ids=["semicolon", "brace", "crash", "hang"],
)
def test_a_bad_save_leaves_the_last_good_picture_up(lab, old, new, message):
    good = Path("gain.cl").read_text()
    window = lab("gain.cl", "--set", "amount=2")
    window.expect(2 * PHOTO)
    edit("gain.cl", old, new)
    window.wait(lambda: message in window.messages, "the message")
    window.wait(window.has_banner, "the banner")
    assert_close(window.picture()[200:], 2 * PHOTO[200:])
    Path("gain.cl").write_text(good.replace("+ OFFSET", "+ 0.2f"))
    window.expect(2 * PHOTO + 51)


@pytest.mark.slow
def test_sliders_work_while_the_kernel_is_broken(lab):
    window = lab("gain.cl")
    window.expect(PHOTO)
    edit("gain.cl", "1.0f);", "1.0f)")
    window.wait(window.has_banner, "the banner")
    window.type_into("amount slider", "2")
    window.wait(lambda: (window.picture()[200:] == 2 * PHOTO[200:]).all(), "the last good kernel, doubled")
    assert window.has_banner()


@pytest.mark.slow
def test_a_picture_that_is_all_transparent_is_explained(lab):
    window = lab("invert.cl")
    window.expect(255 - PHOTO)
    edit("invert.cl", "1.0f)", "0.0f)")
    window.wait(window.has_banner, "the banner")


@pytest.mark.slow
def test_a_picture_that_shows_only_in_its_last_row_is_not_called_transparent(lab):
    window = lab("invert.cl")
    window.expect(255 - PHOTO)
    edit("invert.cl", "1.0f)", "0.0f)")
    window.wait(window.has_banner, "the banner")
    edit("invert.cl", "0.0f)", f"y == {len(PHOTO) - 1})")
    window.wait(lambda: not window.has_banner(), "the banner to go")


@pytest.mark.slow
def test_the_window_closes_during_a_kernel_that_never_ends(lab):
    edit("gain.cl", "    return", "    for (volatile int i = 0; i < 9;) {}\n    return")
    window = lab("gain.cl", "--no-trial")
    tool("xdotool", "sleep", 3)  # for the build, so that the kernel is under way
    assert window.quit()["frames"] == 0


@pytest.mark.slow
def test_a_file_that_is_broken_from_the_start_opens_and_can_be_mended(lab):
    edit("gain.cl", "\n}", "\n// end")
    window = lab("gain.cl", "--set", "amount=2")
    assert "never closed" in window.messages
    edit("gain.cl", "// end", "}")
    window.expect(2 * PHOTO)


@pytest.mark.slow
def test_a_crash_at_a_sliders_end_is_a_warning_until_the_slider_gets_there(lab):
    edit("gain.cl", "    return", "    if (amount > 1.5f) *(global volatile int*)(size_t)y = 1;\n    return")
    window = lab("gain.cl")
    window.wait(lambda: "(with amount = 2)" in window.messages, "the warning")
    window.type_into("amount slider", "1.75")
    window.wait(lambda: window.messages.count("crashed") == 2, "the refusal")
    assert_close(window.picture()[200:], PHOTO[200:])


@pytest.mark.slow
def test_a_saved_chain_reloads(lab):
    window = lab("chain.toml")
    window.expect(255 - 2 * PHOTO)
    edit("chain.toml", "amount = 2", "amount = 1")
    window.expect(255 - PHOTO)


def test_edits_undo_and_what_is_saved_reopens(cleave, lab):
    window = lab("chain.toml")
    pictures = [255 - 2 * PHOTO, np.clip(2 * (255 - PHOTO.astype(int)), 0, 255), 2 * PHOTO]
    window.expect(pictures[0])
    for widget, picture in zip(["second up", "first bypass"], pictures[1:], strict=True):
        window.tap(widget)
        window.expect(picture)
    for key, step in [("ctrl+z", 1), ("ctrl+z", 0), ("ctrl+y", 1), ("ctrl+shift+z", 2)]:
        window.press(key)
        window.expect(pictures[step])
    assert window.title().startswith("*")
    window.press("ctrl+s")
    window.wait(lambda: not window.title().startswith("*"), "the save")
    window.quit()

    saved = Path("chain.toml").read_text()
    assert (
        '# Brighter first\n[[stage]]\nuse = "gain.cl"\nparams = { amount = 2 }  # as far as it goes\n'
        in saved
    )
    assert_close(cleave.render("chain.toml", "-i", "photo.png", to="out.png")[..., :3], 2 * PHOTO)
    lab("chain.toml").expect(2 * PHOTO)


def test_a_stage_is_added_and_the_chain_saved_under_a_name(cleave, lab):
    Path("own").mkdir()
    shutil.copy("invert.cl", "own")
    window = lab("own/invert.cl")
    window.expect(255 - PHOTO)
    window.tap("add stage")
    window.wait(lambda: window.menu_top() is not None, "the menu")
    tool("xdotool", "mousemove", "--window", window.id, 60, window.menu_top() + 16)
    window.click_here()
    window.expect(PHOTO)
    window.press("ctrl+s")
    window.wait(lambda: (window.picture() != PHOTO).any(), "the question")
    window.enter("twice")
    window.wait(Path("twice.toml").exists, "the file")
    assert_close(cleave.render("twice.toml", "-i", "photo.png", to="out.png")[..., :3], PHOTO)
    assert Path("twice.toml").read_text().count('use = "own/invert.cl"') == 2


@pytest.mark.slow
def test_the_drivers_cache_may_be_deleted_under_the_window(cleave, lab):
    window = lab("invert.cl", program=cleave.with_env(POCL_CACHE_DIR=str(Path("cache/pocl").resolve())))
    window.expect(255 - PHOTO)
    shutil.rmtree("cache")
    shutil.copy("gain.cl", "invert.cl")
    window.expect(PHOTO)


def test_the_drivers_workers_give_way_to_the_panel(lab):
    process = lab("gain.cl").process.pid
    workers = [int(task.name) for task in Path(f"/proc/{process}/task").iterdir()]
    own = os.getpriority(os.PRIO_PROCESS, 0)
    assert os.getpriority(os.PRIO_PROCESS, process) == own
    assert min(own + 5, 19) in {os.getpriority(os.PRIO_PROCESS, worker) for worker in workers}


@pytest.mark.slow
def test_a_deleted_chain_is_kept_at_once(lab):
    window = lab("chain.toml")
    window.expect(255 - 2 * PHOTO)
    Path("chain.toml").unlink()
    window.wait(records, "the record")
    assert "Brighter first" in next(Path("state").rglob("unsaved/*.json")).read_text()


def test_unsaved_work_is_offered_back_after_a_crash(lab, open_window):
    window = lab("chain.toml")
    window.expect(255 - 2 * PHOTO)
    window.tap("first remove")
    window.expect(255 - PHOTO)
    window.wait(records, "the record")
    window.kill()

    window = open_window("--paused", closes_banner=False)
    window.wait(window.has_banner, "the offer")
    window.tap("restore")
    window.expect(255 - PHOTO)
    assert Path("chain.toml").read_text() == COMMENTED_CHAIN
    window.press("ctrl+s")
    window.wait(lambda: "gain" not in Path("chain.toml").read_text(), "the save")
    window.quit()
    assert not records()


@pytest.mark.slow
def test_restoring_keeps_what_an_editor_has_changed_since(lab):
    window = lab("chain.toml")
    window.expect(255 - 2 * PHOTO)
    window.type_into("amount slider", "1")
    window.expect(255 - PHOTO)
    window.quit()
    edited = COMMENTED_CHAIN + '\n# And back\n[[stage]]\nname = "again"\nuse = "invert.cl"\n'
    Path("chain.toml").write_text(edited)

    window = lab("chain.toml", closes_banner=False)
    window.wait(window.has_banner, "the offer")
    window.tap("restore")
    window.expect(PHOTO)
    window.press("ctrl+s")
    window.wait(lambda: not records(), "the save")
    assert Path("chain.toml").read_text() == edited.replace("amount = 2", "amount = 1")


@pytest.mark.slow
def test_a_value_that_is_changed_in_both_places_is_asked_about(lab):
    window = lab("chain.toml")
    window.expect(255 - 2 * PHOTO)
    window.type_into("amount slider", "1")
    window.expect(255 - PHOTO)
    edit("chain.toml", "amount = 2", "amount = 0.5")
    window.press("ctrl+s")
    window.wait(lambda: "gain.amount was 1 in your edits, and is now 0.5" in window.messages, "the question")
    window.wait(window.has_banner, "the banner")
    assert "amount = 0.5" in Path("chain.toml").read_text()
    window.tap("keep mine")
    window.expect(255 - PHOTO)
    window.press("ctrl+s")
    window.wait(lambda: "amount = 1 " in Path("chain.toml").read_text(), "the save")


@pytest.mark.slow
def test_the_work_of_two_killed_windows_is_all_offered(lab):
    shutil.copy("chain.toml", "newer.toml")
    for count, (name, amount) in enumerate([("chain.toml", "1"), ("newer.toml", "0")], 1):
        window = lab(name, closes_banner=False)
        window.wait(
            lambda window=window: (window.picture()[200:] == 255 - 2 * PHOTO[200:]).all(), "the picture"
        )
        window.type_into("amount slider", amount)
        window.wait(lambda count=count: len(records()) == count, "the record")
        window.kill()

    window = lab("chain.toml", closes_banner=False)
    window.wait(window.has_banner, "the offer")
    window.tap("restore all")
    window.expect(255 - PHOTO)
    window.press("ctrl+s")
    window.wait(lambda: "amount = 1 " in Path("chain.toml").read_text(), "the save")
    window.quit()
    [left] = json.loads(records()[0].read_text())["chains"]
    assert left["pipeline"].endswith("newer.toml") and "amount = 0 " in left["text"]


def test_the_view_changes_no_timing_rows(lab):
    window = lab("invert.cl")
    window.expect(255 - PHOTO)
    window.press("w")
    sides = np.hstack([PHOTO[:, : WIDTH // 2], 255 - PHOTO[:, WIDTH // 2 :]])
    window.wait(lambda: (window.picture() == sides).all(axis=2).mean() > 0.98, "the wipe")
    window.press("n")
    window.press("d")
    window.wait(lambda: np.median(window.picture()) == 0, "no difference from the snapshot")
    assert [kernel["stages"] for kernel in window.quit()["results"][0]["kernels"]] == [["invert"]]


@pytest.mark.slow
def test_twelve_bit_data_is_not_black(open_window):
    levels = np.linspace(0, 4095, WIDTH).round().astype(np.uint16)
    window = open_window(save("dim.png", np.tile(levels, (HEIGHT, 1))))
    window.expect(np.tile(levels[:, None] / 4095 * 255, (HEIGHT, 1, 3)), tolerance=0.51)


def test_a_paused_window_still_runs_the_frames_asked_for(cleave, display):
    assert cleave.with_env(**display).json("--paused", "--frames", 3)["frames"] == 3


@pytest.mark.slow
def test_a_launch_that_would_hold_the_device_for_hours_is_refused_as_slow(open_window):
    window = open_window("heavy.cl:slow_when_wide", "--size", "400x300")
    window.wait(lambda: "It is not stuck, but would take about" in window.messages, "the message")
    assert "slices = true" in window.messages and "cannot end" not in window.messages
