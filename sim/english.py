"""Names, plurals and lists in English sentences."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from sim.errors import InputError, unknown
from sim.model import Named

Thing = TypeVar("Thing", bound=Named)


def find(kind: str, things: Sequence[Thing], wanted: str) -> Thing:
    for thing in things:
        if thing.id == wanted:
            return thing
    raise InputError(unknown(kind, wanted, [thing.id for thing in things]))


def name_of(thing: Named) -> str:
    return thing.name or thing.id.replace("-", " ")


def names_of(things: Sequence[Named], ids: Iterable[str]) -> list[str]:
    return [name_of(find("name", things, wanted)) for wanted in ids]


def listed(names: list[str], word: str) -> str:
    names = list(dict.fromkeys(names))
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def plural(noun: str) -> str:
    """English nouns only: a name in another alphabet, or with signs at its end, is left as it is."""
    if not (noun.isascii() and noun[-1:].isalpha()) or noun.endswith("men"):
        return noun
    if noun.endswith("man"):
        return f"{noun[:-3]}men"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else plural(noun)}"


def prose(sentences: list[str]) -> str:
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)
