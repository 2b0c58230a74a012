"""The reading of PTX by which `./dev kernels` tells how far apart neighbouring work-items are."""

import pytest
from bench.gpu_strides import A_ROW, widest_stride

KERNEL = """.entry k(
    .param .u64 k_param_0
)
{{
    ld.param.u64 %rd1, [k_param_0];
    ld.param.u32 %r1, [k_param_1];
    mov.u32 %r2, %tid.x;
    {index}
    mul.wide.s32 %rd2, %r9, 4;
    add.s64 %rd3, %rd1, %rd2;
    st.global.f32 [%rd3+8], %f1;
}}
"""


@pytest.mark.parametrize(
    ("index", "stride"),
    [
        ("mov.u32 %r9, %r1;", 0),
        ("mad.lo.s32 %r9, %r1, %r1, %r2;", 4),
        ("shl.b32 %r3, %r2, 4;\nmin.s32 %r9, %r3, %r1;", 64),
        ("mad.lo.s32 %r9, %r2, %r1, %r1;", A_ROW),
        ("mov.u32 %r9, %r2;\n$L__BB0_1:\nadd.s32 %r9, %r9, %r1;\n@%p1 bra $L__BB0_1;", 4),
        ("bra.uni $L__BB0_2;\nmul.lo.s32 %r9, %r3, 3;\nadd.s32 %r3, %r2, 1;", 12),
        ("shr.s32 %r3, %r2, 1;\nmad.lo.s32 %r9, %r3, %r1, %r2;", A_ROW),
        ("shr.s32 %r3, %r2, 4;\nmad.lo.s32 %r9, %r3, %r1, %r2;", 4),
        ("shr.s32 %r3, %r2, 5;\nmul.lo.s32 %r4, %r3, 5;\nmad.lo.s32 %r9, %r4, %r1, %r2;", 4),
        ("div.s32 %r9, %r2, %r1;", None),
        ("cvt.u64.u32 %rd4, %r2;\nld.shared.u32 %r9, [%rd4];", None),
    ],
)
def test_the_stride_follows_from_the_index(index, stride):
    assert widest_stride(KERNEL.format(index=index), "k") == stride
