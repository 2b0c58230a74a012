"""Each lesson's variants draw one picture, and race as its text says. Who wins is never asserted."""

import numpy as np
import pytest
from lessons.rig import NAMES, chain_of, tables_of, text_of, variants_of

SMALL = ["--size", "33x7"]  # the last of check's sizes, so the driver has built its kernels

# Each variant's launches, as the text counts them. 0 is C++ alone.
LAUNCHES = {
    "loop": [0, 1, 1, 1],
    "three": [5, 3],
    "cuts": [3, 2, 2, 1, 1],
    "borders": [1, 1, 2, 2, 2],
    "divergence": [1, 1, 3, 1],
    "unrolling": [1, 1, 1, 1, 1],
    "order": [4, 4, 6],
    "transpose": [1, 1, 1],
    "separable": [3, 4, 4, 5],
    "transfers": [0, 1, 1, 4],
    "speedup": [0, 0, 1, 1],
    "reduction": [2, 2, 2, 2, 2],
    "scan": [2, 2, 2, 2],
    "atomics": [2, 2, 2, 2],
    "stencil": [1, 1, 1, 1],
}


def agreeing(race):
    return [result["variant"] for result in race["results"] if result["agrees"]]


def test_there_are_fifteen_in_order(cleave):
    assert [lesson["name"] for lesson in cleave.json("list")["lessons"]] == NAMES == list(LAUNCHES)


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", NAMES)
def test_its_variants_agree(cleave, name):
    report = cleave.json("check", name)
    assert report["ok"] and not report["warnings"]
    assert [result["variant"] for result in report["results"]] == 3 * variants_of(name)[1:]


@pytest.mark.parametrize("name", NAMES)
def test_it_races(cleave, name):
    race = cleave.json("race", name, *SMALL)
    assert agreeing(race) == variants_of(name)
    assert [result["launches"] for result in race["results"]] == LAUNCHES[name]
    assert [result["runs_on"] == "host" for result in race["results"]] == [n == 0 for n in LAUNCHES[name]]
    assert race.get("note") == chain_of(name)["lesson"].get("on_cpu")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("cuts", "terms=0"),
        ("cuts", "terms=16"),
        ("borders", "radius=12"),
        ("divergence", "rounds=256"),
        ("order", "passes=1"),
        ("order", "passes=16"),
        ("separable", "radius=16"),
        ("transfers", "steps=256"),
        ("speedup", "radius=12"),
        ("stencil", "radius=1"),
        ("stencil", "radius=6"),
    ],
)
def test_they_still_agree_at_the_settings_that_the_text_suggests(cleave, name, setting):
    assert cleave.json("check", name, "--set", setting, *SMALL)["ok"]


@pytest.mark.slow
def test_a_size_is_the_inputs_so_that_all_variants_start_alike(cleave):
    picture = np.random.default_rng(1).random((37, 53, 4), dtype=np.float32)
    np.save("in.npy", picture)
    assert cleave.json("check", "borders", "-i", "in.npy", *SMALL)["ok"]
    assert cleave.json("race", "transpose", *SMALL)["size"] == [7, 33]


@pytest.mark.slow
def test_a_constant_does_not_follow_the_slider(cleave):
    assert agreeing(cleave.json("race", "unrolling", "--set", "terms=7", *SMALL)) == ["argument", "by-fours"]


@pytest.mark.slow
def test_the_hasty_kernel_loses_its_data_race(cleave):
    assert agreeing(cleave.json("race", "three", "--set", "hasty=on")) == ["three"]


def shifted_mean(picture, offsets):
    """The mean of the picture's pixels at those offsets, with the edge repeated."""
    height, width, _ = picture.shape
    rows, columns = np.indices((height, width))
    reads = [
        picture[(rows + dy).clip(0, height - 1), (columns + dx).clip(0, width - 1)] for dx, dy in offsets
    ]
    return np.mean(reads, axis=0)


def square(radius):
    return [(dx, dy) for dx in range(-radius, radius + 1) for dy in range(-radius, radius + 1)]


