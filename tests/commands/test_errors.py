"""Each mistake gives one clear message and the contract's exit status."""

import re
import resource
from pathlib import Path

import pytest
from support.pictures import noise, noise_bytes, save

RENDER = ["render", "field", "-o", "out.png"]


@pytest.mark.parametrize(
    "command", [["devices"], RENDER, ["bench", "field"], ["check", "field"], ["view"]], ids=lambda c: c[0]
)
def test_no_driver(cleave, command):
    Path("vendors").mkdir()
    message = cleave.with_env(OCL_ICD_VENDORS=str(Path("vendors").resolve())).error(*command)
    assert "no OpenCL driver" in message
    assert "pocl-opencl-icd" in message


def test_list_needs_no_driver(cleave):
    Path("vendors").mkdir()
    assert cleave.with_env(OCL_ICD_VENDORS=str(Path("vendors").resolve())).json("list")["pipelines"]


@pytest.mark.parametrize("command", [[], ["view"], ["series", "--json"]], ids=str)
def test_no_display(cleave, command):
    assert "display" in cleave.error(*command)


@pytest.mark.parametrize(
    ("arguments", "status", "typed", "meant"),
    [
        (["render", "feild", "-o", "out.png"], 1, "feild", "field"),
        (["bench", "colourmap"], 1, "colourmap", "colormap"),
        (["seires"], 1, "seires", "series"),
        ([*RENDER, "--variant", "fuesd"], 1, "fuesd", "fused"),
        ([*RENDER, "--stage", "cubik"], 1, "cubik", "cubic"),
        ([*RENDER, "--set", "radus=2"], 1, "radus", "radius"),
        ([*RENDER, "--set", "avrage.radius=2"], 1, "avrage", "average"),
        ([*RENDER, "--set", "map=virids"], 1, "virids", "viridis"),
        ([*RENDER, "--sise", "8x8"], 2, "--sise", "--size"),
        (["rendr", "field", "-o", "out.png"], 2, "rendr", "render"),
        (["devcies"], 2, "devcies", "devices"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_name_brings_the_nearest(cleave, arguments, status, typed, meant):
    assert f"'{typed}'; did you mean '{meant}'?" in cleave.error(*arguments, status=status)


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ("--set radius=99", "radius.*99.*0 to 32"),
        ("--set radius=-1", "radius.*-1.*0 to 32"),
        ("--set radius=1.5", r"radius.*1\.5"),
        ("--set a=nan", r"\ba\b.*nan"),
        ("--set min=low", "min.*low"),
        ("--size 99999999x99999999", "at most"),
        ("--device gpu", "'gpu'.*0 .cpu"),
        ("--device 7", "'7'.*0 .cpu"),
    ],
)
def test_a_bad_value(cleave, options, pattern):
    assert re.search(pattern, cleave.error(*RENDER, *options.split()))
    assert not Path("out.png").exists()


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("render field", "-o"),
        ("render -o out.png", "PIPELINE"),
        ("bench", "PIPELINE"),
        ("check", "PIPELINE"),
        ("devices extra", "extra"),
        ("new", "FILE"),
        ("--device cpu bench", "PIPELINE"),
        ("view --interop sometimes", "--interop"),
        ("bench field --frames 0", "--frames"),
        ("bench field --size 640", "--size"),
        ("bench field --size 0x5", "--size"),
        ("bench field --set radius", "--set"),
        ("render field -o out.png --fps 0", "--fps"),
        ("render field -o out.png --start -1", "--start"),
        ("render field -o out.png --depth 9", "--depth"),
    ],
)
def test_wrong_usage(cleave, line, named):
    assert named in cleave.error(*line.split(), status=2)


@pytest.mark.parametrize("name", ["absent.png", "folder.png", "empty.png", "text.png", "cut.png", "cut.npy"])
def test_an_unreadable_input(cleave, name):
    Path("folder.png").mkdir()
    Path("empty.png").touch()
    Path("text.png").write_text("not a picture")
    for cut in (Path(save("cut.png", noise_bytes(40, 40, 3))), Path(save("cut.npy", noise(40, 40)))):
        cut.write_bytes(cut.read_bytes()[:2000])
    assert f"cannot read {name}: " in cleave.error(*RENDER, "-i", name)


