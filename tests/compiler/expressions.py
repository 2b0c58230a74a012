"""Writes random expressions of OpenCL C that have exactly one right value.

Every number is a small multiple of a power of two, so no float is rounded and no signed integer overflows.
A driver may then fuse or reorder operations, and still has to give the same bits and take the same branches.
"""

from dataclasses import dataclass

# A variable of each type holds at most this many bits before the point, and after it.
STORED_BITS = {"int": (10, 0), "float": (6, 4)}
EXACT_BITS = {"int": 30, "float": 23}
COMPONENTS = "xyzw"


@dataclass(frozen=True)
class Number:
    text: str
    whole_bits: int
    fraction_bits: int = 0


@dataclass(frozen=True)
class Variable:
    """Anything that can be read by its text alone, such as `a`, `*out` or `item.weights`."""

    text: str
    type: str  # a scalar, a vector such as "float3", "bool", "Item", or an array such as "int[]"
    is_writable: bool = True


def scalar_of(kind):
    return kind.rstrip("234")


def count_of(kind):
    return int(kind[-1]) if kind[-1].isdigit() else 1


def vector_of(scalar, count):
    return scalar if count == 1 else f"{scalar}{count}"


class Expressions:
    """`scope` lists the variables that may be read, and `helpers` the functions without effects."""

    def __init__(self, random, reads_anywhere):
        self.random = random
        self.reads_anywhere = reads_anywhere
        self.scope = []
        self.helpers = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def variables(self, *kinds, writable=False):
        return [v for v in self.scope if v.type in kinds and (v.is_writable or not writable)]

    def stored(self, kind, depth=2):
        """The text of a value that a variable of that type may hold."""
        if kind == "bool":
            return self.condition(depth)
        if kind == "Item":
            return self.item(depth)
        if kind in ("uint", "uchar", "short", "long"):
            return f"({kind})({self.bits(depth)})" if kind != "long" else f"(long){self.bits(depth)} * 1000"
        return self.tidy(self.number(kind, depth), kind).text

    def tidy(self, number, kind):
        whole, fraction = STORED_BITS[scalar_of(kind)]
        if number.whole_bits <= whole and number.fraction_bits <= fraction:
            return number
        macro = "TIDY" if scalar_of(kind) == "float" else "WRAP"
        return Number(f"{macro}({number.text})", whole, fraction)

    def small(self, kind, depth):
        return self.tidy(self.number(kind, depth), kind)

    def index(self, count, depth=1):
        return self.pick(
            lambda: str(self.random.randrange(count)),
            lambda: f"abs({self.number('int', depth).text}) % {count}",
            lambda: f"clamp({self.number('int', depth).text}, 0, {count - 1})",
        )()

    def swizzle(self, of, count, distinct=False):
        letters = COMPONENTS[:of]
        return "".join(
            self.random.sample(letters, count) if distinct else self.random.choices(letters, k=count)
        )

    def place(self, depth):
        """The arguments x and y of a read."""
        near = lambda axis: f"{axis} + {self.pick('-2', '-1', '0', '1', '3', 'r', '-r', 'r / 2 - 1')}"  # noqa: E731
        counters = [v.text for v in self.variables("int") if not v.is_writable and v.text not in "xy"]
        if not self.reads_anywhere or self.random.random() < 0.5:
            offset = f" - {self.pick(*counters)}" if counters and self.random.random() < 0.5 else ""
            return f"{near('x')}{offset}, {near('y')}"
        anywhere = lambda: self.number("int", depth - 1).text  # noqa: E731
        across = self.pick(
            anywhere, lambda: "x / 2", lambda: "2 * x - 9", lambda: "in.width - x", lambda: "r"
        )
        return f"{across()}, {self.pick(anywhere, lambda: near('y'))()}"

    def leaf(self, kind):
        scalar, count = scalar_of(kind), count_of(kind)
        bits = STORED_BITS[scalar]
        sources = self.variables(*(vector_of(scalar, n) for n in range(1, 5)))
        if sources and self.random.random() < 0.8:
            source = self.pick(*sources)
            if source.type == kind and self.random.random() < 0.7:
                return Number(f"({source.text})", *bits)
            if count_of(source.type) > 1:
                return Number(f"PART({source.text}, {self.swizzle(count_of(source.type), count)})", *bits)
            return Number(f"(({kind})({source.text}))", *bits)
        value = self.random.randint(-9, 9)
        text = f"({value})" if scalar == "int" else f"({value / 4}f)"
        return Number(text if count == 1 else f"(({kind}){text})", 4, 0 if scalar == "int" else 2)

    def number(self, kind, depth):
        """An int or a float, or a vector of them."""
        if depth <= 0:
            return self.leaf(kind)
        forms = [
            self.arithmetic,
            self.arithmetic,
            self.choice,
            self.common_function,
            self.conversion,
            self.call,
        ]
        forms += [self.vector_form] * 3 if count_of(kind) > 1 else [self.scalar_form, self.from_memory] * 2
        number = self.pick(*forms)(kind, depth)
        is_exact = number.whole_bits + number.fraction_bits <= EXACT_BITS[scalar_of(kind)] - 5
        return number if is_exact else self.tidy(number, kind)

    def arithmetic(self, kind, depth):
        operation = self.pick("+", "-", "*", "negate")
        a, b = (self.small(kind, depth - 1) for _ in range(2))
        if operation == "negate":
            return Number(f"(-{a.text})", a.whole_bits, a.fraction_bits)
        text = self.pick(f"({a.text} {operation} {b.text})", f"APPLY({a.text}, {operation}, {b.text})")
        if operation == "*":
            return Number(text, a.whole_bits + b.whole_bits, a.fraction_bits + b.fraction_bits)
        return Number(text, max(a.whole_bits, b.whole_bits) + 1, max(a.fraction_bits, b.fraction_bits))

    def either(self, text, *numbers):
        return Number(text, max(n.whole_bits for n in numbers), max(n.fraction_bits for n in numbers))

    def choice(self, kind, depth):
        a, b = self.number(kind, depth - 1), self.number(kind, depth - 1)
        if count_of(kind) == 1 or self.random.random() < 0.5:
            return self.either(f"({self.condition(depth - 1)} ? {a.text} : {b.text})", a, b)
        test = f"({self.number(kind, depth - 1).text} < {self.leaf(kind).text})"
        return self.either(
            self.pick(f"({test} ? {a.text} : {b.text})", f"select({a.text}, {b.text}, {test})"), a, b
        )

    def common_function(self, kind, depth):
        a, b = self.small(kind, depth - 1), self.small(kind, depth - 1)
        forms = [f"min({a.text}, {b.text})", f"max({a.text}, {b.text})"]
        if scalar_of(kind) == "int":
            forms += [
                f"clamp({a.text}, -7, 50)",
                f"hadd({a.text}, {b.text})",
                f"({a.text} >> 2)",
                f"({a.text} / 3)",
            ]
        else:
            forms += [
                f"{name}({a.text})" for name in ("fabs", "floor", "ceil", "round", "trunc", "rint", "sign")
            ]
            forms += [f"{name}({a.text}, {b.text})" for name in ("fmin", "fmax", "step")]
            forms += [f"clamp({a.text}, -1.5f, 3.0f)", f"fmod({a.text}, ({kind})(0.75f))"]
            return self.either(self.pick(*forms), a, b, Number("", 2, 2))
        return self.either(self.pick(*forms), a, b, Number("", 6))

    def conversion(self, kind, depth):
        other = vector_of("int" if scalar_of(kind) == "float" else "float", count_of(kind))
        value = self.small(other, depth - 1)
        forms = [f"convert_{kind}({value.text})"]
        forms += [f"(({kind}){value.text})"] if count_of(kind) == 1 else []
        forms += [
            f"convert_{kind}_{mode}({value.text})" for mode in ("rte", "sat_rtn") if scalar_of(kind) == "int"
        ]
        return Number(self.pick(*forms), value.whole_bits + 1)

    def call(self, kind, depth):
        helpers = [helper for helper in self.helpers if helper.result == kind]
        if not helpers:
            return self.leaf(kind)
        return Number(self.call_of(self.pick(*helpers), depth), *STORED_BITS[scalar_of(kind)])

    def call_of(self, helper, depth, *more):
        arguments = ["in", "x", "y", "r", *(self.stored(kind, depth - 1) for kind in helper.arguments), *more]
        return f"{helper.name}({', '.join(arguments)})"

    def vector_form(self, kind, depth):
        scalar, count = scalar_of(kind), count_of(kind)
        form = self.pick("parts", "parts", "swizzle", "read", "special")
        if form == "parts":
            first = self.random.randint(1, count - 1)
            parts = [self.number(vector_of(scalar, n), depth - 1) for n in (first, count - first)]
            # Without the inner brackets, Clang 15 crashes on some swizzles, and there is no reference.
            return self.either(f"(({kind})(({parts[0].text}), ({parts[1].text})))", *parts)
        if form == "read" and scalar == "float":
            return Number(f"colour_at(in, {self.place(depth)}).{self.swizzle(4, count)}", 1, 4)
        if form == "special" and kind == "float3":
            return Number(
                f"cross({self.small(kind, depth - 1).text}, {self.small(kind, depth - 1).text})", 13, 8
            )
        if form == "special" and kind == "int4":
            return Number(f"convert_int4(as_uchar4({self.bits(depth - 1)}) + (uchar4)(200))", 8)
        if form == "special" and scalar == "float":
            return Number(f"vload{count}({self.index(2)}, LEVELS)", 4, 2)
        source = self.number(f"{scalar}4", depth - 1)
        if form == "special":
            return self.either(
                f"shuffle({source.text}, (uint{count + count % 2})({self.bits(0)})).{COMPONENTS[:count]}",
                source,
            )
        return self.either(f"{source.text}.{self.swizzle(4, count)}", source)

    def scalar_form(self, kind, depth):
        a, b = self.small(kind, depth - 1), self.small(kind, depth - 1)
        if kind == "int":
            return self.pick(
                lambda: Number(f"({b.text} != 0 ? {a.text} {self.pick('/', '%')} {b.text} : 7)", 10),
                lambda: Number(f"({a.text} {self.pick('&', '|', '^')} {b.text})", 11),
                lambda: Number(f"((int)({self.bits(depth)} >> 23))", 9),
                lambda: Number(f"({self.condition(depth)} + {self.condition(depth - 1)})", 2),
                lambda: Number(f"((int)({b.text} != 0 ? (long){a.text} * 5000000 / {b.text} % 999 : 0))", 10),
            )()
        vector = f"float{self.random.randint(2, 4)}"
        return self.pick(
            lambda: Number(f"dot({self.small(vector, depth - 1).text}, {self.leaf(vector).text})", 14, 8),
            lambda: Number(f"mix({a.text}, {b.text}, 0.25f)", 7, 6),
            lambda: Number(f"((float)({a.text} * 0.5 + {b.text}))", 7, 5),
            lambda: Number(f"mad({a.text}, {b.text}, 1.5f)", 13, 8),
            lambda: Number(f"saturate({a.text})", 1, 4),
        )()

    def from_memory(self, kind, depth):
        bits = STORED_BITS[kind]
        forms = [
            lambda array=array: f"{array.text}[{self.index(4, depth - 1)}]"
            for array in self.variables(f"{kind}[]")
        ]
        forms += [lambda v=v: f"({v.text})[{self.index(4, depth - 1)}]" for v in self.variables(f"{kind}4")]
        table = "LEVELS" if kind == "float" else "STEPS"
        forms.append(lambda: f"{table}[{self.index(8, depth - 1)}]")
        # A lane that is off would read far outside the table.
        far = self.leaf("int").text
        forms.append(lambda: f"({far} == 0 ? {table}[{far} * 400000 + 1] : {table}[2])")
        if kind == "float":
            forms += [lambda: f"colour_at(in, {self.place(depth)}).{self.pick(*COMPONENTS)}"] * 2
            forms.append(lambda: f"alpha_at(in, {self.place(depth)})")
        return Number(self.pick(*forms)(), *bits)

    def bits(self, depth):
        """A uint, whose arithmetic may wrap."""
        narrow = self.variables("uint", "uchar", "short", "long")
        if depth <= 0:
            source = (
                self.pick(*narrow).text if narrow and self.random.random() < 0.5 else self.leaf("int").text
            )
            return f"((uint)({source}))"
        a, b = self.bits(depth - 1), self.bits(depth - 1)
        return self.pick(
            f"({a} * 2654435761u + {b})",
            f"({a} ^ {b} << 13)",
            f"({a} >> {b})",
            f"({a} / ({b} | 1u) - {b} % 7u)",
            f"rotate({a}, {b})",
            f"(mul_hi({a}, 3000000000u) + popcount({b}) + clz({b}))",
            f"as_uint(convert_uchar4_sat({self.leaf('int4').text}))",
            f"(~{a})",
        )

    def condition(self, depth):
        flags = self.variables("bool")
        if flags and self.random.random() < 0.15:
            return f"({self.pick(*flags).text})"
        form = (
            self.pick("compare", "compare", "place", "logic", "vector")
            if depth > 0
            else self.pick("compare", "place")
        )
        if form == "place":
            return self.pick(
                "(x % 3 == 1)",
                "(x > 20)",
                "(y % 2 != 0)",
                "(r > 2)",
                "(x + y < 19)",
                "(!(x & 4))",
                "(x == 33)",
            )
        if form == "logic":
            a, b = self.condition(depth - 1), self.condition(depth)
            return self.pick(f"({a} && {b})", f"({a} || {b})", f"(!{a})", f"({a} != {b})")
        kind = self.pick("int", "float") + (self.pick("2", "3", "4") if form == "vector" else "")
        a, b = self.number(kind, depth - 1), self.number(kind, depth - 1)
        comparison = f"({a.text} {self.pick('<', '<=', '>', '>=', '==', '!=')} {b.text})"
        return f"{self.pick('any', 'all')}{comparison}" if form == "vector" else comparison

    def item(self, depth):
        items = self.variables("Item")
        if len(items) > 0 and self.random.random() < 0.6:
            a, b = self.pick(*items).text, self.pick(*items).text
            return self.pick(a, f"({self.condition(depth - 1)} ? {a} : {b})", f"ITEMS[{self.index(2)}]")
        weights = ", ".join(self.stored("float", 0) for _ in range(self.random.randint(1, 4)))
        return (
            f"((Item){{{self.stored('int', depth - 1)}, {self.stored('float3', depth - 1)}, {{{weights}}}}})"
        )
