"""A teacher's exercise can measure its task, and ask for an exact answer."""

import csv
from pathlib import Path

import pytest

HEAD = "kernel void k(global const float* in, int in_width, int in_height, global {}* out) {{\n"
PLACE = "const int x = get_global_id(0), y = get_global_id(1), l = get_local_id(0), i = y * in_width + x;\n"
COPY = "if (x < in_width) out[i] = in[i];"
ROWS = 'size = ["input_width", "input_height"]\ngroup_size = [32, 1]'
BINS = 'size = [16, 1]\nwork_size = ["input_width", "input_height"]'
BIN = "out + (int)(in[i] * 15)"


def write_answer(path, body, element="float", launch=ROWS):
    path = Path(path)
    path.parent.mkdir(exist_ok=True)
    path.with_suffix(".cl").write_text(HEAD.format(element) + PLACE + body + "\n}\n")
    lesson = "lesson.toml" if path.parent == Path() else "../lesson.toml"
    path.write_text(
        f'format = 1\nanswers = "{lesson}"\ninput = "grid"\n[[stage]]\nuse = "{path.stem}.cl:k"\n{launch}\n'
    )
    return path


def write_lesson(rules, body=COPY, **form):
    write_answer("answer.toml", body, **form)
    Path("lesson.toml").write_text(
        'format = 1\nsample = [64, 36]\n[[stage]]\nuse = "copy"\n'
        f'[exercise]\nstarter = "answer.toml"\nanswer = "answer.toml"\n{rules}\n'
    )


def mark(cleave, body, status, **form):
    return cleave.json("check", write_answer("mine.toml", body, **form), "--size", "70x9", status=status)


@pytest.mark.parametrize(
    ("rule", "body", "reason"),
    [
        (
            "active_lanes = 1",
            "if (x >= in_width) return;\nif (x % 2) out[i] = in[i]; else out[i] = in[i];",
            "active lanes",
        ),
        (
            "coalescing = 0.9",
            "if (x < in_width) { const int p = x * in_height + y; out[p] = in[p]; }",
            "coalescing",
        ),
        ("bank_conflicts = 1", f"local float t[1024]; t[32 * l] = 0; {COPY}", "bank conflicts of 32"),
        (
            "accesses_per_pixel = 2",
            "if (x < in_width) out[i] = min(in[i], in[i]);",
            "makes 3 global accesses",
        ),
        (
            "operations_per_pixel = 30",
            f"for (int n = 0; n < 9; ++n) {{}} {COPY}",
            "operations for each pixel",
        ),
        ("active_lanes = 0.5", f"if (x < 0) goto end; goto end; end: {COPY}", "cannot be measured"),
    ],
)
def test_a_right_picture_can_miss_a_target(cleave, rule, body, reason):
    write_lesson(rule)
    report = mark(cleave, body, status=1)
    assert reason in report["error"] and all(result["ok"] for result in report["results"])


def test_wide_elements_are_no_conflict_to_mend(cleave):
    write_lesson("bank_conflicts = 1")
    assert mark(cleave, f"local float4 t[32]; t[l] = 0; {COPY}", status=0)["counts"]["bank_conflicts"] == 4


def test_a_built_in_stage_is_no_answer(cleave):
    write_lesson("coalescing = 0.9")
    Path("mine.toml").write_text(
        'format = 1\nanswers = "lesson.toml"\ninput = "grid"\n[[stage]]\nuse = "copy"\n'
    )
    assert "built-in stage" in cleave.json("check", "mine.toml", "--size", "70x9", status=1)["error"]


def test_a_model_answer_must_meet_its_own_targets(cleave):
    write_lesson("accesses_per_pixel = 1")
    assert (
        "does not fit its [exercise]: it makes 2 global"
        in cleave.run("check", "answer.toml", status=1).stderr
    )


@pytest.mark.parametrize(("error", "status"), [("1e-7f", 0), ("1e-3f", 1)])
def test_an_exact_float_may_differ_only_by_rounding(cleave, error, status):
    write_lesson("exact = true")
    mark(cleave, f"if (x < in_width) out[i] = in[i] + {error};", status)


def test_an_exact_count_may_not_lose_one(cleave):
    form = {"element": "uint", "launch": BINS}
    almost = f"atomic_add({BIN}, i == 0 ? 9999 : 10000);"
    write_lesson("", f"atomic_add({BIN}, 10000);", **form)
    mark(cleave, almost, status=0, **form)
    write_lesson("exact = true", f"atomic_add({BIN}, 10000);", **form)
    assert "wrong pixel" in mark(cleave, almost, status=1, **form)["error"]


def test_an_answer_may_not_rely_on_the_order_of_atomics(cleave):
    write_lesson("")
    fence = "barrier(CLK_LOCAL_MEM_FENCE);"
    body = f"local int n; n = 0; {fence} if (x < in_width) out[i - l + atomic_inc(&n)] = in[i];"
    assert any("another order" in fault for fault in mark(cleave, body, status=1)["faults"])


def test_a_required_barrier_may_have_its_newer_name(cleave):
    write_lesson('needs = ["barrier"]', f"barrier(CLK_LOCAL_MEM_FENCE); {COPY}")
    mark(cleave, f"work_group_barrier(CLK_LOCAL_MEM_FENCE); {COPY}", status=0)


def test_a_class_as_csv_is_the_same_every_time(cleave):
    form = {"element": "uint", "launch": BINS}
    write_lesson("active_lanes = 0.9", f"atomic_inc({BIN});", **form)
    write_answer("=class/ada, b.toml", f"atomic_add({BIN}, 1);", **form)
    write_answer("=class/racy.toml", f"*({BIN}) += 1;", **form)
    first, second = (
        cleave.run("check", "lesson.toml", "--each", "=class", "--csv", status=1).stdout for _ in "12"
    )
    assert first == second
    ada, racy = csv.DictReader(first.splitlines())
    assert (ada["file"], ada["mark"], ada["reason"], ada["launches"]) == (
        "'=class/ada, b.toml",
        "pass",
        "",
        "1",
    )
    assert float(ada["active_lanes"]) > 0.9
    assert racy["mark"] == "fail" and racy["reason"].startswith("'=class/racy.cl:3: error: a data race")
