"""Calling a component's function from a string to a string, through Wasmtime's C interface.

wasmtime-py looks up a function's types at every call, which takes three times as long as a round of light bots.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from wasmtime import Store, WasmtimeError
from wasmtime import _ffi as c_interface
from wasmtime.component import Func

_C: Any = c_interface


def prepared(function: Func, store: Store) -> Callable[[bytes], bytes]:
    """The function, from Latin-1 to Latin-1. It raises `WasmtimeError` if the instance stops."""
    argument, result = _C.wasmtime_component_val_t(), _C.wasmtime_component_val_t()
    argument.kind = _C.WASMTIME_COMPONENT_STRING.value
    sent, received = argument.of.string, result.of.string
    data = ctypes.c_char_p.from_buffer(sent, type(sent).data.offset)
    # `call` runs for every move, so all that it needs is made once, here.
    arguments = ctypes.byref(function._func), store._context(), ctypes.byref(argument), 1, ctypes.byref(result), 1
    enter = _C.wasmtime_component_func_call
    free = _C.wasm_byte_vec_delete
    to_free = ctypes.byref(received)

    def call(request: bytes) -> bytes:
        data.value = text = request.decode("latin-1").encode()
        sent.size = len(text)
        if error := enter(*arguments):
            raise WasmtimeError._from_ptr(error)
        reply = ctypes.string_at(received.data, received.size)
        free(to_free)
        return reply.decode().encode("latin-1", "replace")

    return call