def vignette(picture):
    height, width, _ = picture.shape
    v, u = (np.indices((height, width)) + 0.5) / [[[height]], [[width]]] - 0.5
    return picture / (1 + 3 * (u * u + v * v))[..., None] ** 2


def contrast(picture):
    for _ in range(4):
        picture = picture + 0.5 * picture * (1 - picture) * (2 * picture - 1)
    return picture


def disc(picture):
    offsets = [(dx, dy) for dx, dy in square(3) if dx * dx + dy * dy <= 9]
    assert len(offsets) == 29  # as the text says
    return shifted_mean(picture, offsets)


@pytest.mark.parametrize(
    ("name", "variant", "definition"),
    [
        ("loop", "host", vignette),
        ("borders", "host-border", lambda picture: shifted_mean(picture, square(2))),
        ("transfers", "host", contrast),
        ("speedup", "naive-host", disc),
        ("speedup", "tuned-host", disc),
    ],
)
def test_the_host_computes_what_the_text_describes(cleave, name, variant, definition):
    picture = np.random.default_rng(1).random((37, 53, 4), dtype=np.float32)
    picture[..., 3] = 1
    np.save("in.npy", picture)
    actual = cleave.render(name, "--variant", variant, "-i", "in.npy")
    np.testing.assert_allclose(actual[..., :3], definition(picture[..., :3]), atol=1e-5)


def block_sums(grid):
    padded = np.pad(grid, [(0, -side % 16) for side in grid.shape])
    return padded.reshape(-1, 16, padded.shape[1] // 16, 16).sum(axis=(1, 3))


@pytest.mark.slow_except(name="scan")
@pytest.mark.parametrize(
    ("name", "definition"),
    [
        ("reduction", block_sums),
        ("scan", lambda grid: np.rint(255 * grid).cumsum(axis=1)),
        ("atomics", lambda grid: np.histogram(grid, 256, (0, 1))[0][None]),
    ],
)
def test_the_numbers_behind_the_picture_are_those_that_the_text_describes(cleave, name, definition):
    """The last kernel only draws them, and could hide a small error. A row is over two groups long."""
    grid = (np.random.default_rng(1).integers(0, 256, (37, 531)) / 255).astype(np.float32)
    np.save("in.npy", grid)
    stages = [stage["use"].split(":")[1] for stage in chain_of(name)["stage"] if "name" not in stage]
    for variant, stage in zip(variants_of(name), stages, strict=True):
        actual = cleave.render(name, "--variant", variant, "--stage", stage, "-i", "in.npy")
        np.testing.assert_allclose(np.atleast_2d(actual), definition(grid), rtol=2e-6, err_msg=variant)


@pytest.mark.slow_except(name="atomics")
@pytest.mark.parametrize("name", ["reduction", "scan", "atomics", "stencil"])
def test_its_table_of_counts_is_what_the_model_gives(cleave, name):
    _, *rows = tables_of(text_of(name))[-1]
    assert [row[0] for row in rows] == variants_of(name)
    for variant, *cells in rows:
        lanes, coalescing, conflicts, accesses, operations = (float(cell.strip("%")) for cell in cells)
        kernel = next(k for k in cleave.json("explain", name, "--variant", variant)["kernels"] if k["stages"])
        per_pixel = kernel["groups"] / kernel["groups_run"] / np.prod(chain_of(name)["sample"])
        shares = [100 * kernel["active_lanes"], 100 * kernel["coalescing"]]
        assert shares == pytest.approx([lanes, coalescing], abs=1), variant
        assert kernel["bank_conflicts"] == conflicts, variant
        assert kernel["global_accesses"] * per_pixel == pytest.approx(accesses, abs=0.1), variant
        assert 32 * kernel["operations"] * per_pixel == pytest.approx(operations, rel=0.02, abs=1), variant


@pytest.mark.slow
def test_the_careless_histogram_is_caught(cleave):
    checked = cleave.run("check", "atomics", "--set", "careless=on", *SMALL, status=1)
    assert "a data race in global memory" in checked.stderr
