"""Compiles a polynomial to machine code through ctypes, and prints its value at 0, 1, 2 and 3.

    python3 polynomial.py [--library PATH] COEFFICIENT...     # from the highest power down
"""
import argparse
import ctypes
import sys
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

F64 = 0x140
VOID = 0x200


class Signature(ctypes.Structure):
    _fields_ = [('results', POINTER(c_uint64)), ('result_count', c_size_t),
                ('parameters', POINTER(c_uint64)), ('parameter_count', c_size_t), ('is_variadic', c_int)]


# The result, then the parameters. Left to itself, ctypes would cut pointers and values down to an int.
PROTOTYPES: dict[str, list[Any]] = {
    'usm_context_new': [c_void_p],
    'usm_context_free': [None, c_void_p],
    'usm_error': [c_char_p, c_void_p],
    'usm_module_new': [c_void_p, c_void_p, c_char_p],
    'usm_module_free': [None, c_void_p],
    'usm_function_new': [c_void_p, c_void_p, c_char_p, POINTER(Signature), c_uint],
    'usm_parameter': [c_uint64, c_void_p, c_size_t],
    'usm_float': [c_uint64, c_void_p, c_uint64, c_double],
    'usm_op': [c_uint64, c_void_p, c_char_p, c_uint64, POINTER(c_uint64), c_size_t],
    'usm_compile': [c_void_p, c_void_p],
    'usm_lookup_function': [c_void_p, c_void_p, c_char_p],
    'usm_code_free': [None, c_void_p],
}


def load(path: str) -> ctypes.CDLL:
    usm = ctypes.CDLL(path)
    for name, (result, *parameters) in PROTOTYPES.items():
        getattr(usm, name).restype = result
        getattr(usm, name).argtypes = parameters
    return usm


def build(usm: ctypes.CDLL, module: int, coefficients: list[float]) -> None:
    one_float = (c_uint64 * 1)(F64)
    function = usm.usm_function_new(module, b'polynomial', Signature(one_float, 1, one_float, 1, 0), 0)

    def op(opcode: bytes, result: int, *operands: int) -> int:
        return int(usm.usm_op(function, opcode, result, (c_uint64 * len(operands))(*operands), len(operands)))

    x = usm.usm_parameter(function, 0)
    value, *rest = (usm.usm_float(function, F64, coefficient) for coefficient in coefficients)
    for coefficient in rest:
        value = op(b'add', F64, op(b'mul', F64, value, x), coefficient)
    op(b'ret', VOID, value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--library', default='libusm.so.0')
    parser.add_argument('coefficients', type=float, nargs='+')
    arguments = parser.parse_args()

    usm = load(arguments.library)
    context = usm.usm_context_new()
    module = usm.usm_module_new(context, b'polynomial')
    build(usm, module, arguments.coefficients)
    code = usm.usm_compile(module)
    usm.usm_module_free(module)
    if code is None:
        sys.exit(usm.usm_error(context).decode())

    polynomial = ctypes.CFUNCTYPE(c_double, c_double)(usm.usm_lookup_function(code, b'polynomial'))
    print(*(polynomial(x) for x in range(4)))
    usm.usm_code_free(code)
    usm.usm_context_free(context)


if __name__ == '__main__':
    main()
