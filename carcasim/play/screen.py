"""Who may see what, among people who share one screen."""

from carcasim.play.company import Company


class Screen:
    """A side is the seats that share their secrets: one seat where tiles are held in a hand, and else a team."""

    def __init__(self, company: Company) -> None:
        rules, self._players = company.rules, company.players
        self._sides = len(self._players) if rules.hand > 1 else 2 if rules.team else 1
        people = [seat for seat, player in enumerate(self._players) if not player]
        self.is_shared = len({seat % self._sides for seat in people}) > 1
        self.viewer = None if self.is_shared else people[0]  # the seat whose secrets are shown
        self._game = 0

    def follow(self, game: int, decider: int | None) -> None:
        """After any change of the position. The screen goes blank as soon as it may change hands."""
        is_passed = decider is None or not (self._players[decider] or self.shows(decider))
        if self.is_shared and (is_passed or game != self._game):
            self.viewer = None
        self._game = game

    def hand_to(self, seat: int) -> None:
        self.viewer = seat

    def shows(self, seat: int) -> bool:
        return self.viewer is not None and (self.viewer - seat) % self._sides == 0
