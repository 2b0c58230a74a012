"""Probes, as `render --probes` writes them."""

import re
from pathlib import Path

import numpy as np
import pytest
from support.chains import chain, counter, stage
from support.pictures import load, noise, save
from support.probes import probe, probed, read_table

CORNER = {"pixel": [0, 0]}
FAILING = ["--probes", "probes.csv", "-o", "out.npy"]


def spreading(tail=None, **keys):
    """The picture does not depend on `total`."""
    return chain(
        stage("seed", size=(37, 5), next="spread"),
        stage("spread"),
        stage("=reduce", "total"),
        stage("add", inputs=["seed"]),
        tail=tail or probe("total", unit="J") + probe("spot", "seed", pixel=["width - 2", "height / 2"]),
        **keys,
    )


def test_a_row_holds_exactly_what_its_step_shows(cleave):
    rows = probed(cleave, spreading(), "--frames", 4, "--stage", "seed", to="%d.npy")
    assert read_table("probes.csv")[0] == ["step", "time", "total (J)", "spot"]
    assert rows[:, :2].tolist() == [[step, step / 60] for step in range(4)]
    states = np.array([load(f"{frame}.npy") for frame in range(4)])
    assert (rows[:, 3].astype(np.float32) == states[:, 2, 35]).all()
    assert rows[:, 2] == pytest.approx(states.sum(axis=(1, 2)), rel=1e-6)
    assert np.float32(rows[3, 2]) == cleave.render(spreading(), "--start", 3, "--stage", "total").item()


def test_probes_leave_the_picture_alone(cleave):
    report = cleave.json("render", spreading(), "--frames", 9, "--probes", "p.csv", "-o", "with.npy")
    assert report["files"] == ["with.npy", "p.csv"]
    assert (load("with.npy") == cleave.render(spreading(), "--frames", 9)).all()


def test_rows_do_not_depend_on_the_frame_rate_and_parts_join_up(cleave):
    whole = probed(cleave, spreading(), "--frames", 61)
    assert (probed(cleave, spreading(), "--fps", 240, "--frames", 241) == whole).all()
    first = probed(cleave, spreading(), "--fps", 7, "--frames", 3)
    second = probed(cleave, spreading(), "--fps", 7, "--start", 3, "--frames", 5)
    assert (np.vstack([first, second]) == whole).all()


def test_one_frame_may_have_many_batches_of_rows(cleave):
    counting = counter(rate=1000, tail=probe("count", **CORNER))
    rows = probed(cleave, counting, "--fps", 0.4, "--frames", 2)
    assert rows.tolist() == [[step, step / 1000, step + 1] for step in range(2501)]


def test_an_animation_has_a_row_for_each_frame(cleave):
    tail = probe("t", "clocks", channel=0) + probe("n", "clocks", channel=1)
    clocks = chain(stage("level", size=(1, 1)), stage("clocks"), tail=tail)
    rows = probed(cleave, clocks, "--fps", 4, "--start", 2, "--frames", 3)
    assert read_table("probes.csv")[0] == ["frame", "time", "t", "n"]
    assert rows.tolist() == [[frame, frame / 4, frame / 4, frame] for frame in (2, 3, 4)]


@pytest.mark.parametrize("output", ["%d.npy", "last.png", "film.mkv"])
def test_each_frame_of_an_input_reaches_a_probe_that_stores_it_differently(cleave, output):
    frames = noise(3, 6, 10)
    for number, frame in enumerate(frames):
        save(f"in{number}.npy", frame)
    both = chain(
        stage("add", params={"amount": 0}),
        stage("halved", inputs=["input"]),
        tail=probe("add", pixel=[7, 4]) + probe("halved", pixel=[7, 4]),
    )
    rows = probed(cleave, both, "-i", "in%d.npy", to=output)
    expected = np.array([[frame[4, 7], frame[4, 7] / 2] for frame in frames], np.float32)
    assert (rows[:, 2:].astype(np.float32) == expected).all()


def test_shifted_numbers_are_written_as_they_truly_are(cleave):
    save("far.npy", 1e9 + np.arange(12.0).reshape(3, 4) / 8)
    copied = chain(stage("=copy"), tail=probe("copy", pixel=[1, 2]))
    assert probed(cleave, copied, "-i", "far.npy")[0, 2] == pytest.approx(1e9 + 9 / 8, abs=1e-5, rel=0)


def test_counts_and_bytes_are_decoded(cleave):
    tail = probe("tally", pixel=[2, 0]) + probe("negated", pixel=[2, 0])
    tail += probe("colormap", channel=1, **CORNER)
    stages = [stage("level", size=(5, 3), params={"value": 2}), stage("tally", size=(4, 1))]
    stages[1]["work_size"] = ["input_width", "input_height"]
    counted = chain(*stages, stage("negated"), stage("=colormap"), tail=tail)
    [row] = probed(cleave, counted)
    assert row[2:4].tolist() == [15, -15]
    assert row[4] == pytest.approx(load("out.npy")[0, 0, 1], abs=1e-6)


def test_a_variant_that_ends_early_and_a_bypassed_stage_can_be_probed(cleave):
    more = [stage("add", "more", params={"amount": 10}), stage("add", "skipped", bypass=True)]
    tail = '[[variant]]\nname = "short"\nresult = "add"\n' + probe("skipped", **CORNER)
    assert probed(cleave, counter(*more, tail=tail), "--frames", 2)[:, 2].tolist() == [11, 12]