@pytest.mark.parametrize("name", ["absent.toml", "absent.cl", "absent.png"])
def test_an_unreadable_pipeline(cleave, name):
    assert f"cannot read {name}: " in cleave.error("render", name, "-o", "out.png")


def test_inputs_that_do_not_suit_the_pipeline(cleave):
    grid = save("grid.npy", noise(4, 5))
    assert "-i FILE" in cleave.error("render", "image", "-o", "out.png")
    assert "1 input" in cleave.error(*RENDER, "-i", grid, "-i", grid)
    assert re.search("grid.npy.*5x4", cleave.error("render", "series", "-i", grid, "-o", "out.png"))


@pytest.mark.parametrize(
    ("last_line", "named"),
    [
        ("parms = { radius = 2 }", "did you mean 'params'"),
        ("params = { radus = 2 }", "did you mean 'radius'"),
        ("params = { radius = 99 }", "0 to 32"),
        ('inputs = ["later"]', "later"),
        ('inputs = ["input", "input"]', "1 input"),
        ('name = "unclosed', "string"),
        ('[[stage]]\nuse = "colourmap"', "did you mean 'colormap'"),
        ('[[stage]]\nuse = "absent.cl"', "absent.cl"),
        ('[[stage]]\nuse = "average"', "two stages"),
    ],
)
def test_a_broken_chain_gives_file_and_line(cleave, last_line, named):
    lines = ["format = 1", "[[stage]]", 'use = "average"', *last_line.splitlines()]
    Path("chain.toml").write_text("\n".join(lines) + "\n")
    message = cleave.error("check", "chain.toml")
    assert message.startswith(f"chain.toml:{len(lines)}:")
    assert named in message


def test_a_chain_from_the_future(cleave):
    Path("chain.toml").write_text('format = 99\n[[stage]]\nuse = "fill"\n')
    assert re.match("chain.toml:1:.*format", cleave.error("check", "chain.toml"))


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["broken.cl", "chain.toml"])
def test_a_build_error_begins_with_the_users_file_and_line(cleave, pipeline):
    Path("chain.toml").write_text('format = 1\n[[stage]]\nuse = "flip.cl"\n[[stage]]\nuse = "broken.cl"\n')
    grid = save("grid.npy", noise(4, 5))
    messages = cleave.run("render", pipeline, "-i", grid, "-o", "out.png", status=1).stderr
    assert re.search("^broken.cl:6:.*undeclared_gain", messages, re.M), messages


def test_a_build_error_is_the_only_message(cleave):
    assert cleave.error("check", "broken.cl", "-i", save("grid.npy", noise(4, 5))).startswith("broken.cl:6:")


@pytest.mark.parametrize(("name", "named"), [("absent/out.png", "absent"), ("out.xyz", ".png")])
def test_an_unwritable_output(cleave, name, named):
    assert re.search(f"cannot write {name}: .*{named}", cleave.error("render", "field", "-o", name))


@pytest.mark.parametrize("name", ["old.png", "old.npy"])
def test_a_failed_write_leaves_the_old_file_whole(cleave, name):
    # The limit leaves room for the driver's own files, and none for this much noise.
    limit = 4 << 20
    command = ["render", "image", "-i", save("noise.npy", noise(900, 900, 4)), "--depth", 16, "-o", name]
    Path(name).write_text("the old file")
    before = set(Path().iterdir())

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert f"cannot write {name}: " in cleave.error(*command, preexec_fn=limit_files)
    assert Path(name).read_text() == "the old file"
    assert set(Path().iterdir()) == before


def test_results_that_cannot_be_printed_are_an_error(cleave):
    with open("/dev/full", "w") as full:
        assert "cannot write" in cleave.error("list", "--json", stdout=full)
