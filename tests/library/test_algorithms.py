"""The library's larger filters, against other people's implementations."""

import cv2
import numpy as np
import pytest
from library.rig import render
from scipy import ndimage, signal
from skimage import restoration
from support.chains import chain, stage
from support.pictures import assert_close, noise, save

SHAPES = pytest.mark.parametrize("shape", ["cpu", "gpu"])


def scene(width, height, channels=1, seed=0):
    """Eight-bit pixels with detail at every scale, sharp edges and flat parts."""
    random = np.random.default_rng(seed)
    size = (height, width, channels)
    waves = sum(
        ndimage.gaussian_filter(random.normal(size=size), (sigma, sigma, 0)) * sigma for sigma in (1, 3, 9)
    )
    values = np.clip(0.45 + 0.3 * waves + 0.25 * (waves[..., :1] > 0.2), 0, 1)
    return np.squeeze((values * 255).astype(np.uint8), axis=2 if channels == 1 else ())


def floats(picture):
    return picture.astype(np.float32) / 255


def spiral(side):
    """One line, a pixel wide, that winds from a corner to the middle."""
    mask = np.zeros((side, side), np.float32)
    for ring in range(0, side // 2, 2):
        end = side - 1 - ring
        mask[ring, max(ring - 2, 0) : end + 1] = mask[end, ring : end + 1] = 1
        mask[ring : end + 1, end] = mask[ring + 2 : end + 1, ring] = 1
    return mask


@pytest.mark.slow_except(shape="cpu", channels=1, euclidean=False)
@SHAPES
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("euclidean", [False, True])
def test_canny_marks_what_opencv_marks(cleave, shape, channels, euclidean):
    picture = scene(333, 211, channels)
    theirs = cv2.Canny(picture, 60, 200, L2gradient=euclidean) > 0
    ours = render(
        cleave, "canny", floats(picture), shape=shape, low=60 / 255, high=200 / 255, euclidean=euclidean
    )
    assert set(np.unique(ours)) == {0, 1}
    assert np.sum((ours > 0) & theirs) >= 0.999 * np.sum((ours > 0) | theirs)
    assert theirs.sum() > 1.05 * np.sum(cv2.Canny(picture, 200, 200, L2gradient=euclidean) > 0)


def test_canny_at_a_larger_size_only_repeats_its_last_row(cleave):
    picture = save("in.npy", floats(scene(70, 37)))
    edges = cleave.render(
        chain(stage("=canny", size=[70, 80], params={"low": 0.1, "high": 0.1})), "-i", picture
    )
    assert edges[32:36].any() and (edges[37:] == edges[36]).all()


def test_canny_follows_a_long_weak_edge_only_from_a_strong_pixel(cleave):
    picture = np.kron(spiral(41), np.full((5, 5), 20)).astype(np.uint8)
    assert not render(cleave, "canny", floats(picture), low=0.1).any()
    picture[4, 100] = 255
    theirs = cv2.Canny(picture, 25.5, 204) > 0
    assert theirs.sum() > 5000
    assert np.array_equal(render(cleave, "canny", floats(picture), low=0.1) > 0, theirs)


@pytest.mark.slow_except(shape="cpu", channels=1, guide_channels=None)
@SHAPES
@pytest.mark.parametrize(("channels", "guide_channels"), [(1, None), (3, None), (1, 1), (1, 3), (3, 1)])
def test_guided_equals_opencvs(cleave, shape, channels, guide_channels):
    inputs = [floats(scene(150, 90, channels))]
    if guide_channels:
        inputs.append(floats(scene(150, 90, guide_channels, seed=1)))
    for radius, epsilon in [(8, 0.01), (2, 0.02)]:
        theirs = cv2.ximgproc.guidedFilter(inputs[-1], inputs[0], radius, epsilon)
        ours = render(cleave, "guided", *inputs, shape=shape, radius=radius, epsilon=epsilon)
        assert_close(ours[..., :3] if channels == 3 else ours, theirs, 1e-4)


def masks():
    random = np.random.default_rng(0)
    yield spiral(257)
    yield np.indices((40, 67)).sum(axis=0) % 2
    for size, share in [((211, 333), 0.59), ((211, 333), 0.41), ((1, 50), 0.5), ((50, 1), 0.5), ((9, 9), 0)]:
        yield (random.random(size) < share) * random.choice([-3, 0.01, 7], size)


@pytest.mark.slow_except(shape="cpu", diagonals=False)
@SHAPES
@pytest.mark.parametrize("diagonals", [False, True])
def test_label_equals_scipys(cleave, shape, diagonals):
    assert ndimage.label(spiral(257))[1] == 1
    for mask in masks():
        ours = render(cleave, "label", mask.astype(np.float32), shape=shape, diagonals=diagonals)
        assert ours.dtype == np.int32
        assert np.array_equal(ours, ndimage.label(mask, np.ones((3, 3)) if diagonals else None)[0])


def test_label_takes_missing_and_hidden_pixels_for_background(cleave):
    assert render(cleave, "label", np.float32([[1, np.nan, 1]])).tolist() == [[1, 0, 2]]
    colours = np.float32([[[0, 0, 1, 1], [1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 0, 1]]])
    assert render(cleave, "label", colours).tolist() == [[1, 0, 2, 0]]


@pytest.mark.slow_except(shape="cpu")
@SHAPES
def test_flow_finds_a_shift(cleave, shape):
    whole = floats(scene(440, 340))
    for dx, dy in [(0, 0), (10, -10), (-3.5, 7.25), (0.3, 0)]:
        moved = ndimage.shift(whole, (dy, dx), order=3, mode="nearest")
        flow = render(cleave, "flow", whole[20:-20, 20:-20], moved[20:-20, 20:-20], shape=shape)
        assert flow.shape == (300, 400, 2)
        errors = np.hypot(flow[..., 0] - dx, flow[..., 1] - dy)
        assert np.median(errors) < 0.05
        assert np.quantile(errors, 0.9) < 0.2


@pytest.mark.slow
def test_flow_tells_two_motions_apart_and_finds_none_in_a_blank(cleave):
    first = floats(scene(400, 200))
    second = np.hstack([np.roll(first, 4, axis=0)[:, :200], np.roll(first, -3, axis=1)[:, 200:]])
    flow = render(cleave, "flow", first, second)
    assert_close(np.median(flow[20:-20, 20:170], axis=(0, 1)), np.array([0, 4]), 0.05)
    assert_close(np.median(flow[20:-20, 230:-20], axis=(0, 1)), np.array([-3, 0]), 0.05)
    assert not render(cleave, "flow", *[np.full((30, 40), 0.5, np.float32)] * 2).any()


def test_flow_makes_no_motion_out_of_faint_noise(cleave):
    first = floats(scene(400, 200))
    first[:, :200] = 0
    second = np.roll(first, 2, axis=0)
    second[:, :200] = 1 / 255
    first[:, :200] = noise(200, 200, high=1e-4)
    assert np.abs(render(cleave, "flow", first, second)[20:-20]).max() < 20


def bell(sigma):
    line = np.exp(-0.5 * (np.arange(-np.ceil(3 * sigma), np.ceil(3 * sigma) + 1) / sigma) ** 2)
    return np.outer(line, line) / line.sum() ** 2


@pytest.mark.slow_except(shape="cpu")
@SHAPES
@pytest.mark.parametrize("size", [None, (3, 5), (4, 2)], ids=str)
def test_deconvolve_equals_scikit_images(cleave, shape, size):
    psf = np.random.default_rng(0).random(size) if size else bell(1.5)
    psf /= psf.sum()
    blurred = signal.convolve(floats(scene(200, 160)) + 0.05, psf, "same").astype(np.float32)
    ours = render(cleave, "deconvolve", blurred, *([psf] if size else []), shape=shape, iterations=12)
    theirs = restoration.richardson_lucy(blurred.astype(float), psf, 12, clip=False)
    assert_close(ours[50:-50, 50:-50], theirs[50:-50, 50:-50], 1e-4)
    assert np.abs(ours - blurred)[50:-50, 50:-50].max() > 0.05


BINOMIAL = np.array([1, 4, 6, 4, 1]) / 16


def reduced(values):
    for axis in (0, 1):
        values = ndimage.correlate1d(values, BINOMIAL, axis, mode="nearest")
    return values[::2, ::2]


def expanded(values, shape):
    sparse = np.zeros((2 * values.shape[0] + 4, 2 * values.shape[1] + 4))
    sparse[::2, ::2] = np.pad(values, 1, "edge")
    return ndimage.correlate(sparse, 4 * np.outer(BINOMIAL, BINOMIAL))[2 : 2 + shape[0], 2 : 2 + shape[1]]


def pyramid(values, levels):
    return [values, *pyramid(reduced(values), levels - 1)] if levels > 1 else [values]


def local_laplacian(values, detail=2, edges=0.7, sigma=0.15, levels=8):
    low, span = values.min(), np.ptp(values)
    tones = pyramid((values - low) / span, levels)
    details = [np.zeros_like(level) for level in tones[:-1]]
    for around in np.arange(8) / 7:
        d = tones[0] - around
        remapped = pyramid(around + d * (edges + (detail - edges) * np.exp(-0.5 * (d / sigma) ** 2)), levels)
        for k, total in enumerate(details):
            weight = np.maximum(0, 1 - 7 * np.abs(tones[k] - around))
            total += weight * (remapped[k] - expanded(remapped[k + 1], total.shape))
    result = tones[-1]
    for level in reversed(details):
        result = level + expanded(result, level.shape)
    return low + span * result


@pytest.mark.slow_except(shape="cpu")
@SHAPES
def test_tonemap_meets_its_definition(cleave, shape):
    values = floats(scene(157, 93)) * 3 - 1
    for settings in [{}, {"levels": 1}, {"levels": 3, "detail": 0.2, "edges": 1.5, "sigma": 0.3}]:
        ours = render(cleave, "tonemap", values, shape=shape, **settings)
        assert_close(ours, local_laplacian(values.astype(float), **settings), 1e-4)
    assert_close(render(cleave, "tonemap", values, shape=shape, detail=1, edges=1), values, 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["canny", "guided", "label", "flow", "deconvolve", "tonemap"])
def test_it_works_when_copied_out_and_passes_the_check(cleave, name):
    inputs = [floats(scene(70, 50, seed=seed)) for seed in range(2 if name == "flow" else 1)]
    cleave.run("new", "mine.cl", "--from", name)
    assert_close(render(cleave, "mine.cl", *inputs), render(cleave, name, *inputs))
    cleave.run(
        "check",
        "mine.cl",
        *[word for i, each in enumerate(inputs) for word in ("-i", save(f"{i}.npy", each))],
    )


def test_a_hole_casts_no_halo_in_tonemap(cleave):
    values = np.full((60, 80), 0.7, np.float32)
    whole = render(cleave, "tonemap", values, min=0, max=1)
    values[20:35, 30:45] = whole[20:35, 30:45] = np.nan
    assert_close(render(cleave, "tonemap", values, min=0, max=1), whole, 0.005)


def test_a_point_spread_function_keeps_its_size(cleave):
    inputs = ["-i", save("in.npy", noise(20, 30)), "-i", save("psf.npy", noise(5, 5))]
    assert_close(
        cleave.render("deconvolve", *inputs, "--size", "30x20"), cleave.render("deconvolve", *inputs)
    )
