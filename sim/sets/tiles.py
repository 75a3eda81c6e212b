"""Builds a tile's segments from its description, working out the fields and what they border."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.errors import InputError, unknown
from sim.limits import MAX_ITEMS, MAX_SEGMENTS
from sim.model import Marking, Segment, Terrain
from sim.sets import geometry, phrases
from sim.sets.geometry import SIDES, Points, label
from sim.sets.phrases import INNER, MarkingPhrase, Place, SegmentPhrase

FIELD = "field"


@dataclass(frozen=True)
class Face:
    """What is printed on a tile."""

    segments: tuple[Segment, ...]
    markings: tuple[str, ...] = ()


def in_order(segments: Sequence[Segment], terrains: Mapping[str, Terrain]) -> tuple[Segment, ...]:
    """Areas, lines, the river and fields, each clockwise, so that one picture has one description."""

    def rank(index: int) -> tuple[object, ...]:
        segment = segments[index]
        terrain = terrains[segment.terrain]
        return ("area", "line", "field").index(terrain.form), terrain.flows, segment.sides or segment.halves or (8,)

    order = sorted(range(len(segments)), key=rank)
    return tuple(
        s.model_copy(
            update={"borders": tuple(sorted(map(order.index, s.borders))), "markings": tuple(sorted(s.markings))}
        )
        for s in (segments[index] for index in order)
    )


class Painter:
    """Turns phrases into faces, with the terrains and markings that it knows."""

    def __init__(self, terrains: Mapping[str, Terrain], markings: Mapping[str, Marking]) -> None:
        self.terrains = terrains
        self.markings = {
            name: marking.model_copy(update={"on": markings[marking.counts_as].on})
            if marking.counts_as in markings and not marking.on
            else marking
            for name, marking in markings.items()
        }

    def face(self, sides: Sequence[str], segments: str, markings: str) -> Face:
        """A face from the terrains of its four sides, from its segments, or from both."""
        wanted = self._read_markings(markings)
        written = [phrases.read_segment(text, self.terrains) for text in phrases.split(segments)]
        if sides:
            written += self._implied(sides, written)
        if len(written) > MAX_SEGMENTS:
            raise InputError(f"a tile has at most {MAX_SEGMENTS} segments")
        buildings = {self._building(phrase.to) for phrase in written} - {""}
        placed = {m.marking for m in wanted} | {m for p in written for m in self._listed_markings(p)}
        wanted += [MarkingPhrase(building, 1, Place()) for building in sorted(buildings - placed)]
        solid = [phrase for phrase in written if phrase.place.terrain != FIELD]
        fields = [phrase for phrase in written if phrase.place.terrain == FIELD]
        drawn = [self._solid(phrase) for phrase in solid]
        drawn += self._fields(drawn, solid, fields, wanted)
        drawn = self._with_borders(drawn, [*solid, *fields])
        if faults := list(geometry.faults(drawn, self.terrains)):
            raise InputError("; ".join(faults))
        return self._marked(Face(tuple(drawn)), wanted)

    def marked(self, face: Face, markings: str) -> Face:
        return self._marked(face, self._read_markings(markings))

    def _read_markings(self, text: str) -> list[MarkingPhrase]:
        return [phrases.read_marking(part, self.markings, self.terrains) for part in phrases.split(text, at_and=True)]

    def _form(self, segment: Segment) -> str:
        return self.terrains[segment.terrain].form

    def _implied(self, sides: Sequence[str], written: list[SegmentPhrase]) -> list[SegmentPhrase]:
        """The segments of the sides that no phrase speaks of. Two ends of a line join; more make a junction."""
        given = {s: p.place.terrain for p in written if p.place.terrain != FIELD for s in self._solid(p).sides}
        rest: dict[str, list[str]] = {}
        for side, terrain in enumerate(sides):
            if terrain not in self.terrains:
                raise InputError(unknown("terrain", terrain, self.terrains))
            if given.get(side, terrain) != terrain:
                raise InputError(f"side {SIDES[side]} is {terrain}, but the segments put a {given[side]} there")
            if side not in given and terrain != FIELD:
                rest.setdefault(terrain, []).append(SIDES[side])
        implied = []
        for terrain, names in rest.items():
            if len(names) > 1 and self.terrains[terrain].form == "area":
                apart = ", ".join(f"{terrain} {name}" for name in names)
                raise InputError(
                    f"the {terrain} sides may be joined or apart: "
                    f"under segments write '{terrain} {' '.join(names)}' or '{apart}'"
                )
            groups = [tuple(names)] if len(names) == 2 else [(name,) for name in names]
            implied += [SegmentPhrase(Place(terrain, group)) for group in groups]
        return implied

    def _solid(self, phrase: SegmentPhrase) -> Segment:
        """An area or a line."""
        terrain = phrase.place.terrain
        letters = "".join(d for d in phrase.place.directions if d != INNER)
        if len(set(letters)) < len(letters):
            raise InputError(f"the {terrain} names a side twice: its sides are among N, E, S and W")
        if phrase.borders is not None:
            raise InputError(f"only a field borders anything, not a {terrain}")
        if phrase.to and self.terrains[terrain].form != "line":
            raise InputError(f"only a line such as a road leads to something, not a {terrain}")
        sides = tuple(sorted(map(SIDES.index, letters)))
        return Segment(terrain=terrain, sides=sides, markings=self._own_markings(phrase), bridge=phrase.bridge)

    def _own_markings(self, phrase: SegmentPhrase) -> tuple[str, ...]:
        building = self._building(phrase.to)
        leads_to = [building] if building and self.markings[building].on == FIELD else []
        return (*leads_to, *self._listed_markings(phrase))

    def _listed_markings(self, phrase: SegmentPhrase) -> list[str]:
        found = self._read_markings(", ".join(phrase.markings))
        if any(marking.place != Place() for marking in found):
            raise InputError("a marking after 'with' lies on that segment: list others under markings")
        return [marking.marking for marking in found for _ in range(marking.copies)]

    def _building(self, to: str) -> str:
        name = "-".join(word for word in to.split() if word not in ("the", "a", "an"))
        return name if name in self.markings else ""

    def _fields(
        self,
        drawn: list[Segment],
        solid: list[SegmentPhrase],
        written: list[SegmentPhrase],
        wanted: list[MarkingPhrase],
    ) -> list[Segment]:
        """The written fields, and if none of them touches the rim, those that the walls leave."""
        free = geometry.open_halves(drawn, self.terrains)
        fields = []
        for phrase in written:
            halves = {half for d in phrase.place.directions for half in self._halves(d, free)}
            markings = self._own_markings(phrase)
            fields.append(Segment(terrain=FIELD, halves=tuple(sorted(halves)), markings=markings, bridge=phrase.bridge))
        if not any(field.halves for field in fields):
            groups = geometry.fields_between(self._walls(drawn, solid, wanted), free)
            fields += [Segment(terrain=FIELD, halves=halves) for halves in groups]
        return fields

    @staticmethod
    def _halves(direction: str, free: list[int]) -> Sequence[int]:
        halves = phrases.halves_of(direction)
        return [half for half in halves if half in free] or halves

    def _walls(self, drawn: list[Segment], solid: list[SegmentPhrase], wanted: list[MarkingPhrase]) -> list[Points]:
        """What parts the fields: each segment, lines that meet, and a line together with what it ends at."""
        walls = [geometry.points(segment, self.terrains) for segment in drawn]
        junctions: dict[object, list[Segment]] = {}
        for line, phrase, own in zip(drawn, solid, list(walls), strict=True):
            if phrase.to and not self._building(phrase.to):
                others = [s for s in drawn if s is not line]
                target = others[self._one(others, phrases.read_place(phrase.to, self.terrains))]
                walls.append(own | geometry.points(target, self.terrains))
            elif self._form(line) == "line" and len(line.sides) == 1:
                hands = tuple(geometry.arc(wall, min(own)) for wall in walls[: len(drawn)])
                junctions.setdefault((line.terrain, hands), []).append(line)
        for lines in junctions.values():
            told = any(phrase.to for line, phrase in zip(drawn, solid, strict=True) if line is lines[0])
            ends = [] if len(lines) > 1 or told else self._lone_end(lines[0], drawn, wanted)
            walls.append(frozenset().union(*(geometry.points(s, self.terrains) for s in lines + ends)))
        return walls

    def _lone_end(self, line: Segment, drawn: list[Segment], wanted: list[MarkingPhrase]) -> list[Segment]:
        """The area that a single line runs into, unless it ends at a building in the open."""
        areas = [
            s for s in drawn if self._form(s) == "area" and not geometry.wall_between(drawn, line, s, self.terrains)
        ]
        in_fields = {m.marking for m in wanted if (m.place.terrain or self.markings[m.marking].on) == FIELD}
        on_lines = {*line.markings, *(m.marking for m in wanted if m.place.terrain == line.terrain)}
        if not areas or in_fields & on_lines:
            return []
        buildings = [m.marking for m in wanted if not self.markings[m.marking].on and m.place == Place()]
        ends = [*map(label, areas), *buildings]
        if len(ends) > 1:
            choices = " or ".join(f"'{label(line)} to {end}'" for end in ends)
            raise InputError(f"it is not clear where {label(line)} ends: under segments write {choices}")
        return areas

    def _with_borders(self, drawn: list[Segment], written: list[SegmentPhrase]) -> list[Segment]:
        areas = [index for index, segment in enumerate(drawn) if self._form(segment) == "area"]
        result = []
        for index, segment in enumerate(drawn):
            stated = written[index].borders if index < len(written) else None
            if self._form(segment) != "field":
                borders = []
            elif stated is None:
                borders = [a for a in areas if not geometry.wall_between(drawn, segment, drawn[a], self.terrains)]
            else:
                borders = self._stated_borders(drawn, stated)
            result.append(segment.model_copy(update={"borders": tuple(borders)}))
        return result

    def _stated_borders(self, drawn: list[Segment], text: str) -> list[int]:
        """`nothing`, `the city`, `N`, `city N and forest E`."""
        found: set[int] = set()
        solid = [segment for segment in drawn if self._form(segment) != "field"]
        for part in [] if text in ("nothing", "none") else text.split(" and "):
            place = phrases.read_place(part, self.terrains)
            places = [Place(place.terrain, (direction,)) for direction in place.directions] or [place]
            found.update(self._one(solid, each) for each in places)
        return sorted(found)

    def _marked(self, face: Face, wanted: list[MarkingPhrase]) -> Face:
        segments, loose = list(face.segments), list(face.markings)
        for phrase in wanted:
            if len(loose) + sum(len(segment.markings) for segment in segments) > MAX_ITEMS:
                raise InputError(f"it has too many markings: the limit is {MAX_ITEMS}")
            copies = (phrase.marking,) * phrase.copies
            terrain = phrase.place.terrain or self.markings[phrase.marking].on
            if terrain == "tile" or not (terrain or phrase.place.directions):
                loose += copies
                continue
            place = Place(terrain, phrase.place.directions)
            try:
                chosen = (phrase.place.every and self._matching(segments, place)) or [self._one(segments, place)]
            except InputError as error:
                raise InputError(f"the {phrase.marking} has no clear place: {error}") from None
            for index in chosen:
                segments[index] = segments[index].model_copy(update={"markings": segments[index].markings + copies})
        return Face(in_order(segments, self.terrains), tuple(sorted(loose)))

    def _one(self, segments: Sequence[Segment], place: Place) -> int:
        found = self._matching(segments, place)
        if len(found) == 1:
            return found[0]
        asked = " ".join([place.terrain or "segment", *place.directions])
        if found:
            raise InputError(f"'{asked}' could be {' or '.join(repr(label(segments[i])) for i in found)}: name one")
        raise InputError(f"the tile has no {asked}; it has {', '.join(map(label, segments)) or 'nothing else'}")

    def _matching(self, segments: Sequence[Segment], place: Place) -> list[int]:
        found = [index for index, s in enumerate(segments) if place.terrain in ("", s.terrain)]
        for direction in place.directions:
            touching = [index for index in found if self._touches(segments[index], direction)]
            if not touching and place.terrain == FIELD and direction in SIDES:  # the north field, below a north city
                side = SIDES.index(direction)
                touching = [i for i in found if {(2 * side - 1) % 8, (2 * side + 2) % 8} & set(segments[i].halves)]
            found = touching
        if not place.terrain:  # a bare side means the road or city there
            found = [index for index in found if segments[index].sides] or found
        return found

    def _touches(self, segment: Segment, direction: str) -> bool:
        if direction == INNER:
            return not segment.sides and not segment.halves
        if self._form(segment) == "field":
            return not set(phrases.halves_of(direction)).isdisjoint(segment.halves)
        return all(SIDES.index(letter) in segment.sides for letter in direction)
