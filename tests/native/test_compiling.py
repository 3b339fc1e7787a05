import signal
import uuid

import numba
import pytest
from numba.core import event

import wyb
from wyb._native.compiler import compile_kernel
from wyb._native.memory import words
from wyb._native.stopping import Stopped, obeying


def never_cached():
    number = uuid.uuid4().int % 2**60

    def kernel() -> int:
        return number

    return kernel, number


class CtrlCInACallback(event.Listener):
    """What a callback from C raises is printed, and then lost."""

    def on_start(self, _):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            print("lost")

    def on_end(self, _):
        pass


def test_ctrl_c_ends_a_compile_which_can_then_be_repeated():
    kernel, number = never_cached()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        pressing = event.install_listener("numba:compile", CtrlCInACallback())
        with pytest.raises(KeyboardInterrupt), pressing:
            compile_kernel(kernel, "a test")
    finally:
        signal.signal(signal.SIGINT, before)
    assert compile_kernel(kernel, "a test")() == number


def test_a_worker_that_is_told_to_stop_abandons_its_compile():
    with pytest.raises(Stopped):
        obeying(words(1) + 1, compile_kernel, never_cached()[0], "a test")


def test_numbas_switch_for_debugging_is_refused(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(wyb.WybError, match="unset NUMBA_DISABLE_JIT"):
        compile_kernel(never_cached()[0], "a test")