def test_titles_stay_text(cleave):
    names = ["=1+1", " @sum", 'a,"b"', "-x;=y", "Δp"]
    probed(cleave, counter(tail="".join(probe(name, "count", **CORNER) for name in names)))
    assert read_table("probes.csv")[0][2:] == ["'=1+1", "' @sum", 'a,"b"', "'-x;=y", "Δp"]


def test_rows_up_to_a_blow_up_are_kept(cleave):
    doubling = chain(
        stage("level", size=(1, 1), next="sum", params={"value": 1}),
        stage("sum", inputs=["level", "level"]),
        tail=probe("level"),
    )
    assert "blew up" in cleave.error("render", doubling, "--frames", 500, *FAILING)
    values = read_table("probes.csv")[1][:, 2].astype(np.float32)
    assert (values[:127] == 2.0 ** np.arange(1, 128)).all()
    assert np.isinf(values[127])


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        (probe("count"), r"chain.toml:\d+: .*'count' is 4x4.*`reduce`.*pixel = \[x, y\]"),
        (probe("count", pixel=[4, 0]), r"pixel \(4, 0\).*only 4x4"),
        (probe("count", pixel=[0, -1]), r"pixel \(0, -1\)"),
        (probe("count", pixel=[0]), r"takes \[x, y\]"),
        (probe("count", pixel=["widht", 0]), "width"),
        (probe("count", channel=1, **CORNER), "last channel of 'count' is 0"),
        (probe("count", channel=0.5, **CORNER), "takes 0, 1, 2 or 3"),
        (probe("clocks", **CORNER), "has 4 channels"),
        (probe("cuont"), "unknown stage 'cuont'"),
        (probe("count") + probe("count"), "a name of its own"),
        (probe("time", "count"), "cannot be called 'time'"),
        (probe("a\nb", "count"), "one line"),
        ("", r"has no \[\[probe\]\]"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(cleave, tail, message):
    assert re.search(message, cleave.error("render", counter(stage("clocks"), tail=tail), *FAILING))
    assert not any(Path(name).exists() for name in ("probes.csv", "out.npy"))


def test_check_warns_of_a_probe_that_cannot_be_read(cleave):
    [warning] = cleave.json("check", counter(tail=probe("count")))["warnings"]
    assert "`reduce`" in warning


def test_the_table_replaces_no_other_file(cleave):
    text = Path(spreading()).read_text()
    assert "would replace" in cleave.error("render", "chain.toml", "--probes", "chain.toml", "-o", "a.npy")
    assert "twice" in cleave.error("render", "chain.toml", "--probes", "./a.npy", "-o", "a.npy")
    assert "nowhere" in cleave.error("render", "chain.toml", "--probes", "nowhere/p.csv", "-o", "a.npy")
    assert (Path("chain.toml").read_text(), Path("a.npy").exists()) == (text, False)


@pytest.mark.slow
@pytest.mark.parametrize("wind", [0.35, 0.7])
def test_the_fluids_drag_equals_the_momentum_that_the_wind_loses(cleave, wind):
    values = {"discs": 1, "wind": wind, "rows": 96, "detail": 2, "drag": 0, "swirl": 0}
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    run = ["fluid", "--preset", "tunnel", *settings, "--size", "320x180", "--start", 300, "--frames", 300]
    drag = probed(cleave, *run, "--stage", "u", to="u%d.npy")[:, 2]
    cleave.run("render", *run, "--stage", "pressure", "-o", "p%d.npy")
    u, impulse = (np.array([load(f"{name}{frame}.npy") for frame in range(300, 600)]) for name in "up")
    flux = (1.8 * 60 * impulse + ((u[..., 1:] + u[..., :-1]) / 2) ** 2).mean(axis=(0, 1))
    assert drag.mean() == pytest.approx(flux[8] - flux[60], rel=0.1)


@pytest.mark.parametrize("storage", ["float", "half", "uint8", "uint16"])
def test_a_probe_reads_one_channel_of_data_in_any_storage(cleave, storage):
    path = chain(stage("=copy", storage=storage), tail=probe("copy", pixel=[35, 2], channel=1))
    save("in.npy", noise(4, 37, 2))
    assert (
        np.float32(probed(cleave, path, "-i", "in.npy")[0, 2])
        == cleave.render(path, "-i", "in.npy")[2, 35, 1]
    )


def test_a_probe_looks_further_back_than_the_picture(cleave):
    frames = load(save("clip.npy", noise(9, 5, 20)))
    path = chain(
        stage("=copy", "late", inputs=["input[-3]"]),
        stage("=copy", inputs=["input"]),
        tail=probe("late", **CORNER),
    )
    rows = probed(cleave, path, "-i", "clip.npy", "--start", 5)
    assert rows[:, 0].tolist() == [5, 6, 7, 8]
    assert (np.float32(rows[:, 2]) == frames[2:6, 0, 0]).all()


def test_a_probe_of_a_bypassed_stage_reads_exactly_what_that_stage_reads(cleave):
    frames = load(save("clip.npy", noise(9, 5, 20)))
    skipped = stage("=scale", "skipped", inputs=["input[-1]"], bypass=True)
    rows = probed(cleave, chain(skipped, stage("=copy"), tail=probe("skipped", **CORNER)), "-i", "clip.npy")
    assert (np.float32(rows[1:, 2]) == frames[:-1, 0, 0]).all()
