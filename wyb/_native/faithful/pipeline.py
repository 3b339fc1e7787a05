"""Numba's pipeline, with this package's passes in it."""

import inspect
import re
from dataclasses import replace
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import errors, ir, typed_passes, typeinfer
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.typing.templates import Signature

from wyb._native.faithful import library, preparing
from wyb._native.faithful.calls import LEDGER, Chosen, Origin, subject
from wyb._native.faithful.choosing import Inline, choose
from wyb._native.faithful.emitting import Emitter
from wyb._native.faithful.kinds import Table, type_of_shape
from wyb._native.tables import Constant

_LOOSEST = 2


def jit(function: FunctionType, origin: Origin | None, **options: Any) -> Dispatcher:
    """For calls from the engine or from Numba's own code. Each starts a ledger."""
    function.origin = origin  # type: ignore[attr-defined]
    options = {"no_cpython_wrapper": True, "forceinline": True} | options
    return numba.njit(
        function,
        pipeline_class=_Compiler,
        no_cfunc_wrapper=True,
        boundscheck=True,
        error_model="python",
        _nrt=True,  # no option is left to be inherited from the caller
        **options,
    )


@cache
def _inner(function: FunctionType, looseness: int) -> Dispatcher:
    """The same for calls from users' code. Numba takes the parameters from the signature."""
    copy: Any = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = function.__qualname__ + "_loose" * looseness  # the linker's symbol
    copy.__kwdefaults__ = function.__kwdefaults__
    ledger = inspect.Parameter("_wyb_ledger", inspect.Parameter.POSITIONAL_ONLY)
    copy.__signature__ = inspect.Signature([ledger, *inspect.signature(copy).parameters.values()])
    origin = getattr(function, "origin", None)
    return jit(copy, origin and replace(origin, looseness=looseness))


@cache
def _compiled(inner: Any, kinds: tuple[Any, ...]) -> Any:
    """The dispatcher's own `compile` would insist on code that can be run by itself."""
    return inner._compiler.compile(kinds, None)


def call_of(
    function: Any, kinds: tuple[Any, ...], keywords: dict[str, Any], looseness: int = 0
) -> Chosen:
    """Literal types are dropped, or Numba would compile a version for each constant."""
    inner = _inner(function, looseness)
    named = {name: types.unliteral(kind) for name, kind in keywords.items()}
    parameters, folded = inner.fold_argument_types((LEDGER, *map(types.unliteral, kinds)), named)
    compiled = _compiled(inner, folded)
    chosen = Chosen(compiled.signature.return_type, folded, None, parameters)
    chosen.how = compiled
    return chosen


class _Inferer(typeinfer.TypeInferer):
    looseness: int

    def typeof_global(self, step: Any, target: Any, source: Any) -> None:
        if isinstance(source.value, Constant):
            self.lock_type(target.name, type_of_shape(source.value.shape), loc=step.loc)
        else:
            super().typeof_global(step, target, source)

    def resolve_call(self, callee: Any, kinds: Any, keywords: Any) -> Signature | None:
        origin, what = self.func_id.func.origin, subject(callee)
        if isinstance(callee, types.Dispatcher) and hasattr(callee.dispatcher.py_func, "origin"):
            return call_of(callee.dispatcher.py_func, kinds, keywords, self.looseness)
        this = (callee.this,) if isinstance(callee, types.BoundFunction) else ()
        if this and not callee.this.is_precise():
            return super().resolve_call(callee, kinds, keywords)
        given = (*this, *kinds, *keywords.values())
        match choose(what, given, list(keywords), bool(origin and origin.imports_numpy)):
            case Inline() as inline:
                chosen = Chosen(inline.result, inline.kinds, None)
                chosen.how = inline
                return chosen
            case tuple() as seen if this and seen[0] != callee.this:
                return call_of(_copy_of_array, seen, {})
            case tuple() as seen:
                named = dict(zip(keywords, seen[len(given) - len(keywords) :], strict=True))
                return super().resolve_call(callee, seen[len(this) :][: len(kinds)], named)
            case library.copied if self.looseness and _copies_words(what, given[0]):
                return call_of(library.copied_as_table, given, {})
            case function:
                return call_of(function, (*this, *kinds), keywords)


