"""A move as people write it."""

from dataclasses import dataclass, fields

from sim.errors import InputError


class IllegalMove(InputError):
    """A move that the rules refuse. The message is the reason."""


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """One decision. Give only the parts that it needs.

    | decision | move |
    |---|---|
    | lay the tile | `Move(x=1, y=0, rot=1)`, maybe with `spot="road:W"` and `figure="big"`, or `recall_abbot=True` |
    | stay or go home | `Move(stay=True)`, `Move(stay=False)` |
    | add a second figure | `Move(second=True, spot="road:E", figure="phantom")` |
    | send a figure home | `Move(take_home=True, x=1, y=0, spot="city:E")`, with `figure` unless it is the usual one |
    | any other choice | `Move(rule="dragon", x=1, y=0)`, maybe with `spot`, `figure`, `piece`, `owner` or `held_by` |
    | do none of those | `Move(decline=True)` |
    | draw as usual, when more tiles could be bought | `Move(draw=True)` |
    | lay a held tile in place of drawing | `Move(held="ABBEY")` |
    | keep one of the tiles drawn | `Move(keep="U")` |
    | buy | `Move(action="swap-tile")`, with `x`, `y`, `rot`, `spot`, `origin`, `old` or `new` as the action needs |

    `x` grows east and `y` south, and `rot` counts clockwise quarter turns. `origin` is the cell of a tile to be moved.
    """

    x: int | None = None
    y: int | None = None
    rot: int | None = None
    spot: str | None = None
    figure: str | None = None
    recall_abbot: bool = False
    action: str | None = None
    origin: tuple[int, int] | None = None
    old: str | None = None
    new: str | None = None
    keep: str | None = None
    stay: bool | None = None
    draw: bool = False
    second: bool = False
    take_home: bool = False
    decline: bool = False
    rule: str | None = None
    piece: str | None = None
    owner: int | None = None
    held_by: int | None = None
    held: str | None = None

    def __repr__(self) -> str:
        parts = sorted(
            given_parts(self).items(), key=lambda part: part[0] not in ("action", "second", "take_home", "rule")
        )
        return f"Move({', '.join(f'{name}={value!r}' for name, value in parts)})"


_DEFAULTS = {field.name: field.default for field in fields(Move)}


def given_parts(move: Move) -> dict[str, object]:
    return {name: value for name, default in _DEFAULTS.items() if (value := getattr(move, name)) is not default}
