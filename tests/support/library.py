"""The built-in stages, for the tests that go through all of them."""

from support.program import ROOT

STAGES = sorted(path.stem for path in (ROOT / "kernels" / "stages").glob("*.cl"))
# Any other stage takes one input.
INPUT_COUNTS = {"blend": 2, "flow": 2, "plot": 2, "fill": 0, "currents": 0, "packets": 0}