def _copies_words(what: Any, kind: Any) -> bool:
    is_list = isinstance(kind, Table) and kind.kind in ("list", "state")
    return is_list and kind.dtype == types.int64 and what in ("copy", *preparing.MARKS)


def _copy_of_array(words: Any) -> Any:
    return words.copy()


def _infer_somehow(state: Any, origin: Origin | None) -> None:
    """Where sequences have no type in common, try looser ones, here and in all that is called.

    At 1, a copy of the state has the state's type, so it cannot grow, and tuples in long tables
    have no fixed length. At 2, nor have those in short ones, which often meet local tuples.
    """
    failures = []
    for looseness in range(origin.looseness, _LOOSEST + 1) if origin else [0]:
        if looseness:
            preparing.loosen_rows(state.func_ir, short_tables_too=looseness == _LOOSEST)
        try:
            return _infer(state, looseness)
        except errors.TypingError as failure:
            failures.append(failure)
            if not re.search(r"unify|Tuple\(", str(failures[0])):
                break
    raise failures[0]


def _infer(state: Any, looseness: int) -> None:
    function = state.func_ir
    warnings = errors.WarningsFixer(errors.NumbaWarning)  # type: ignore[attr-defined]
    inferer = _Inferer(state.typingctx, function, warnings)
    inferer.looseness = looseness
    target, calls = state.targetctx.target, state.typingctx.callstack
    with calls.register(target, inferer, function.func_id, state.args), warnings:
        for index, (name, kind) in enumerate(zip(function.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        if state.return_type is not None:
            inferer.seed_return(state.return_type)
        inferer.build_constraint()
        inferer.propagate()
        state.typemap, state.return_type, state.calltypes = inferer.unify()


def _choose_slice_assignments(state: Any) -> None:
    """Numba infers these by another way than calls."""
    for step, signature in list(state.calltypes.items()):
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            kinds = *signature.args[:2], state.typemap[step.value.name]
            match kinds:
                case Table(), types.SliceType(), _:
                    function: Any = library.overwrite
                case types.List(), types.SliceType(), Table() | types.BaseTuple() | types.Array():
                    function = library.splice
                case _:
                    continue
            state.calltypes.pop(step)  # it refuses to overwrite a key
            state.calltypes[step] = call_of(function, kinds, {})


@register_pass(mutates_CFG=True, analysis_only=False)
class _Inference(FunctionPass):
    """As Numba's `type_inference_stage`, which cannot be given another inferer."""

    _name = "wyb_inference"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        function, origin = state.func_ir, state.func_id.func.origin

        def adopt(inner: Any) -> Dispatcher:
            return inner if hasattr(inner.py_func, "origin") else jit(inner.py_func, origin)

        if origin:
            preparing.settle_constants(function, adopt)
            preparing.unname_starts(function)
            preparing.mask_before_shifting(function)
            preparing.mark_slices(function)
            if origin.imports_numpy:
                preparing.mark_arrays(function)
        _infer_somehow(state, origin)
        _choose_slice_assignments(state)
        return True


class _OnlyInlined(JITCodeLibrary):
    """Optimising and assembling each function of `library` by itself would double the wait."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Emission(typed_passes.BaseNativeLowering):
    _name = "wyb_emission"
    lowering_class = Emitter

    def run_pass(self, state: Any) -> bool:
        if state.func_id.func.origin is None and state.args[:1] == (LEDGER,):
            state.library = _OnlyInlined(state.targetctx.codegen(), state.func_id.func_qualname)
            state.flags.no_compile = True
        return super().run_pass(state)


class _Compiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        ours = {
            typed_passes.NopythonTypeInference: _Inference,
            typed_passes.NativeLowering: _Emission,
        }
        # These two only optimise, and would take each operator for Numba's own.
        dropped = typed_passes.InlineOverloads, typed_passes.NopythonRewrites
        pipeline.passes = [
            (ours.get(each, each), note) for each, note in pipeline.passes if each not in dropped
        ]
        pipeline.finalize()
        return [pipeline]
