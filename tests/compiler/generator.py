"""Writes random stages that are well defined, and whose result shows the value of each of their variables."""

from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from compiler.expressions import Expressions, Variable, count_of, scalar_of, vector_of

NUMBERS = ["int", "int", "float", "float", "float2", "float3", "float4", "int2", "int4"]
KINDS = [*NUMBERS, "bool", "uint", "uchar", "short", "long", "Item"]
CONTEXT = "Image in, int x, int y, int r"
INEXACT = [
    "sin({})",
    "exp(0.1f * {})",
    "pow(fabs({}) + 0.5f, 0.7f)",
    "atan2({}, 1.5f)",
    "log(fabs({}) + 1.0f)",
]


@dataclass(frozen=True)
class Helper:
    name: str
    result: str
    arguments: list
    pointer: str = ""  # the type that it also stores through a pointer


def parts_of(variable):
    """The variable, and what is inside it."""
    if variable.type != "Item":
        return [variable]
    members = {"count": "int", "colour": "float3", "weights": "float[]"}
    return [variable, *(Variable(f"({variable.text}).{name}", kind) for name, kind in members.items())]


def noted(variable):
    """Statements that mix the variable's value into `sum`."""
    kind, text = variable.type, variable.text
    if kind == "Item":
        return ""
    if kind.endswith("[]"):
        values = [f"{text}[{i}]" for i in range(4)]
    else:
        values = [f"({text}).{c}" for c in "xyzw"[: count_of(kind)]] if count_of(kind) > 1 else [text]
    return " ".join(f"NOTE((int)({v} * 16));" if kind.startswith("float") else f"NOTE({v});" for v in values)


