"""A task's measure, as the terms that roles and rules count with."""

from sim.core import rule_layout as rows
from sim.core.layout import NONE
from sim.model import Team
from sim.model_parts import Things
from sim.rule_tables import RuleCompiler, index_in


def fill_measure(counts: RuleCompiler, index: int, team: Team) -> None:
    """The task's own row is filled in. A scored task that measures points needs no term."""
    rules, tables = counts.rules, counts.tables
    task, row, first = rules.tasks[index], tables.tasks[index], counts.used

    def term(things: Things, **further: int) -> None:
        found = tables.terms[counts.term(things)]
        for field, value in further.items():
            setattr(found, field, value)

    finished = Things(where="map", what="finished", terrain=task.of)
    held = Things(where="map", what="features", terrain=task.of, whose="own")
    match task.measure:
        case "count" if task.count:
            row.each_member = True
            term(task.count)
        case "points" if task.kind == "scored":
            return
        case "tiles":
            term(Things(where="feature", what="tiles"))
        case "markings":
            term(Things(what="markings", markings=task.markings), where=rows.ON_FEATURE)
        case "shape":
            term(Things(what="finished", terrain=task.of), where=rows.ON_FEATURE, shape=index)
        case "occupied" if row.terrain == NONE:
            named = rows.FigureNames(claims=row.roles << tables.terrain_count)
            term(Things(what="figures"), case=rows.HELD_POSTS, whose=rows.TEAMS, place=row.place)
            tables.terms[first].figures = named
        case "occupied":
            term(held, whose=rows.TEAMS, by_majority=team.occupy_by_majority)
            if team.occupy_finished:
                term(finished, scored=True)
        case "bordered":
            term(held, where=rows.FARMS, whose=rows.TEAMS, states=rows.DONE | rows.OPEN * team.farm_counts_unfinished)
        case "finished" | "rings":
            sizes = {"least_tiles": max(task.size, task.min_size), **({"most_tiles": task.size} if task.size else {})}
            term(finished, scored=task.own or task.lead, ring=task.measure == "rings", **sizes)
        case "tokens":
            term(Things(what="tokens", token=task.of), whose=rows.TEAMS)
        case _:
            what = rows.EACH_USE if task.measure == "times" else rows.EACH_POINT
            term(Things(), what=what, whose=rows.TEAMS, source=tables.claim_count + index_in(rules.rules, task.of))
    row.terms = rows.Span(first, counts.used)
