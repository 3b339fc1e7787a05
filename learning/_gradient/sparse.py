"""The product of a sparse matrix and a table, as a torch function.

A position shows few of a model's inputs. Torch's `embedding_bag` is this product, but on a CPU its
gradient costs several times as much as the product itself, so there it runs as a kernel.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

from wyb._engine import Ints, Singles, advance, compile_library


class Bags(NamedTuple):
    """A sparse matrix in CSR form: bag `n` holds `rows[starts[n]:starts[n + 1]]` of a table."""

    starts: torch.Tensor  # int32
    rows: torch.Tensor  # int32
    amounts: torch.Tensor | None = None  # float32. None is 1 of each

    @classmethod
    def of(cls, rows: np.ndarray, amounts: np.ndarray | None = None) -> "Bags":
        """A bag for each line of `rows`."""
        starts = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
        return cls.from_arrays(starts, rows, amounts)

    @classmethod
    def from_arrays(cls, starts: Any, rows: Any, amounts: Any = None) -> "Bags":
        def flat(array: Any, kind: type) -> torch.Tensor:
            return torch.from_numpy(np.ascontiguousarray(array, kind).ravel())

        shares = None if amounts is None else flat(amounts, np.float32)
        return cls(flat(starts, np.int32), flat(rows, np.int32), shares)

    def to(self, device: torch.device | None) -> "Bags":
        return Bags(*(each if each is None else each.to(device) for each in self))  # type: ignore[arg-type]

    def sums(self, table: torch.Tensor) -> torch.Tensor:
        """For each bag, its rows of `table` added up. A row may be a single number."""
        if table.device.type == "cpu":
            return _Sums.apply(table.contiguous(), self)
        return self.to(table.device).embedded(table)

    def embedded(self, table: torch.Tensor) -> torch.Tensor:
        options: Any = {"per_sample_weights": self.amounts, "include_last_offset": True}
        matrix = table.view(len(table), -1)
        sums = torch.nn.functional.embedding_bag(
            self.rows, matrix, self.starts, mode="sum", **options
        )
        return sums.view(-1, *table.shape[1:])


class _Sums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: torch.Tensor, bags: Bags) -> torch.Tensor:
        context.bags, context.shape = bags, table.shape
        if table.dim() > 1:
            return bags.embedded(table.detach())
        sums = table.new_empty(len(bags.starts) - 1)
        _run("gather", bags, table, sums)
        return sums

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        (sums,) = gradients
        table = sums.new_zeros(context.shape)
        _run(
            "scatter" if table.dim() == 1 else "scatter_rows",
            context.bags,
            table,
            sums.contiguous(),
        )
        return table, None


def _run(name: str, bags: Bags, table: torch.Tensor, sums: torch.Tensor) -> None:
    addresses = (0 if each is None else each.data_ptr() for each in (*bags, table, sums))
    _kernels()[name](*addresses, len(sums), bags.amounts is not None, *table.shape[1:])


@cache
def _kernels() -> dict[str, Any]:
    entries: Any = {"gather": _gather, "scatter": _scatter, "scatter_rows": _scatter_rows}
    return compile_library(entries, "sparse products")


def _gather(
    starts: Ints,
    rows: Ints,
    amounts: Singles,
    table: Singles,
    sums: Singles,
    count: int,
    weighs: bool,
) -> None:
    for bag in range(count):
        total = other = 0.0  # two chains of additions overlap
        for at in range(starts[bag], starts[bag + 1]):
            total, other = other + table[rows[at]] * (amounts[at] if weighs else 1), total
        sums[bag] = total + other


def _scatter(
    starts: Ints,
    rows: Ints,
    amounts: Singles,
    table: Singles,
    sums: Singles,
    count: int,
    weighs: bool,
) -> None:
    for bag in range(count):
        share = sums[bag]
        for at in range(starts[bag], starts[bag + 1]):
            table[rows[at]] += share * (amounts[at] if weighs else 1)


def _scatter_rows(
    starts: Ints,
    rows: Ints,
    amounts: Singles,
    table: Singles,
    sums: Singles,
    count: int,
    weighs: bool,
    width: int,
) -> None:
    for bag in range(count):
        source = advance(sums, bag * width)
        for at in range(starts[bag], starts[bag + 1]):
            target, amount = advance(table, rows[at] * width), amounts[at] if weighs else 1.0
            if amount == 1:  # a lone addition stays in single precision
                for unit in range(width):
                    target[unit] += source[unit]
            else:
                for unit in range(width):
                    target[unit] += amount * source[unit]
