"""What pydantic has to be told to write the parts of a report, and to read them back."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import pandas as pd
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, TypeAdapter, computed_field

from sim.model import RuleSet

KIND = "kind of"  # a key that no field or rule can have
STORED_AS = {"Report": "Outcome", "Statement": "Finding", "Link": "GameLink"}  # the names that every version reads

form_of: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Stored:
    @computed_field(alias=KIND)
    def kind_of(self) -> str:
        return STORED_AS.get(name := type(self).__name__, name)


def dumped(thing: Any) -> Any:
    """A number of numpy's, or a list for a tuple, passes as it is."""
    return form_of(type(thing)).dump_python(thing, by_alias=True, warnings=False)


def any_kind_of(base: type) -> PlainValidator:
    forms = {kind.__name__: kind for kind in (base, *base.__subclasses__())}
    return PlainValidator(lambda table: form_of(forms[table[KIND]]).validate_python(table))


def _columns(frame: pd.DataFrame) -> dict[str, Any]:
    cells = frame.astype(object).where(frame.notna(), None)
    return {KIND: "DataFrame", "columns": [[name, str(frame[name].dtype), cells[name].tolist()] for name in frame]}


def _frame(table: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(cells, dtype=dtype) for name, dtype, cells in table["columns"]})


AS_ITS_KIND = PlainSerializer(dumped)
Frame = Annotated[pd.DataFrame, PlainValidator(_frame), PlainSerializer(_columns)]
Rules = Annotated[
    RuleSet,
    BeforeValidator(lambda table: {key: part for key, part in table.items() if key != KIND}),
    PlainSerializer(lambda rules: {KIND: "RuleSet", **rules.model_dump(mode="json", exclude_defaults=True)}),
]
