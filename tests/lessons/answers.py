"""Other answers to each exercise, written as changes to its model answer or to its starter.

A wrong answer names a reason that its mark must give. `rig.reasons` says what they can be.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    reason: str | None  # None if it passes
    kernel: tuple  # (old, new) changes to the .cl file
    chain: tuple = ()  # and to the .toml file
    base: str = "answer"


def wrong(reason, *kernel, chain=(), base="answer"):
    return Answer(reason, kernel, tuple(chain), base)


def right(*kernel, chain=(), base="answer"):
    return Answer(None, kernel, tuple(chain), base)


def launch(kernel, *lines):
    """A change to a chain that adds keys to the stage of that kernel."""
    return f':{kernel}"', "\n".join([f':{kernel}"', *lines])


def before(text, added):
    return text, f"{added}\n{text}"


PIXELS = "pixels of the picture"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
GLOBAL_FENCE = ("CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE")
XY = "const int x = get_global_id(0), y = get_global_id(1);"
YX = "const int y = get_global_id(0), x = get_global_id(1);"
ID = "const int i = get_global_id(0);"
# This keeps every lane busy with work that changes nothing, to raise a kernel's mean of active lanes.
PADDING = "float idle = 0; for (int k = 0; k < 400; ++k) idle += k;"

PUZZLES = {
    "ids": {
        "counts_from_one": wrong(PIXELS, ("a[i] * i", "a[i] * (i + 1)")),
        "all_write_the_first": wrong("race", ("out[i] = a[i] * i", "out[0] = a[i] * i")),
        "one_item_loops": wrong(
            "lanes",
            (
                "out[i] = a[i] * i",
                "if (i == 0) for (int k = 0; k < get_global_size(0); ++k) out[k] = a[k] * k",
            ),
        ),
        "no_variable": right(
            (ID, ""), ("out[i] = a[i] * i", "#define I get_global_id(0)\nout[I] = I * a[I]")
        ),
        "in_two_steps": right(("out[i] = a[i] * i", "out[i] = a[i]; out[i] *= i")),
    },
    "pairs": {
        "forwards": wrong(PIXELS, ("b[width - 1 - i]", "b[i]")),
        "off_by_one": wrong("out_of_bounds", ("width - 1 - i", "width - i")),
        "reverses_the_other": wrong(PIXELS, ("a[i] * b[width - 1 - i]", "b[i] * a[width - 1 - i]")),
        "asks_the_launch": right(("width - 1", "get_global_size(0) - 1")),
        "writes_backwards": right(
            ("out[i] = a[i] * b[width - 1 - i]", "int k = width - 1 - i; out[k] = a[k] * b[i]")
        ),
    },
    "guard": {
        "one_too_many": wrong("out_of_bounds", ("i >= width", "i > width")),
        "partner_unguarded": wrong("out_of_bounds", ("if (2 * i + 1 < a_width) ", "")),
        "drops_the_last": wrong(PIXELS, ("i >= width", "2 * i + 1 >= a_width")),
        "counts_the_last_twice": wrong(
            PIXELS, ("if (2 * i + 1 < a_width) sum += a[2 * i + 1]", "sum += a[min(2 * i + 1, a_width - 1)]")
        ),
        "one_expression": right(
            (
                "out[i] = a[2 * i] + a[2 * i + 1]",
                "if (i < width) out[i] = a[2 * i] + (2 * i + 1 < a_width ? a[2 * i + 1] : 0)",
            ),
            base="starter",
        ),
        "guards_the_reads": right(("i >= width", "2 * i >= a_width")),
    },
    "grid": {
        "off_by_one": wrong("out_of_bounds", ("height - 1 - y", "height - y")),
        "turns_half_round": wrong(PIXELS, ("width + x];", "width + width - 1 - x];")),
        "no_row": wrong("race", ("out[y * width + x]", "out[x]")),
        "writes_upside_down": right(
            (
                "out[y * width + x] = a[(height - 1 - y) * width + x]",
                "out[(height - 1 - y) * width + x] = a[y * width + x]",
            )
        ),
        "row_pointer": right(
            ("a[(height - 1 - y) * width + x]", "(a + width * (height - 1) - width * y)[x]")
        ),
    },
    "broadcast": {
        "row_without_width": wrong(PIXELS, ("a[y * width]", "a[y]")),
        "own_number": wrong(PIXELS, ("a[x] *", "a[y * width + x] *")),
        "reads_the_output": wrong(
            "race",
            (
                "out[y * width + x] = a[x] * a[y * width]",
                "if (y == 0) out[x] = a[x] * a[0];\nelse out[y * width + x] = out[x] / a[0] * a[y * width]",
            ),
        ),
        "named_parts": right(
            (
                "out[y * width + x] = a[x] * a[y * width]",
                "int row = y * width, top = a[x]; out[row + x] = a[row] * top",
            )
        ),
        "in_two_steps": right(("a[x] * a[y * width]", "a[x]; out[y * width + x] *= a[y * width]")),
    },
    "neighbours": {
        "right_end_unguarded": wrong("out_of_bounds", ("i + 1 < width", "i < width")),
        "repeats_the_end": wrong(PIXELS, ("i > 0 ? a[i - 1] : 0", "a[max(i - 1, 0)]")),
        "adds_to_the_neighbours": wrong(
            "race",
            ("out[i] = before + a[i] + after", "out[i] += before + a[i]; if (i > 0) out[i - 1] += a[i]"),
        ),
        "a_loop": right(
            (
                "out[i] = a[i];",
                "int s = 0; for (int k = max(i - 1, 0); k < min(i + 2, width); ++k) s += a[k]; out[i] = s;",
            ),
            base="starter",
        ),
        "no_branch": right(("i > 0 ? a[i - 1] : 0", "(i > 0) * a[max(i - 1, 0)]")),
    },
    "groups": {
        "always_four": wrong("pixels of members=3", ("get_group_id(0) * get_local_size(0)", "i / 4 * 4")),
        "group_as_index": wrong(PIXELS, (" * get_local_size(0)", "")),
        "no_guard": wrong("out_of_bounds", ("if (i < width) ", "")),
        "steps_back": right(("get_group_id(0) * get_local_size(0)", "i - get_local_id(0)")),
        "rounds_down": right(("get_group_id(0) * get_local_size(0)", "i / members * members")),
    },
    "barrier": {
        "no_barrier": wrong("race", (BARRIER, "")),
        "returns_early": wrong("divergent_barrier", before("shared[place] =", "if (i >= width) return;")),
        "spare_ones_store_nothing": wrong(
            "unwritten_read", ("shared[place] = i < width ? a[i] : 0", "if (i < width) shared[place] = a[i]")
        ),
        "only_the_words": wrong(
            "accesses", before("int sum = 0;", f"local int t[4]; t[place] = 0; {BARRIER}"), base="starter"
        ),
        "adds_only_the_real_ones": right(
            ("shared[place] = i < width ? a[i] : 0", "if (i < width) shared[place] = a[i]"),
            ("k < 4", "k < min(4, width - i + place)"),
        ),
        "one_adds_for_all": right(
            (
                "for (int k = 0; k < 4; ++k) sum += shared[k];",
                f"if (place == 0) shared[0] += shared[1] + shared[2] + shared[3]; {BARRIER} sum = shared[0];",
            )
        ),
    },
}

FOLD = """float f = 2.0f * v - 1.0f;
    f = select(f, 2.0f - 4.0f * v, v < 0.5f);
    f = select(f, 4.0f * v, v < 0.25f);"""
LEFT_OVER = "for (; i < taps; ++i) sum += row[min(x + i, last)];"
ADD_A_COPY = '\n[[stage]]\nuse = "copy"'
HALVES = "if (i < n) part[i] += part[i + n];"
DOUBLING = f"""for (int gap = 1; gap < 64; gap *= 2) {{
            {BARRIER}
            if (i >= gap) sum += part[i - gap];
            {BARRIER}
            part[i] = sum;
        }}"""
UP_AND_DOWN = f"""for (int gap = 1; gap < 64; gap *= 2) {{
    {BARRIER} int k = 2 * gap * (i + 1) - 1; if (k < 64) part[k] += part[k - gap];
}}
for (int gap = 16; gap > 0; gap /= 2) {{
    {BARRIER} int k = 2 * gap * (i + 1) - 1; if (k + gap < 64) part[k + gap] += part[k];
}}
{BARRIER} sum = part[i];"""
ONE_STEP = ("n = 32; n > 0; n /= 2", "n = 0; n < 1; ++n")
FILL = """for (int v = j; v < 20; v += 16)
        for (int u = i; u < 20; u += 16)"""

LESSONS = {
    "loop": {
        "launch_unchanged": wrong("items", chain=[launch("mirror", "work_size = [1, 1]")]),
        "a_row_each": wrong(
            "items",
            ("for (int y = 0; y < height; ++y)", "const int y = get_global_id(1);"),
            chain=[("[1, 1]", '[1, "height"]')],
            base="starter",
        ),
        "spare_items_do_nothing": wrong(
            "coalescing",
            (
                "for (int y = 0; y < height; ++y)",
                f"{PADDING} const int y = get_global_id(1); if (get_global_id(0) == 0)",
            ),
            chain=[("work_size = [1, 1]", "")],
            base="starter",
        ),
        "mirrors_the_right_half": wrong(PIXELS, ("min(", "max(")),
        "a_branch": right(("min(x, width - 1 - x)", "2 * x < width ? x : width - 1 - x")),
        "strides_by_the_launch": right(
            ("y = 0; y < height; ++y", "y = get_global_id(1); y < height; y += get_global_size(1)"),
            ("x = 0; x < width; ++x", "x = get_global_id(0); x < width; x += get_global_size(0)"),
            chain=[("work_size = [1, 1]", "group_size = [16, 16]")],
            base="starter",
        ),
    },
    "three": {
        "averages_leftwards": wrong(PIXELS, ("min(x + 1, width - 1)", "max(x - 1, 0)")),
        "no_clamp": wrong("out_of_bounds", ("min(x + 1, width - 1)", "x + 1")),
        "a_launch_too_many": wrong("launches", chain=[launch("average", ADD_A_COPY)]),
        "mixes": right(
            (
                "0.5f * (in[y * width + x] + in[y * width + next])",
                "mix(in[y * width + x], in[y * width + next], 0.5f)",
            )
        ),
        "a_branch": right(
            ("mix(row[left], row[right], 0.5f * (x % 2))", "x % 2 ? (row[left] + row[right]) / 2 : row[left]")
        ),
    },
    "cuts": {
        "fuses_the_wrong_pair": wrong("cut", chain=[('"relief", "copper"', '"ripple", "relief"')]),
        "fuses_nothing": wrong("launches", chain=[('fuse = [["relief", "copper"]]', "")]),
        "four_sines": wrong("pixels of ripple", ("k <= 8", "k <= 4")),
        "counts_down": right(("k = 1; k <= 8; ++k", "k = 8; k > 0; --k")),
        "fused_by_hand": right(
            ("stage float relief", "float relief"),
            ("value_at(in, x, y);\n    return rgba8", "relief(in, x, y);\n    return rgba8"),
            chain=[('[[stage]]\nuse = "answer.cl:relief"', ""), ('fuse = [["relief", "copper"]]', "")],
        ),
    },
    "borders": {
        "one_tap_short": wrong(PIXELS, ("d <= 2 * radius", "d < 2 * radius")),
        "old_row_length": wrong(PIXELS, ("(y + d) * in_width", "(y + d) * width")),
        "pads_by_four": wrong("pixels of radius=1", ("x - radius", "x - 4")),
        "about_the_middle": right(
            ("d = 0; d <= 2 * radius", "d = -radius; d <= radius"),
            ("(y + d) * in_width + x + d", "(y + radius + d) * in_width + x + radius + d"),
        ),
        "one_step": right(("(y + d) * in_width + x + d", "y * in_width + x + d * (in_width + 1)")),
    },
    "divergence": {
        "arguments_swapped": wrong(PIXELS, ("f, 4.0f * v, v", "4.0f * v, f, v")),
        "one_branch_left": wrong(
            "lanes", ("f = select(f, 4.0f * v, v < 0.25f)", "if (v < 0.25f) f = 4.0f * v")
        ),
        "question_marks": wrong(
            "lanes", (FOLD, "float f = v < 0.25f ? 4 * v : v < 0.5f ? 2 - 4 * v : 2 * v - 1;")
        ),
        "loops_as_branches": wrong(
            "lanes", ("f = select(f, 4.0f * v, v < 0.25f);", "while (v < 0.25f) { f = 4.0f * v; break; }")
        ),
        "padded": wrong("lanes", before("float f;", PADDING), base="starter"),
        "min_and_max": right((FOLD, "float f = max(min(4 * v, 2 - 4 * v), 2 * v - 1);")),
        "mix_and_step": right(
            (FOLD, "float f = mix(mix(4 * v, 2 - 4 * v, step(0.25f, v)), 2 * v - 1, step(0.5f, v));")
        ),
    },
    "unrolling": {
        "one_left_over": wrong("pixels of taps=6", ("for (; i < taps; ++i)", "if (i < taps)")),
        "none_left_over": wrong("pixels of taps=1", (LEFT_OVER, "")),
        "fours_run_past": wrong("pixels of taps=1", ("i + 4 <= taps", "i < taps")),
        "left_over_first": right(
            (LEFT_OVER, ""),
            ("int i = 0;", "int i = 0; for (; i < taps % 4; ++i) sum += row[min(x + i, last)];"),
        ),
        "tests_each_read": right(
            *[before(f"sum += row[min(x + i + {k},", f"if (i + {k} < taps)") for k in (1, 2, 3)],
            base="starter",
        ),
    },
    "order": {
        "reads_the_old_order": wrong(PIXELS, ("in[2 * plane + p]", "in[3 * p + 2]")),
        "planes_of_one_row": wrong(
            "pixels of planes",
            ("out[3 * p]", "out[3 * p - 2 * x]"),
            ("out[3 * p + 1]", "out[3 * p - 2 * x + in_width]"),
            ("out[3 * p + 2]", "out[3 * p - 2 * x + 2 * in_width]"),
            base="starter",
        ),
        "down_the_columns": wrong(
            "coalescing",
            (XY, YX),
            chain=[
                ('["input_width", "input_height"]', '["input_height", "input_width"]'),
                launch("rotate_hue", 'work_size = ["height", "width"]'),
            ],
        ),
        "a_read_for_each_channel": right(("= c.", "= in[p]."), ("const float4 c = in[p];", "")),
        "rows_of_a_tall_picture": right(
            ("in[plane + p]", "in[(height + y) * width + x]"),
            ("in[2 * plane + p]", "in[(2 * height + y) * width + x]"),
        ),
    },
    "transpose": {
        "tile_not_turned": wrong("unwritten_read", ("= tile[i][j]", "= tile[j][i]")),
        "no_barrier": wrong("race", (BARRIER, "")),
        "global_fence": wrong("wrong_fence", GLOBAL_FENCE),
        "returns_early": wrong(
            "divergent_barrier", ("if (x + i < w && y + j < h)", "if (x + i >= w || y + j >= h) return;")
        ),
        "writes_down_columns": wrong(
            "coalescing",
            ("y + i < h && x + j < w", "x + i < w && y + j < h"),
            ("out[(x + j) * h + y + i] = tile[i][j]", "out[(x + i) * h + y + j] = tile[j][i]"),
        ),
        "only_the_words": wrong(
            "coalescing", before("if (x + i", f"local float tile[8][9]; {BARRIER}"), base="starter"
        ),
        "padded_with_reads": wrong(
            "accesses",
            before("if (x + i", "float idle = 0; for (int k = 0; k < 12; ++k) idle += in[i % (w * h)];"),
            base="starter",
        ),
        "rows_in_one_bank": wrong("conflicts", ("tile[8][9]", "tile[8][32]")),
        "no_spare_float": right(("tile[8][9]", "tile[8][8]"), ("barrier(", "work_group_barrier(")),
        "larger_and_turned_going_in": right(
            ("tile[8][9]", "tile[16][17]"),
            ("8 * get", "16 * get"),
            ("tile[j][i] =", "tile[i][j] ="),
            ("= tile[i][j]", "= tile[j][i]"),
            chain=[("[8, 8]", "[16, 16]")],
        ),
    },
    "separable": {
        "fixed_weights": wrong("pixels of radius=0", ("tent(dx, radius)", "tent(dx, 4)")),
        "clamps_to_the_width": wrong("out_of_bounds", ("0, height - 1", "0, width - 1")),
        "a_box_across": wrong("pixels of across", ("tent(dx, radius)", "1.0f / (2 * radius + 1)")),
        "counts_down": right(("dy = -radius; dy <= radius; ++dy", "dy = radius; dy >= -radius; --dy")),
        "divides_once": right(
            ("(r + 1.0f - abs(d)) / ((r + 1) * (r + 1))", "r + 1.0f - abs(d)"),
            ("= sum;", "= sum / (float)((radius + 1) * (radius + 1));"),
        ),
    },
    "transfers": {
        "always_sixteen": wrong("pixels of steps=1", ("i < steps", "i < 16")),
        "still_repeated": wrong("launches", chain=[launch("brighten", 'repeat = "steps"')]),
        "one_large_step": wrong(PIXELS, ("1.5f / steps", "1.5f"), ("i < steps", "i < 1")),
        "counts_down": right(("for (int i = 0; i < steps; ++i)", "while (steps--)")),
        "each_step_through_memory": wrong(
            "accesses",
            (
                "float4 v = in[y * width + x];",
                "global float4* v = out + y * width + x; *v = in[y * width + x];",
            ),
            ("v += rate * v * (1.0f - v)", "*v += rate * *v * (1.0f - *v)"),
            ("out[y * width + x] = v;", ""),
        ),
        "multiplies": right(("v += rate * v * (1.0f - v)", "v *= 1.0f + rate - rate * v")),
    },
    "speedup": {
        "adds_the_wrong_picture": wrong(PIXELS, chain=[('"across", "input"', '"across", "bright"')]),
        "divides_only_once": wrong("pixels of across", ("x] = sum / (float)(2 * radius + 1)", "x] = sum")),
        "fixed_radius_down": wrong(
            "pixels of radius=0", ("v = y - radius; v <= y + radius", "v = y - 3; v <= y + 3")
        ),
        "by_offsets": right(
            ("u = x - radius; u <= x + radius", "u = -radius; u <= radius"), ("clamp(u,", "clamp(x + u,")
        ),
        "four_launches": right(
            ("    global const float4* picture,\n", ""),
            ("picture[y * width + x] +", ""),
            before(
                "kernel void bright",
                "kernel void add(global float4* a, global float4* b, global float4* out, int width) {\n"
                "int p = get_global_id(1) * width + get_global_id(0); out[p] = a[p] + b[p]; }",
            ),
            chain=[
                ('inputs = ["across", "input"]', ""),
                ('radius" }', 'radius" }\n[[stage]]\nuse = "answer.cl:add"\ninputs = ["glow", "input"]'),
            ],
        ),
    },
    "reduction": {
        "no_barrier": wrong("race", (BARRIER, "")),
        "barrier_in_the_branch": wrong(
            "divergent_barrier",
            (BARRIER, ""),
            (HALVES, f"if (i < n) {{ {BARRIER} part[i] += part[i + n]; }}"),
        ),
        "a_step_short": wrong(PIXELS, ("n > 0", "n > 1")),
        "a_run_each": wrong(
            "coalescing",
            (
                "for (int x = i; x < in_width; x += 64)",
                "const int run = (in_width + 63) / 64;\n"
                "for (int x = i * run; x < min(i * run + run, in_width); ++x)",
            ),
        ),
        "pairs_of_neighbours": wrong(
            "conflicts",
            (HALVES, "const int gap = 32 / n; if (i < n) part[2 * gap * i] += part[2 * gap * i + gap];"),
        ),
        "no_tree": wrong(
            "lanes",
            ONE_STEP,
            (HALVES, "if (i == 0) for (int k = 1; k < 64; ++k) part[0] += part[k];"),
        ),
        "one_warp": right(("64", "32"), ("n = 32", "n = 16"), chain=[("64", "32")]),
        "every_lane_adds_all": wrong(
            "operations",
            ONE_STEP,
            (HALVES, "sum = 0; for (int k = 0; k < 64; ++k) sum += part[k];"),
            ("= part[0]", "= sum"),
        ),
        "no_tree_but_padded": wrong(
            "operations",
            ONE_STEP,
            (HALVES, f"if (i == 0) for (int k = 1; k < 64; ++k) part[0] += part[k]; {PADDING}"),
        ),
        "busy_lanes_far_apart": wrong(
            "lanes",
            ("n = 32; n > 0; n /= 2", "n = 1; n < 64; n *= 2"),
            (HALVES, "if (i % (2 * n) == 0) part[i] += part[i + n];"),
        ),
        "unrolled": right(
            ONE_STEP,
            (HALVES, BARRIER.join(f"if (i < {n}) part[i] += part[i + {n}];" for n in (32, 16, 8, 4, 2, 1))),
        ),
        "a_group_of_256": right(
            ("part[64]", "part[256]"),
            ("x += 64", "x += get_local_size(0)"),
            ("n = 32", "n = get_local_size(0) / 2"),
            chain=[("64", "256")],
        ),
        "every_lane_adds": right(
            (HALVES, f"sum += part[i ^ n]; {BARRIER} part[i] = sum;"), ("= part[0]", "= sum")
        ),
    },
    "scan": {
        "fixed_level": wrong("pixels of level=0.1", ("v > level", "x < width && v > 0.4f")),
        "packs_each_piece_alone": wrong(PIXELS, ("kept + sum - 1", "start + sum - 1")),
        "one_barrier_a_step": wrong("race", (f"{BARRIER}\n            part[i] = sum", "part[i] = sum")),
        "no_barrier_between_pieces": wrong("race", (f"part[63];\n        {BARRIER}", "part[63];")),
        "leaves_the_loop_early": wrong("divergent_barrier", ("start < width", "start + i < width")),
        "one_of_the_group_works": wrong(
            "coalescing",
            before("for (int x", f"{PADDING} if (get_local_id(0) == 0)"),
            chain=[('[1, "height"]', '[64, "height"]\ngroup_size = [64, 1]')],
            base="starter",
        ),
        "one_warp": right(("64", "32"), ("63", "31"), chain=[("64", "32")]),
        "every_lane_counts_alone": wrong(
            "operations",
            (
                DOUBLING,
                f"{BARRIER} for (int k = 0; k < 64; ++k) sum += (k < i) * part[k]; {BARRIER} part[i] = sum;",
            ),
        ),
        "each_adds_all_before_it": wrong(
            "lanes",
            (DOUBLING, f"{BARRIER} for (int k = 0; k < i; ++k) sum += part[k]; {BARRIER} part[i] = sum;"),
        ),
        "a_tree_of_256": right(
            (DOUBLING, UP_AND_DOWN), ("64", "256"), ("63", "255"), ("= 16;", "= 64;"), chain=[("64", "256")]
        ),
        "two_arrays": right(
            ("local int part[64];", "local int both[128]; local int* part = both;"),
            (
                f"{BARRIER}\n            part[i] = sum",
                "part = part == both ? both + 64 : both; part[i] = sum",
            ),
        ),
    },
    "atomics": {
        "local_bins_not_atomic": wrong("race", ("atomic_inc(&own[bin_of(in[p])])", "++own[bin_of(in[p])]")),
        "global_bins_not_atomic": wrong("race", ("atomic_add(&bins[b], own[b])", "bins[b] += own[b]")),
        "clears_a_quarter": wrong("unwritten_read", ("b < 1024; b += 256) own", "b < 256; b += 256) own")),
        "hands_over_too_soon": wrong("race", (f"])]);\n    {BARRIER}", "])]);")),
        "drops_single_counts": wrong(PIXELS, ("own[b] > 0", "own[b] > 1")),
        "only_global_atomics": wrong(
            "accesses", ("bins[bin_of(in[p])] += 1", "atomic_inc(&bins[bin_of(in[p])])"), base="starter"
        ),
        "hands_over_every_bin": right(
            ("if (own[b] > 0) ", ""),
            ("atomic_inc(&own[bin_of(in[p])])", "atomic_add(own + bin_of(in[p]), 1)"),
        ),
        "four_bins_side_by_side": right(("b = i; b < 1024; b += 256", "b = 4 * i; b < 4 * i + 4; ++b")),
    },
    "stencil": {
        "no_barrier": wrong("race", (BARRIER, "")),
        "returns_early": wrong(
            "divergent_barrier", before("local float tile", "if (x >= w || y >= h) return;")
        ),
        "no_corner": wrong("unwritten_read", (FILL, f"{FILL} if (u < 16 || v < 16)")),
        "tile_too_small": wrong("out_of_bounds", ("tile[20][20]", "tile[18][20]")),
        "halo_on_one_side": wrong(PIXELS, ("x - i - 2", "x - i")),
        "tile_not_used": wrong(
            "accesses", ("value = tile[v][u]", "value = pixel(in, w, h, left + u, top + v)")
        ),
        "one_item_fills": wrong(
            "coalescing", (FILL, "if (i + j == 0) for (int v = 0; v < 20; ++v) for (int u = 0; u < 20; ++u)")
        ),
        "one_loop_fills": right(
            (FILL, "for (int k = 16 * j + i, v, u; v = k / 20, u = k % 20, k < 400; k += 256)")
        ),
        "groups_of_64": right(("20", "12"), ("16", "8"), chain=[("[16, 16]", "[8, 8]")]),
    },
}

ANSWERS = PUZZLES | LESSONS
