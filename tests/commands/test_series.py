"""Where a series' curve lies in the picture, and what its axes say."""

from pathlib import Path

import numpy as np
import pytest
from support.pictures import save

SIZE = ["--size", "400x240"]
WHITE = ["--set", "map=gray", "--set", "min=-2e9", "--set", "max=-1e9"]


def table(text, name="table.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


class Plot:
    """A white curve, cut out of its labels. The strip below it is the one long run of white."""

    def __init__(self, picture):
        self.grey = picture[..., 0]
        strip = np.flatnonzero((self.grey == 1).mean(axis=1) > 0.4)[-1]
        left, right = np.flatnonzero(self.grey[strip] == 1)[[0, -1]]
        while self.grey[strip, left] == 1:
            strip -= 1
        top = np.flatnonzero(self.grey[:, left] > 0.075)
        top = top[np.flatnonzero(np.diff(top[top <= strip], prepend=-2) > 1)[-1]]
        self.area = self.grey[top : strip + 1, left : right + 1]
        self.y_labels, self.x_labels = self.grey[top:strip, :left], self.grey[strip + 8 :]
        self.title = self.grey[:top]
        self.curve = self.area > 0.8
        self.columns = np.flatnonzero(self.curve.any(axis=0))
        self.rows = np.array([np.flatnonzero(self.curve[:, x]).mean() for x in self.columns])

    def bend(self):
        """How many pixels the curve strays from a straight line, but for its round ends."""
        columns, rows = self.columns[2:-2], self.rows[2:-2]
        return np.abs(np.polyval(np.polyfit(columns, rows, 1), columns) - rows).max()


def plot(cleave, file, *options, chain="series"):
    return Plot(cleave.render(chain, "-i", file, *SIZE, *WHITE, *options))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + "".join(f"{v},{v}\n" for v in (0, 1, 2, 3, 4, 5, 10, 100, 1000)),
        "depth,heat\n" + "".join(f"{v},{v}\n" for v in (900, 0, 10, 10, 1000, 300)),
        "date,y\n" + "".join(f"2024-01-{day:02},{day}\n" for day in (31, 30, 29, 3, 1)),
    ],
    ids=["uneven", "shuffled", "newest first"],
)
def test_values_in_proportion_to_x_are_a_straight_rising_line(cleave, text):
    drawn = plot(cleave, table(text))
    assert drawn.bend() < 1
    assert drawn.rows[0] - drawn.rows[-1] > 0.85 * drawn.area.shape[0]
    assert len(drawn.columns) > 0.95 * drawn.area.shape[1]


def test_a_chain_that_plots_need_not_ask_for_a_series(cleave):
    steps = '[[stage]]\nuse = "colormap"\n[[stage]]\nuse = "plot"\ninputs = ["input", "colormap"]\n'
    drawn = plot(cleave, table("x,y\n100,100\n1,1\n0,0\n"), chain=table(f"format = 1\n{steps}", "mine.toml"))
    assert drawn.bend() < 1 and drawn.rows[0] > drawn.rows[-1] + 100


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_one_spike_in_a_million_samples_reaches_its_full_height(cleave, shape):
    samples = np.zeros(1_000_000, np.float32)
    samples[[250_007, 750_003]] = 10, -5
    spiked = plot(cleave, save("spikes.npy", samples), "--shape", shape)
    ramp = plot(cleave, save("ramp.npy", np.float32([-5, 10])))
    rows, columns = np.nonzero(spiked.area > 0.6)
    assert np.abs([rows.min(), rows.max()] - np.nonzero(ramp.area > 0.6)[0][[0, -1]]).max() <= 1
    assert columns[[0, -1]] / spiked.area.shape[1] == pytest.approx([0.25, 0.75], abs=0.02)
    assert np.array_equal(spiked.y_labels, ramp.y_labels)


def test_a_gap_breaks_the_line_and_a_lone_sample_shows(cleave):
    drawn = plot(cleave, table("x,y\n0,1\n20,2\n30,\n50,3\n70,\n80,2\n100,1\n"))
    runs = np.split(drawn.columns, np.flatnonzero(np.diff(drawn.columns) > 1) + 1)
    ends = np.array([run[[0, -1]] for run in runs]) / drawn.area.shape[1]
    assert ends == pytest.approx(np.array([[0, 0.2], [0.5, 0.5], [0.8, 1]]), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("length", [100, 5000])
def test_plot_fits_a_row_of_any_length_to_its_own_size(cleave, length):
    table("stage float ramp(int x) { return x; }", "ramp.cl")
    chain = f"""format = 1
        stage = [{{use = "ramp.cl", size = [{length}, 1]}}, {{use = "colormap"}},
                 {{use = "plot", inputs = ["ramp", "colormap"], size = [300, "height"]}}]"""
    drawn = Plot(cleave.render(table(chain, "row.toml"), *SIZE, *WHITE))
    assert drawn.grey.shape == (240, 300)
    assert drawn.bend() < 1 and drawn.rows[0] - drawn.rows[-1] > 0.85 * drawn.area.shape[0]
    assert len(drawn.columns) > 0.95 * drawn.area.shape[1]


@pytest.mark.slow
def test_labels_follow_the_limits_the_names_and_the_files_units(cleave):
    whole = plot(cleave, table("x,y\n0,0\n1,30\n2,100\n"))
    limited = plot(cleave, table("x,µg\n0,7\n1,8\n5,9\n"), "--set", "bottom=0", "--set", "top=100")
    assert whole.y_labels.max() > 0.5 and np.array_equal(limited.y_labels, whole.y_labels)
    assert not np.array_equal(limited.title, whole.title)
    assert not np.array_equal(limited.x_labels, whole.x_labels)

    # The first of these is shifted as it is read, and float32 holds the second as it is.
    limits = ["--set", "bottom=999999744", "--set", "top=1000000256"]
    shifted = plot(cleave, save("shifted.npy", 1e9 + np.array([0.1, 0.2])), *limits)
    plain = plot(cleave, save("plain.npy", np.float32([1e9, 1e9])), *limits)
    assert np.array_equal(shifted.y_labels, plain.y_labels)
    assert shifted.rows == pytest.approx(plain.rows, abs=1)


@pytest.mark.slow
def test_labels_grow_with_the_picture_and_step_aside(cleave):
    def margin(size, *options):
        picture = cleave.render("series", "-i", table("1\n5\n3\n"), "--size", size, *WHITE, *options)
        return np.argmax(picture[(picture[..., 0] == 1).sum(axis=1).argmax(), :, 0] == 1)

    assert margin("2560x1440") == pytest.approx(2 * margin("1280x720"), rel=0.15)
    assert margin("1280x720", "--set", "axes=off") == margin("150x100") == 0


def test_doubtful_dates_stop_a_plot_but_not_a_copy(cleave):
    file = table("date,y\n01/03/2024,3\n01/02/2024,2\n")
    assert "--dates dmy or --dates mdy" in cleave.error("render", "series", "-i", file, "-o", "out.png")
    assert cleave.render("copy", "-i", file).tolist() == [[3], [2]]
    assert cleave.render("series", "-i", file, "--dates", "mdy", "--stage", "input").tolist() == [[2, 3]]
