"""Writes random chains whose results have exactly one right value, and random schedules for them."""

import random
from dataclasses import dataclass, field

# How a stage of each type returns the whole number n, and the ways to read a whole number from it.
TYPES = {
    "float": ("n", ["value_at({})"]),
    "int": ("n", ["int_at({})"]),
    "float2": ("(float2)(n, n % 7)", ["dot(float2_at({}), (float2)(1, 2))", "float2_at({}).y"]),
    "float4": (
        "(float4)(n, n % 5, n % 3, 1 + n % 2)",
        ["dot(colour_at({}), (float4)(1, 2, 3, 4))", "colour_at({}).x", "colour_at({}).z", "colour_at({}).w"],
    ),
}
EDGES = [""] * 10 + ['"mirror"', '"wrap"', "3", "3"]
SIZES = {0: '["W", "H"]', 1: '["ceil(W / 2)", "ceil(H / 2)"]', 2: '["ceil(W / 4)", "ceil(H / 4)"]'}


@dataclass
class Picture:
    name: str
    kind: str
    level: int = 0  # how often it has been halved


@dataclass
class RandomChain:
    seed: int
    changes_scale: bool = True
    pictures: list = field(default_factory=lambda: [Picture("in", "float")])

    def __post_init__(self):
        self.random = random.Random(self.seed)
        count = self.random.randint(3, 6)
        passes = [self.write_pass(f"p{i}", is_last=i == count - 1) for i in range(count)]
        self.source = "\n".join(passes)

    def place(self, axis, shrinks):
        """A place along one axis, in a picture 2 ** shrinks times as large as the reader."""
        offset = self.random.choice([0, 0, 1, -1, 2, -3, "r", "-r"])
        if shrinks > 0:
            return f"{2**shrinks} * {axis} + {offset}"
        if shrinks < 0:
            return self.random.choice(
                [f"{axis} / {2**-shrinks} + {offset}", f"(({axis} + 1) >> {-shrinks}) - {axis} % 2"]
            )
        # The last two differ between neighbouring pixels, by a pattern and by the picture's values.
        return f"{axis} + " + self.random.choice([f"{offset}"] * 8 + [f"({axis} & 1)", "(n & 3) - 1"])

    def value(self, picture, level, moves=("", "")):
        places = (
            self.place(axis, level - picture.level) + move for axis, move in zip("xy", moves, strict=True)
        )
        return self.random.choice(TYPES[picture.kind][1]).format(", ".join([picture.name, *places]))

    def read(self, picture, level):
        condition = self.random.choice(["", "", "", "if (n % 3 == 0) ", "if (0.5f * n > 60) "])
        return f"    {condition}n = (3 * n + (int){self.value(picture, level)}) % 251;\n"

    def summing_loop(self, picture, level):
        """A CPU computes several rows of such a pass at once."""
        moves = self.random.choice([(" + d", ""), ("", " + d"), (" - d", " + d")])
        return (
            "    float sum = 0;\n"
            f"    for (int d = -r; d <= r; ++d) sum += (d + 5) * {self.value(picture, level, moves)};\n"
            "    n = (n + (int)sum) % 251;\n"
        )

    def write_pass(self, name, is_last):
        previous = self.pictures[-1]
        inputs = [previous, *self.random.sample(self.pictures[:-1], min(len(self.pictures) - 1, 1))]
        level = min(2, max(0, previous.level + self.changes_scale * self.random.choice([0, 0, 0, 0, 1, -1])))
        own = Picture(name, "float" if is_last else self.random.choice(list(TYPES)), level)
        reads = [self.read(each, level) for each in inputs for _ in range(self.random.randint(1, 3))]
        if self.random.random() < 0.4:
            reads = [self.summing_loop(previous, level), *reads[-1:] * (len(inputs) - 1)]
        edges = self.random.choice(EDGES)
        self.pictures.append(own)
        return (
            f"//@ {name}.size = {SIZES[level]}\n"
            + (f"//@ {name}.edges = {edges}\n" if edges else "")
            + f"stage {own.kind} {name}({''.join(f'Image {each.name}, ' for each in inputs)}int x, int y,\n"
            + "    int r,  // = 1 [0, 4]\n    int W,  // = 1\n    int H  // = 1\n) {\n"
            + "    int n = x + 5 * y;\n"
            + "".join(reads)
            + f"    return {TYPES[own.kind][0]};\n}}\n"
        )

    def schedule(self, stage, placements):
        """The options that give each pass but the last one of those placements."""
        names = [f"{stage}/{each.name}" for each in self.pictures[1:-1]]
        return [word for name in names for word in ("--schedule", f"{name}={self.random.choice(placements)}")]