class StageWriter(Expressions):
    def __init__(self, seed):
        random = Random(seed)
        super().__init__(random, reads_anywhere=random.random() < 0.6)
        self.seed = seed
        self.names = 0
        self.writers = []  # the helpers that store through a pointer
        self.exits = []
        self.result = None

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    @contextmanager
    def inside(self, *variables, exits=()):
        scope, outer_exits = self.scope, self.exits
        self.scope, self.exits = [*scope, *variables], [*outer_exits, *exits]
        yield
        self.scope, self.exits = scope, outer_exits

    def block(self, depth, count=None):
        outer = len(self.scope)
        with self.inside():
            lines = [self.statement(depth) for _ in range(count or self.random.randint(1, 3))]
            lines += [noted(variable) for variable in self.scope[outer:]]
        return "\n".join(line for line in lines if line)

    def statement(self, depth):
        forms = [self.declaration, self.assignment, self.assignment, self.special_assignment, self.jump]
        forms += [self.rare_form] * (self.random.random() < 0.5)
        if depth > 0:
            forms += [self.branch, self.branch, self.loop, self.loop, self.switch]
        return self.pick(*forms)(depth)

    def declaration(self, _depth):
        kind, name = self.pick(*KINDS, "int[]", "float[]"), self.name("v")
        if kind.endswith("[]"):
            items = ", ".join(self.stored(kind[:-2], 1) for _ in range(self.random.randint(1, 4)))
            text = f"{kind[:-2]} {name}[4] = {{{items}}};"
        else:
            text = f"{kind} {self.pick(name, f'JOINED(v, {name[1:]})')} = {self.stored(kind)};"
        self.scope += parts_of(Variable(name, kind))
        return text

    def target(self):
        """A place that may be assigned, and its type."""
        variable = self.pick(*(v for v in self.scope if v.is_writable))
        if variable.type.endswith("[]"):
            return f"{variable.text}[{self.index(4)}]", variable.type[:-2]
        if count_of(variable.type) > 1 and self.random.random() < 0.5:
            count = self.random.randint(1, count_of(variable.type))
            swizzle = self.swizzle(count_of(variable.type), count, distinct=True)
            return f"({variable.text}).{swizzle}", vector_of(scalar_of(variable.type), count)
        return variable.text, variable.type

    def assignment(self, _depth):
        place, kind = self.target()
        return f"{place} = {self.stored(kind)};"

    def special_assignment(self, _depth):
        """Statements whose parts have effects, in an order that C defines."""
        forms = [
            lambda: f"NOTE({self.bits(2)});",
            lambda: f"if ({self.condition(1)} && NOTE(5) % 3 == 0) NOTE(6);",
        ]
        for v in self.variables("uint", "uchar", writable=True):
            forms.append(lambda v=v: f"({v.text}) {self.pick('+=', '*=', '^=', '>>=')} {self.bits(1)} & 7;")
            forms.append(lambda v=v: f"NOTE({self.condition(1)} ? ({v.text})++ : --({v.text}));")
        for v in self.variables("float", "float3", writable=True):
            forms.append(lambda v=v: f"({v.text}) -= {self.stored('float', 1)}, {v.text} = TIDY({v.text});")
        for v in self.variables("float[]", "int[]"):
            forms.append(lambda v=v: self.walk(v))
        for helper in self.writers:
            for v in self.variables(helper.pointer, writable=True):
                forms += [lambda v=v, helper=helper: f"NOTE({self.call_of(helper, 1, f'&{v.text}')});"] * 3
        return self.pick(*forms)()

    def rare_form(self, _depth):
        """Parts of the language that few stages use."""
        test, a, b = self.condition(1), self.stored("int", 1), self.stored("int", 0)
        i, j, value = self.index(2), self.index(3), self.stored("float", 1)
        body = self.pick(
            f"Word w = {{.whole = {a}}}; if ({test}) w.real = {value} + 100.0f; NOTE(w.bits[0] >> 9);",
            f"int grid[2][3] = {{{{1, {a}}}, {{[2] = {b}}}}}; if ({test}) grid[{i}][{j}] += FIVE; "
            f"NOTE(grid[1][{j}]);",
            f"Tap tap = {{in, {self.place(1)}}}; if ({test}) tap.x += 3; NOTE((int)(16 * tapped(&tap)));",
            f"int rest = 1; NOTE(halved({a}, 0)); if ({test}) NOTE(halved({b}, &rest)); NOTE(rest);",
            f"short8 wide = (short8)((short){a}); if ({test}) wide.odd = (short4)((short){b}); "
            "NOTE(wide.hi.s1 - wide.s2);",
            f"Item two[2] = {{ITEMS[1], {self.stored('Item', 1)}}}; if ({test}) two[{i}] = ITEMS[0]; "
            "NOTE(two[1].count);",
            f"NOTE(DIGITS[{j}] + sizeof(Item));",
        )
        return f"{{ {body} }}"

    def walk(self, array):
        kind, pointer = array.type[:-2], self.name("p")
        step = f"if ({self.condition(1)}) ++{pointer};"
        return (
            f"{{ {kind}* {pointer} = {array.text} + {self.index(3)}; {step} *{pointer} "
            f"= {self.stored(kind, 1)}; }}"
        )

    def jump(self, _depth):
        jump = self.pick(*self.exits, *self.exits, self.returning())
        if self.random.random() < 0.2:
            return f"WHEN({self.condition(1)}, {self.returning()});"
        return f"if ({self.condition(1)} && {self.condition(0)}) {{ NOTE(1); {jump} }}"

    def returning(self):
        return f"return {self.result()};"

    def branch(self, depth):
        text = f"if ({self.condition(2)}) {{\n{self.block(depth - 1)}\n}}"
        return (
            text
            + self.pick(
                lambda: "",
                lambda: f" else {{\n{self.block(depth - 1)}\n}}",
                lambda: f" else {self.branch(depth - 1)}" if depth > 1 else "",
            )()
        )

    def loop(self, depth):
        counter = self.name("i")
        bound = self.pick("3", "2", "r", f"abs({self.number('int', 1).text}) % 5")
        limit = self.name("n")
        with self.inside(Variable(counter, "int", is_writable=False), exits=["break;", "continue;"]):
            body, also = self.block(depth - 1), self.condition(1)
        return (
            f"{{ const int {limit} = {bound};\n"
            + self.pick(
                f"for (int {counter} = -1; {counter} < {limit}; {counter}++) {{\n{body}\n}}",
                f"for (int {counter} = {limit}; {counter} > 0 && {also}; {counter} -= 2, NOTE(2)) {{\n"
                f"{body}\n}}",
                f"REPEAT({counter}, 3) {{\n{body}\n}}",
                f"int {counter} = 0; while ({counter}++ < {limit}) {{\n{body}\n}} NOTE({counter});",
                f"int {counter} = 0; do {{\n{body}\n"
                f"}} while (++{counter} < {limit} && {also}); NOTE({counter});",
            )
            + "\n}"
        )

    def switch(self, depth):
        labels = [f"case {n}:" for n in self.random.sample(range(4), 3)] + self.pick([], ["default:"])
        self.random.shuffle(labels)
        with self.inside(exits=["break;"]):
            cases = [
                f"{label} {{\n{self.block(depth - 1, 1)}\n}} {self.pick('break;', 'break;', '')}"
                for label in labels
            ]
        return f"switch ({self.index(5)}) {{\n" + "\n".join(cases) + "\n}"

    def context(self):
        return [Variable(name, "int", is_writable=False) for name in "xyr"]

    def helper(self):
        pointer = self.pick("", "", *KINDS[1::2])
        helper = Helper(
            f"helper{self.seed}_{self.name('')}",
            "uint" if pointer else self.pick(*NUMBERS),
            self.random.choices(KINDS, k=self.random.randint(1, 2)),
            pointer,
        )
        arguments = [Variable(self.name("a"), kind) for kind in helper.arguments]
        declared = [
            CONTEXT,
            *(f"{a.type} {a.text}" for a in arguments),
            *([f"{pointer}* out"] if pointer else []),
        ]
        arguments += [Variable("(*out)", pointer)] if pointer else []
        self.scope = self.context() + [part for argument in arguments for part in parts_of(argument)]
        mixed_in = (
            "WRAP({} + ({})((int)(sum % 9)))"
            if helper.result.startswith("int")
            else "TIDY({} + ({})((float)(sum % 9)))"
        )
        self.result = lambda: (
            "sum" if pointer else mixed_in.format(self.stored(helper.result, 1), helper.result)
        )
        store = f"if ({self.condition(0)}) *out = {self.stored(pointer, 1)};" if pointer else ""
        body = f"uint sum = 0;\n{store}\n{self.block(1, 2)}\n{self.returning()}"
        (self.writers if pointer else self.helpers).append(helper)
        return f"{helper.result} {helper.name}({', '.join(declared)}) {{\n{body}\n}}\n"

    def write(self, name):
        """The helpers and a function `name`. Three channels must match exactly, and the last nearly."""
        text = "\n".join(self.helper() for _ in range(self.random.randint(0, 2)))
        self.scope = self.context()
        start = [f"float4 here = colour_at(in, {self.place(0)});"]
        self.scope += [Variable("here", "float4")]
        start += [self.declaration(0) for _ in range(2)]
        own = self.scope[3:]
        inexact = self.pick(*INEXACT).format("here.y")
        self.result = lambda: f"(float4)(sum & 0xffff, sum >> 16, {self.stored('float', 0)}, {inexact})"
        body = "\n".join(["uint sum = 0;", *start, self.block(2, 3), *map(noted, own), self.returning()])
        return f"{text}\nfloat4 {name}({CONTEXT}) {{\n{body}\n}}\n"


