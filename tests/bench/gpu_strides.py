"""Reads from a kernel's PTX how far apart in global memory two neighbouring work-items are.

Each register gets a stride: how much greater it is in the next work-item across. Sums and products with
constants carry strides along, and a clamp keeps the stride of what it clamps. An address that comes from a
pixel's value, a division or a float has no stride, and is not judged.
"""

import math
import re

# A stride that is multiplied by an argument, such as a picture's width.
A_ROW = math.inf

# This many work-items fill a fetch with their floats, so the next ones may as well be on another row.
LEAST_RUN = 8

# None is a stride that cannot be known. A register that is not in the table yet has not been reached.
Stride = float | None

INSTRUCTION = re.compile(r"^\s*(?:@!?%p\d+\s+)?([a-z][\w.]*)\s+([^;]*);", re.MULTILINE)
REGISTER = re.compile(r"%[a-z]+\d+\b")
ADDRESS = re.compile(r"\[(%rd\d+)")


def either(strides: list[Stride]) -> Stride:
    """For a value that is one of several."""
    known = [stride for stride in strides if stride is not None]
    return max(known, key=abs) if len(known) == len(strides) else None


def total(a: Stride, b: Stride, sign: int = 1) -> Stride:
    # Whatever else is added to it, a step of a row stays one.
    if A_ROW in (a, b):
        return A_ROW
    return None if a is None or b is None else a + sign * b


def product(operands: list[str], strides: list[Stride]) -> Stride:
    a, b = strides[:2]
    if a is None or b is None or (a != 0 and b != 0):
        return None
    stride, factor = (a, operands[1]) if a != 0 else (b, operands[0])
    if stride in (0, A_ROW):
        return stride
    if re.fullmatch(r"-?\d+", factor):
        return stride * int(factor)
    return A_ROW


def stride_of(operation: str, operands: list[str], strides: list[Stride]) -> Stride:
    name, *kinds = operation.split(".")
    if all(stride == 0 for stride in strides):
        return 0
    if {"f32", "f64", "hi"} & set(kinds):
        return None
    first = strides[0]
    match name:
        case "mov" | "cvt" | "cvta":
            return first
        case "add" | "sub" | "or":
            return total(first, strides[1], -1 if name == "sub" else 1)
        case "min" | "max" | "selp":
            return either(strides[:2])
        case "mul" | "mul24":
            return product(operands, strides)
        case "mad" | "mad24":
            return total(product(operands, strides), strides[2])
        case "shl" | "shr" if first is not None and operands[1].isdigit():
            shifted = first * 2.0 ** (int(operands[1]) * (1 if name == "shl" else -1))
            return 0 if abs(shifted) <= 1 / LEAST_RUN else shifted
    return None


def register_strides(instructions: list[tuple[str, str]]) -> dict[str, Stride]:
    """Goes over the code until nothing changes, since a loop carries values back up."""
    written = {name for _, text in instructions for name in REGISTER.findall(results_and_rest(text)[0])}
    table: dict[str, Stride] = {"%tid.x": 1}
    changes: dict[str, int] = {}
    is_settled = False
    while not is_settled:
        is_settled = True
        for operation, text in instructions:
            results, rest = results_and_rest(text)
            operands = [ADDRESS.sub(r"\1 ", word.strip(" {}")).split(" ")[0] for word in rest.split(",")]
            if any(operand in written and operand not in table for operand in operands):
                continue
            stride = stride_of(operation, operands, [table.get(operand, 0) for operand in operands])
            for name in REGISTER.findall(results):
                # One that grows with every turn of a loop would never settle.
                merged = None if changes.get(name, 0) > 4 else either([table.get(name, 0), stride])
                if name not in table or merged != table[name]:
                    table[name], changes[name], is_settled = merged, changes.get(name, 0) + 1, False
    return table


def results_and_rest(text: str) -> tuple[str, str]:
    if text.startswith("["):
        return "", text
    results, _, rest = text.partition("}," if text.startswith("{") else ",")
    return results, rest


def widest_stride(ptx: str, kernel: str) -> Stride:
    """In bytes, among the kernel's loads, stores and atomics. None if no address has one."""
    body = ptx.partition(f".entry {kernel}(")[2].partition("\n}\n")[0]
    instructions: list[tuple[str, str]] = INSTRUCTION.findall(body)
    table = register_strides(instructions)
    strides = [
        table.get(address)
        for operation, text in instructions
        if ".global" in operation
        for address in ADDRESS.findall(text)
    ]
    return max((abs(stride) for stride in strides if stride is not None), default=None)
