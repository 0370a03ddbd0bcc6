"""One sum written as vector operations, which any processor's compiler lays over its widest registers.

As a loop, it is vectorised at half the width or, when short, not at all.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32  # divides every expert's number of axes
CACHE_LINE, FETCH_AHEAD = 64, 4096  # bytes


def dot_product(start: int, end: int) -> Callable[..., int]:
    """For kernels: `f(codes, row, factors)` sums codes[row] * factors over these axes.

    Codes have 8 bits and factors 16, and both are contiguous. Nothing is checked for overflow.
    """
    byte, short, word = (ir.VectorType(ir.IntType(bits), LANES) for bits in (8, 16, 32))
    half = ir.VectorType(word.element, LANES // 2)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(argument: int, axis: int, *row: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, arguments[argument])
            index = [*row, context.get_constant(types.intp, axis)]
            return cgutils.get_item_pointer(context, builder, kind, array, index)

        def load(argument: int, vector: Any, axis: int, *row: Any) -> Any:
            return builder.load(builder.bitcast(address(argument, axis, *row), vector.as_pointer()), align=1)

        def call(name: str, result: Any, *values: Any) -> Any:
            kind = ir.FunctionType(result, [value.type for value in values])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

        # Only a hint, so it may point past the array's end.
        for axis in range(start, end, CACHE_LINE):
            ahead = address(0, axis + FETCH_AHEAD, arguments[1])
            call("llvm.prefetch.p0", ir.VoidType(), ahead, *map(word.element, (0, 3, 1)))
        total = half(None)
        for axis in range(start, end, LANES):
            codes, factors = load(0, byte, axis, arguments[1]), load(2, short, axis)
            products = builder.mul(builder.sext(codes, word), builder.sext(factors, word))
            # Neighbours added in pairs are one multiply-add instruction.
            even, odd = (
                builder.shuffle_vector(products, products, half(list(range(n, LANES, 2)))) for n in (0, 1)
            )
            total = builder.add(total, builder.add(even, odd))
        return call(f"llvm.vector.reduce.add.v{half.count}i32", half.element, total)

    def typed(_: Any, codes: Any, row: Any, factors: Any) -> Any:
        return types.int32(codes, types.intp, factors), emit

    return intrinsic(typed)  # type: ignore[no-any-return]
