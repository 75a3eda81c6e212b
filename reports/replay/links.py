"""The end of a link to a replay. The page finds the step that it means, and says what to look at."""

from urllib.parse import urlencode


def fragment(about: str = "", seat: int | None = None, best: bool = False) -> str:
    """`about` is a subject such as role:miller, or "comeback", or nothing for the final scoring.

    `best` asks for the subject's highest scoring in place of a middling one.
    """
    parts = {"why": about} | ({} if seat is None else {"seat": str(seat)})
    return f"#{urlencode(parts, safe=':')}{'&best' * best}"
