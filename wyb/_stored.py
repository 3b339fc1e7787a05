"""What the readers of a run's JSON files share. Pydantic checks their fields."""

from typing import Annotated

from pydantic import Field, ValidationError

Count = Annotated[int, Field(ge=0, lt=2**63)]
Size = Annotated[float, Field(ge=0, lt=2**63)]


def first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])[:200]
