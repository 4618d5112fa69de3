"""Ask the processor for memory before it is needed. It changes no result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hitmiss._native.compiler import compiled_form_of

_LINE_BYTES = 64


def prefetch(vector: Any) -> None:
    """Start loading a contiguous array into the cache; in plain Python, do nothing."""


@intrinsic
def _prefetch_byte(context: Any, vector: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [arguments[1]])
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_close, as_data = (cgutils.int32_t(n) for n in (0, 3, 1))
        builder.call(function, [address, for_reading, keep_close, as_data])
        return context.get_dummy_value()

    return types.none(vector, types.intp), generate


@compiled_form_of(prefetch, forceinline=True)
def _each_line(vector: Any) -> None:
    for offset in range(0, vector.nbytes + _LINE_BYTES - 8, _LINE_BYTES):
        _prefetch_byte(vector, offset)  # type: ignore[call-arg]
