"""The pathtrace demo: the white furnace, the rate of convergence, and a plainer tracer in NumPy."""

import itertools
import math

import numpy as np
import pytest
from demos.rig import demo

pytestmark = pytest.mark.parametrize("shape", ["cpu", "gpu"])

# The layout of the scene's table, as in pathtrace.h.
CENTRE, RADIUS, COLOUR, GLOW = 0, 3, 4, 7
KIND, COAT, ROUGHNESS, WORLD, CAMERA, MEMORY = range(10, 16)
LEFT_WALL, RIGHT_WALL, OTHER_WALLS, LAMP = 2, 3, 4, 5
MATTE, GLASS = 0, 2
ROOM = np.array([[-4.5, 0, -3.5], [4.5, 5, 10]])
BLOCK = 9  # pixels that share `paths`


def render(cleave, shape, stage, size, *, steps=1, **values):
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    run = ("--shape", shape, "--stage", stage, "--size", size, "--fps", 30, "--start", steps - 1)
    return cleave.render(*demo("pathtrace"), *run, *settings).astype(float)


def light(cleave, shape, size, **values):
    """Each pixel's mean light, from a still camera, with no path dimmed."""
    total = render(cleave, shape, "sum", size, hold=0, ceiling=100, **values)
    return total[..., :3] / total[..., 3:]


def patches(picture, side):
    height, width, _ = picture.shape
    return picture.reshape(height // side, side, width // side, side, 3).mean((1, 3))


@pytest.mark.slow_except(shape="cpu", scene="room")
@pytest.mark.parametrize("scene", ["sunset", "room", "night", "studio"])
def test_white_furnace(cleave, shape, scene):
    """Where everything gives off as much as it absorbs, the light is 1, whatever its colour or finish."""
    picture = light(cleave, shape, "48x24", scene=scene, furnace="on", bounces=100, paths=BLOCK * 64)
    assert picture.mean() == pytest.approx(1, abs=0.0007)
    assert abs(patches(picture, 6) - 1).max() < 0.02


@pytest.mark.slow
def test_the_furnace_shows_lost_light(cleave, shape):
    assert light(cleave, shape, "48x24", furnace="on", bounces=2, paths=BLOCK * 16).mean() < 0.97


def noise(cleave, shape, samples, even):
    """The error of one picture, from the difference of two. Each step adds a sample to each pixel."""
    a, b = (
        light(cleave, shape, "48x18", scene="room", paths=BLOCK, steps=samples, even=even, seed=seed)
        for seed in (1, 2)
    )
    return np.sqrt(np.mean((a - b) ** 2) / 2)


@pytest.mark.slow
def test_error_falls_as_the_root_of_the_samples(cleave, shape):
    samples = [64, 256, 1024]
    errors = [noise(cleave, shape, count, "off") for count in samples]
    assert np.polyfit(np.log(samples), np.log(errors), 1)[0] == pytest.approx(-0.5, abs=0.05)
    assert noise(cleave, shape, 256, "on") < errors[1]


def dot(a, b):
    return (a * b).sum(-1, keepdims=True)


def unit(a):
    return a / np.sqrt(dot(a, a))


def first_hit(table, start, way):
    """The thing that each ray meets, where, and the outward normal there."""
    last_ball, walls = table[WORLD, :2]
    to_sides = (np.where(way > 0, ROOM[1], ROOM[0]) - start) / way
    if not walls:
        to_sides[:, [0, 2]] = np.inf
        to_sides[way[:, 1] > 0, 1] = 1e4
    axis, distance = to_sides.argmin(1), to_sides.min(1)
    normal = -np.sign(way) * np.eye(3)[axis]
    x, _, z = (start + way * distance[:, None]).T
    tile = (np.rint((x + z) / 2) + np.rint((x - z) / 2)).astype(int) % 2
    sides = [normal[:, 1] > 0, normal[:, 0] > 0, normal[:, 0] < 0]
    thing = np.select(sides, [tile, LEFT_WALL, RIGHT_WALL], OTHER_WALLS)
    for ball in range(LAMP, int(last_ball) + 1):
        to, radius = table[CENTRE : CENTRE + 3, ball] - start, table[RADIUS, ball]
        middle = dot(to, way)[:, 0]
        half2 = middle**2 - dot(to, to)[:, 0] + radius**2
        half = np.sqrt(abs(half2))
        end = np.where(middle - half > 1e-6, middle - half, middle + half)
        met = (half2 > 0) & (end > 1e-6) & (end < distance)
        thing[met], distance[met] = ball, end[met]
        normal[met] = (way[met] * end[met, None] - to[met]) / radius
    return thing, start + way * distance[:, None], normal


def plain_paths(table, width, height, samples):
    """Light along random paths through a pinhole. They find the lamp only by chance, and favour nothing."""
    random = np.random.default_rng(1)
    y, x = (np.repeat(side.ravel(), samples)[:, None] for side in np.mgrid[:height, :width])
    x, y = x + random.random(x.shape) - width / 2, height / 2 - y - random.random(y.shape)
    eye, ahead, right, up = table[CAMERA, :12].reshape(4, 3)
    way = unit(ahead + (x * right + y * up) / height)
    start, carried, total, ray = eye + 0 * way, np.ones_like(way), np.zeros_like(way), np.arange(len(way))
    walls, horizon, zenith, bounces = table[WORLD, 1], table[WORLD, 2:5], table[WORLD, 5:8], table[WORLD, 8]

    # The demo's last bounce still aims at the lamp, which takes one more here.
    matte = np.zeros((len(way), 1), bool)
    for bounce in range(int(bounces) + 1):
        thing, start, normal = first_hit(table, start, way)
        finish = table.T[thing]
        glow = finish[:, GLOW : GLOW + 3]
        if bounce == bounces:
            total[ray] += carried * glow * matte * (thing == LAMP)[:, None]
            break
        if not walls:
            sky = zenith + (horizon - zenith) * (1 - np.maximum(way[:, 1:2], 0)) ** 6
            glow = np.where((thing == OTHER_WALLS)[:, None], sky, glow)
        within = dot(way, normal) > 0
        normal, ratio = np.where(within, -normal, normal), np.where(within, 1.5, 1 / 1.5)
        cos_in = -dot(way, normal)
        across = ratio * (way + normal * cos_in)
        cos_out = np.sqrt(np.maximum(1 - dot(across, across), 0))
        fresnel = 0.04 + 0.96 * (1 - np.where(within, cos_out, cos_in)) ** 5
        under = random.random(fresnel.shape) >= finish[:, [COAT]] * fresnel
        total[ray] += carried * glow * under
        carried = carried * np.where(under, finish[:, COLOUR : COLOUR + 3], 1)

        stray = unit(random.normal(size=way.shape))
        mirrored = way + 2 * cos_in * normal + finish[:, [ROUGHNESS]] * stray
        mirrored -= 2 * np.minimum(dot(mirrored, normal), 0) * normal
        matte, glass = (under & (finish[:, [KIND]] == kind) for kind in (MATTE, GLASS))
        way = unit(np.select([matte, glass], [normal + stray, across - cos_out * normal], mirrored))
        alive = carried.any(1)
        start, way, carried, ray, matte = (part[alive] for part in (start, way, carried, ray, matte))
    return total.reshape(height, width, samples, 3)


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["room", "night"])
def test_light_matches_a_plain_tracer(cleave, shape, scene):
    """The furnace cannot see light that is sent the wrong way. This can."""
    values = {"scene": scene, "aperture": 0, "bounces": 4}
    paths = plain_paths(render(cleave, shape, "scene", "24x12", **values), 24, 12, 1024)
    picture = light(cleave, shape, "24x12", paths=BLOCK * 200, steps=12, **values)
    expected, spread = patches(paths.mean(2), 2), np.sqrt(patches(paths.var(2), 2) / (1024 * 4))
    assert picture.mean() == pytest.approx(expected.mean(), rel=0.015)
    assert (abs(patches(picture, 2) - expected) < 4.5 * spread + 0.002).all()


