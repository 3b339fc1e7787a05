"""Writes the machine code of a typed function: what `choosing` chose, and the checks.

All the functions in one call from the engine share a `LEDGER`, as a hidden first argument. It
holds the rounds that their loops have left, and passes flags of width from one to another. They
are all inlined in the end, so it costs a register.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.imputils import fix_returning_optional
from numba.core.lowering import Lower, _VarArgItem

from wyb._native.departures import LOOP_LIMIT, Cause, Departure
from wyb._native.faithful import arithmetic, flagging, library
from wyb._native.faithful.arithmetic import EXACT, Word
from wyb._native.faithful.calls import (
    LEDGER,
    Chosen,
    Origin,
    by_parameter,
    chosen_for,
    copied_from,
    operands_of,
    subject,
)
from wyb._native.faithful.choosing import Inline
from wyb._native.faithful.kinds import (
    WORD,
    Huge,
    Table,
    TableIterator,
    embed,
    is_whole,
    type_of_shape,
)
from wyb._native.tables import Constant

_ROUNDS, _FLAGS = 0, 1
_CODES = {cause: code for code, cause in enumerate(Cause, 2)}  # a plain exception's status is 1
_QUICK = (len, bool, enumerate, zip, map, iter, "append")  # however long the sequence is
_SHORT_RANGE = 4096
_ITEMS_A_ROUND = 8  # of Numba's own loops


class Emitter(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self._origin: Origin | None = self.func_ir.func_id.func.origin
        self._exits: dict[tuple[Cause, int], Any] = {}
        self._loop_heads = {
            id(self.blocks[head])
            for _, head in compute_cfg_from_blocks(self.blocks)._find_back_edges()
        }
        self._is_inner = self.fndesc.argtypes[:1] == (LEDGER,)
        if self._is_inner:
            self._ledger = self.fnargs[0]
        else:
            self._ledger = cgutils.alloca_once(self.builder, WORD, size=2)
            self.builder.store(WORD(LOOP_LIMIT), self._entry(_ROUNDS))
        steps = [step for block in self.blocks.values() for step in block.body]
        self._flags = self._flags_for(flagging.maybe_wide(steps, self.fndesc), WORD(0))
        self._unset = self._flags_for(flagging.maybe_unset(steps), cgutils.false_bit)
        # For callers: which arguments may be too wide, and whether the result may.
        self.metadata["wide arguments"] = {
            step.value.index
            for step in steps
            if isinstance(getattr(step, "value", None), ir.Arg) and step.target.name in self._flags
        }
        self.metadata["wide result"] = self._is_inner and any(
            isinstance(step, ir.Return) and step.value.name in self._flags for step in steps
        )

    def stop_if(self, condition: Any, cause: Cause) -> None:
        """Leave with a Departure, which no `try` of the user's can catch."""
        if condition is EXACT:
            return
        builder, origin = self.builder, self._origin
        place = cause, self.loc.line - origin.first_line if origin else 0
        if place not in self._exits:
            self._exits[place] = self.function.append_basic_block("departure")
            with builder.goto_block(self._exits[place]):
                details = cause, origin.fingerprint if origin else "", place[1]
                self.call_conv.set_static_user_exc(builder, Departure, details)
                self.call_conv._return_errcode_raw(builder, _code(cause))
        onward = self.function.append_basic_block("onward")
        builder.cbranch(condition, self._exits[place], onward).set_weights([1, 9999])
        builder.position_at_end(onward)

    def raise_if(self, condition: Any, error: type[Exception], message: str) -> None:
        """Raise what Python would."""
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, error, (message,))

    def numba(self, function: Any, kind: Any, *values: Any) -> Any:
        """Numba's own code for a function of values of one type."""
        typer = self.context.typing_context
        callee = typer.resolve_value_type(function)
        signature = typer.resolve_function_type(callee, (kind,) * len(values), {})
        return self.context.get_function(callee, signature)(self.builder, values)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._loop_heads:
            self.loc = block.terminator.loc
            self._count_round(block)

    def lower_inst(self, inst: Any) -> None:
        if self._unset:
            self._follow_unset(inst)
        if isinstance(inst, ir.Return) and self.metadata["wide result"]:
            self.builder.store(self._packed(self._word(inst.value)), self._entry(_FLAGS))
        elif not isinstance(inst, ir.Assign | ir.Del):
            self._require_exact(inst.list_vars())
        super().lower_inst(inst)

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        value, word = inst.value, Word(None)
        if isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, Constant):
            given = type_of_shape(value.value.shape)
            table = embed(self.context, self.builder, value.value)
            return self._stored(table, given, kind)
        if chosen := chosen_for(value, self.fndesc.calltypes):
            word = self._emit(value, chosen)
            result = self._stored(word.bits, chosen.return_type, kind)
        elif (copied := copied_from(value)) and isinstance(self._kind(copied), Table):
            result = self._stored(self.loadvar(copied.name), self._kind(copied), kind)
            if self._kind(copied).owned:
                self.incref(kind, result)
        else:
            if copied and not isinstance(kind, types.Float):
                word = self._word(copied)
            elif isinstance(value, ir.Arg) and inst.target.name in self._flags:
                flags = self.builder.load(self._entry(_FLAGS))
                word = self._unpacked(None, self.builder.lshr(flags, WORD(2 * value.index)))
            elif isinstance(value, ir.Expr):
                self._require_exact(value.list_vars())
                self._prepare_for_numba(value)
            result = super().lower_assign(kind, inst)
        if inst.target.name in self._flags:
            self.builder.store(self._packed(word), self._flags[inst.target.name])
        elif not isinstance(kind, Huge):
            self.stop_if(word.wide, Cause.OVERFLOW)
        return result

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if isinstance(signature, Chosen):
            return self._call(signature, [target, index, value], {})
        container, _, item_kind = signature.args
        if isinstance(container, Table | types.List):
            self._require_fitting(value, item_kind)
        return super().lower_setitem(target, index, value, signature)

    def _flags_for(self, names: set[str], lowered: Any) -> dict[str, Any]:
        return {name: cgutils.alloca_once_value(self.builder, lowered) for name in sorted(names)}

    def _follow_unset(self, inst: Any) -> None:
        builder, assigns = self.builder, isinstance(inst, ir.Assign)
        used = [each for each in inst.list_vars() if not (assigns and each is inst.target)]
        flags = [builder.load(self._unset[each.name]) for each in used if each.name in self._unset]
        unset = arithmetic.either(builder, *flags)
        if flags and not (assigns and isinstance(inst.value, ir.Var)):
            self.raise_if(unset, UnboundLocalError, "a variable has no value yet")
        if assigns and inst.target.name in self._unset:
            unset = cgutils.true_bit if flagging.is_unset(inst.value) else unset
            builder.store(unset, self._unset[inst.target.name])

    def _entry(self, slot: int) -> Any:
        return self.builder.gep(self._ledger, [WORD(slot)])

    def _spend(self, rounds: Any) -> None:
        entry = self._entry(_ROUNDS)
        self.builder.store(self.builder.sub(self.builder.load(entry), rounds), entry)

    def _stop_if_spent(self, provided: Any = cgutils.true_bit) -> None:
        spent = self.builder.icmp_signed("<", self.builder.load(self._entry(_ROUNDS)), WORD(0))
        self.stop_if(self.builder.and_(provided, spent), Cause.ENDLESS)

    def _count_round(self, head: Any) -> None:
        """A loop that soon ends anyway is checked only as it starts, so it can be unrolled."""
        iterator = next((each.value for each in head.find_exprs("iternext")), None)
        kind = iterator and self._kind(iterator)
        if isinstance(kind, types.UniTupleIter):
            return
        self._spend(WORD(1))
        if not isinstance(kind, TableIterator | types.RangeIteratorType):
            self._stop_if_spent()

    def _stored(self, value: Any, source: Any, target: Any) -> Any:
        """A cast cannot make a list, since nothing would free it."""
        if isinstance(source, Table) and isinstance(target, types.List):
            return self.context.compile_internal(
                self.builder, library.listed, target(source), [value]
            )
        return self._cast(value, source, target)

    def _cast(self, value: Any, source: Any, target: Any) -> Any:
        return self.context.cast(self.builder, value, source, target)

    def _kind(self, operand: Any) -> Any:
        if isinstance(operand, _VarArgItem):
            return self.typeof(operand.vararg.name)[operand.index]
        return self.typeof(operand.name)

    def _word(self, operand: Any, bits: Any = None) -> Word:
        constant = getattr(self._kind(operand), "literal_value", None)
        if type(constant) is int:
            return arithmetic.word_of(constant)
        flags = self._flags.get(getattr(operand, "name", ""))
        return Word(bits) if flags is None else self._unpacked(bits, self.builder.load(flags))

    def _packed(self, word: Word) -> Any:
        wide, unsigned = (self.builder.zext(flag, WORD) for flag in (word.wide, word.unsigned))
        return self.builder.or_(wide, self.builder.shl(unsigned, WORD(1)))

    def _unpacked(self, bits: Any, flags: Any) -> Word:
        both = flags, self.builder.lshr(flags, WORD(1))
        return Word(bits, *(self.builder.trunc(each, EXACT.type) for each in both))

    def _require_exact(self, operands: list[Any]) -> None:
        flags = [self._word(each).wide for each in operands]
        self.stop_if(arithmetic.either(self.builder, *flags), Cause.OVERFLOW)

    def _require_fitting(self, operand: Any, kind: Any) -> None:
        """Numba would round a number to the type of a list's items, without a word."""
        given = types.unliteral(self._kind(operand))
        if is_whole(kind) and isinstance(given, types.Number) and given != kind:
            value = self._cast_var(operand, given)
            if isinstance(given, types.Float):  # a cast of one that is too large is undefined
                arithmetic.to_word("trunc")(self, self._cast(value, given, types.float64))
            stored = self._cast(self._cast(value, given, kind), kind, given)
            self.stop_if(self.numba(operator.ne, given, value, stored), Cause.WRONG_ITEM)

    def _load(self, operand: Any, kind: Any) -> Any:
        given = self._kind(operand)
        if isinstance(given, types.BoundFunction):  # it is held as the value that it is bound to
            return self._cast(self.loadvar(operand.name), given.this, kind)
        return self._cast_var(operand, kind)

    def _emit(self, expr: Any, chosen: Chosen) -> Word:
        """A result of any type is given as a Word's bits."""
        (operands, keywords), how = operands_of(expr, self.fndesc.typemap), chosen.how
        if not isinstance(how, Inline):
            return self._call(chosen, operands, keywords)
        operands += keywords.values()
        values = [self._load(*each) for each in zip(operands, how.kinds, strict=True)]
        if how.on_words:
            return how.emit(self, *map(self._word, operands, values))
        self._require_exact([each for each in operands if not isinstance(self._kind(each), Huge)])
        result = how.emit(self, *values)
        self.incref(how.result, result)
        return Word(result)

    def _call(self, chosen: Chosen, operands: list[Any], keywords: dict[str, Any]) -> Word:
        builder, callee = self.builder, chosen.how
        values, flags = [self._ledger], WORD(0)
        for index, given in by_parameter(chosen, operands, keywords).items():
            kind = chosen.args[index]
            if given is None:
                values.append(self.context.get_constant_null(kind))
            elif isinstance(given, list):
                self._require_exact(given)
                members = [self._load(*each) for each in zip(given, kind, strict=True)]
                values.append(cgutils.make_anonymous_struct(builder, members))
            else:
                values.append(self._load(given, kind))
                if index in callee.metadata["wide arguments"]:
                    flag = builder.shl(self._packed(self._word(given)), WORD(2 * index))
                    flags = builder.or_(flags, flag)
                else:
                    self._require_exact([given])
        if callee.metadata["wide arguments"]:
            builder.store(flags, self._entry(_FLAGS))
        self.context.add_linking_libs([callee.library])
        status, result = self.context.call_internal_no_propagate(
            builder, callee.fndesc, chosen, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            self._pass_on(status, callee)
        result = fix_returning_optional(self.context, builder, chosen, status, result)
        if not callee.metadata["wide result"]:
            return Word(result)
        return self._unpacked(result, builder.load(self._entry(_FLAGS)))

    def _pass_on(self, status: Any, callee: Any) -> None:
        """A Departure in `library` is laid at the line that called it."""
        builder = self.builder
        for cause in callee.metadata["unplaced"]:
            self.stop_if(builder.icmp_signed("==", status.code, _code(cause)), cause)
        builder.store(status.excinfoptr, self.call_conv._get_excinfo_argument(self.function))
        with builder.if_then(builder.icmp_signed(">", status.code, status.code.type(1))):
            self.call_conv._return_errcode_raw(builder, status.code)
        self.call_conv.return_status_propagate(builder, status)

    def post_lower(self) -> None:
        self.metadata["unplaced"] = [] if self._origin else [cause for cause, _ in self._exits]
        super().post_lower()

    def _prepare_for_numba(self, expr: Any) -> None:
        """Numba's own loops cannot be counted as they go, so they are paid for in advance."""
        kind = self._kind(expr.value) if expr.op in ("getiter", "iternext") else None
        if expr.op == "getiter" and not isinstance(kind, types.BaseTuple):
            self._stop_if_spent()
        if expr.op == "iternext" and isinstance(kind, types.RangeIteratorType):
            left = self.context.make_helper(self.builder, kind, self.loadvar(expr.value.name)).count
            left = self.builder.load(left)
            self._stop_if_spent(self.builder.icmp_unsigned(">", left, left.type(_SHORT_RANGE)))
        if expr.op not in ("call", "binop", "inplace_binop"):
            return
        what = subject(self._kind(expr.func)) if expr.op == "call" else expr.fn
        operands, _ = operands_of(expr, self.fndesc.typemap)
        kinds = [getattr(kind, "this", kind) for kind in map(self._kind, operands)]
        if what in ("append", "insert", "add") and isinstance(kinds[0], types.List | types.Set):
            self._require_fitting(operands[-1], kinds[0].dtype)
        if what in _QUICK or what is operator.contains or (what == "pop" and len(kinds) == 1):
            return
        growing = what in ("extend", operator.iadd)  # only what is added takes time
        has_array = any(isinstance(each, types.Array) for each in kinds)
        for operand, kind in list(zip(operands, kinds, strict=True))[growing:]:
            if isinstance(kind, types.List | types.RangeType | Table):
                size = self.numba(len, kind, self._load(operand, kind))
                if what in (operator.mul, operator.imul) and not has_array:
                    size = self._repeated_size(size, self._load(operands[1], types.int64))
                self._spend(self.builder.udiv(size, WORD(_ITEMS_A_ROUND)))
                self._stop_if_spent()

    def _repeated_size(self, size: Any, times: Any) -> Any:
        builder = self.builder
        times = builder.select(builder.icmp_signed("<", times, WORD(0)), WORD(0), times)
        product, overflow = cgutils.unpack_tuple(
            builder, builder.smul_with_overflow(size, times), 2
        )
        self.stop_if(overflow, Cause.ENDLESS)
        return product


def _code(cause: Cause) -> Any:
    return cgutils.int32_t(_CODES[cause])