def footprint_stage(seed, name):
    """A small function whose reads are at offsets that take some analysis to bound.

    Offsets count whole vectors of 16 pixels. A footprint that is a few pixels short seldom shows.
    """
    random = Random(seed)
    names = ["r"]

    def offset(depth=2):
        if depth == 0:
            return random.choice(
                [*names, *names, str(random.randint(1, 9)), f"STEPS[{random.choice(names)} & 7]"]
            )
        a, b = offset(depth - 1), offset(random.randrange(depth))
        forms = [f"({a} {operation} {b})" for operation in "+-"]
        forms += [
            f"(-{a})",
            f"({a} * 2)",
            f"({a} / 2)",
            f"({a} % 5)",
            f"({a} >> 1)",
            f"({a} & 6)",
            f"((int)abs({a}))",
        ]
        forms += [
            f"min({a}, {b})",
            f"max({a}, {b})",
            f"clamp({a}, -3, 11)",
            f"({a} < {b} ? {b} : 2)",
            f"((char)({a} * 9) / 8)",
        ]
        forms += [f"((int)ceil({a} * 1.3f))", f"((int)({a} * 0.7f - 0.5f))", f"((int)((uint){a} % 7u))"]
        return random.choice(forms)

    def statement(depth):
        new = f"n{len(names)}"
        form = random.choice(["read", "declare", "change"] + ["loop", "loop", "branch"] * (depth > 0))
        if form == "read":
            return f"sum += colour_at(in, x {random.choice('+-')} 16 * {offset()}, y + {offset(0)});"
        if form == "change":
            return random.choice(
                [f"item.count = {offset(1)};", f"moved{seed}(&item.count);", f"kept[r & 1] = {offset(1)};"]
            )
        value, bound = offset(1), offset(1)
        names.append(new)
        inner = statement(depth - 1) + f" sum += colour_at(in, x + 16 * {offset(1)}, y);"
        names.pop()
        if form == "declare":
            return f"{{ const int {new} = {value}; {inner} }}"
        if form == "branch":
            return (
                f"{{ int {new} = {value}; if ({new} {random.choice(['<', '>=', '=='])} "
                f"{bound}) {new} += 3; else {{ {inner} }} }}"
            )
        head = random.choice([f"{new} <= min({bound}, 6); ++{new}", f"{new} > max({bound}, -5); {new} -= 2"])
        return f"for (int {new} = clamp({value}, -6, 6); {head}) {{ {inner} }}"

    names += ["item.count", "kept[1]"]
    body = "\n".join(statement(1) for _ in range(2))
    return (
        f"void moved{seed}(int* n) {{ *n = 7 - *n; }}\n"
        f"float4 {name}({CONTEXT}) {{\nfloat4 sum = 0.0f; Item item = {{r}}; int kept[2] = {{1, -2}};\n"
        f"{body}\n"
        f"return sum + colour_at(in, x + 16 * {offset(1)}, y);\n}}\n"
    )