@pytest.mark.slow
def test_the_first_step_leaves_no_holes(cleave, shape):
    assert render(cleave, shape, "sum", "50x7", paths=1)[..., 3].min() > 0.5


@pytest.mark.slow
def test_every_pixel_gets_an_equal_share(cleave, shape):
    def weight(steps):
        return render(cleave, shape, "sum", "50x7", steps=steps, hold=0)[..., 3]

    assert weight(90) - weight(45) == pytest.approx(10, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("button", [1, 2])
def test_a_drag_moves_the_camera_or_the_lamp_and_forgets_old_light(cleave, shape, button):
    drag = {"steps": 60, "button": button, "motion": "0.1,0"}
    still, dragged = (render(cleave, shape, "scene", "48x24", **values) for values in ({"steps": 60}, drag))
    assert np.array_equal(still[CAMERA], dragged[CAMERA]) == (button == 2)
    assert np.array_equal(still[:3, LAMP], dragged[:3, LAMP]) == (button == 1)
    assert render(cleave, shape, "sum", "48x24", **drag)[..., 3].max() < 5


@pytest.mark.slow
def test_the_camera_moves_on_and_comes_to_rest(cleave, shape):
    first, second = (render(cleave, shape, "scene", "48x24", steps=steps, hold=1) for steps in (20, 100))
    assert abs(first[CAMERA, :3] - second[CAMERA, :3]).max() > 1
    assert 15 < second[MEMORY, 0] < 30


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["sunset", "room", "night", "studio"])
def test_no_spheres_overlap(cleave, shape, scene):
    """The search for the nearest relies on it."""
    table = render(cleave, shape, "scene", "48x24", scene=scene)
    spheres = table[:4, LAMP : int(table[WORLD, 0]) + 1].T
    for (*a, a_radius), (*b, b_radius) in itertools.combinations(spheres, 2):
        assert math.dist(a, b) > a_radius + b_radius
