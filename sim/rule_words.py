"""Plain sentences about rules on events, tokens, figures and pieces."""

from collections.abc import Iterator

from sim.act_words import act_notes, act_words, dice_words, piece_notes, price_words, rolled
from sim.count_words import any_of, condition_words, figure_words, pay_words, piece_words, plural_words, things_words
from sim.english import counted, find, listed, name_of, names_of, prose, with_article
from sim.limits import MAX_POINTS
from sim.model import Figure, Marking, Piece, Rule, RuleSet, Token
from sim.model_parts import ALL

_MOMENTS = {
    "turn-start": "at the start of each turn",
    "drawn": "before each tile is laid",
    "turn-end": "at the end of each turn",
    "end": "at the end of the game",
}
_TURNS = {"extra": "gets an extra turn", "skip": "loses their next turn", "reverse": "reverses the order of play"}


def describe_rule(rules: RuleSet, rule_id: str) -> str:
    """When it fires, for whom, and what it does."""
    rule = find("rule", rules.rules, rule_id)
    conditions = " and ".join(condition_words(rules, condition) for condition in rule.only_if)
    effects = listed(list(_effects(rules, rule)), "and")
    sentences = [f"{_event(rules, rule)}{conditions and f', if {conditions}'}, {_who(rules, rule)} {effects}"]
    sentences += act_notes(rules, rule)
    if rule.late:
        after = "the figure is put" if rule.when in ("laid", "extended") else "the scoring"
        sentences.append(f"it {'comes' if rule.act else 'is counted'} after {after}")
    if rule.when == "scored" and rule.who in ("mover", "others", "next"):
        sentences.append("it does not hold in the final scoring, where nobody moves")
    sentences += ["it holds after each tile of a turn, an extra one too"] * rule.each_part
    if rule.turn == "extra" and not rule.repeats:
        sentences.append("an extra turn brings no further one")
    bounds = ["once a turn"] * rule.once_a_turn + [f"{counted(rule.limit, 'time')} a game"] * bool(rule.limit)
    sentences += [f"it works for each player at most {' and '.join(bounds)}"] if bounds else []
    return prose(sentences + ["it is switched off"] * (not rule.enabled))


def _event(rules: RuleSet, rule: Rule) -> str:
    markings = {marking.id for marking in rules.markings}
    if rule.rule:
        earlier = listed([f"“{name}”" for name in names_of(rules.rules, rule.rule)], "or")
        number = f", if the number was {rolled(rule)}" * bool(rule.if_roll and not rule.rolls)
        if rule.when == "after" and all(find("rule", rules.rules, name).walk for name in rule.rule):
            return f"after each step under the rule {earlier}{number}"
        return f"each time the rule {earlier} {'has acted' if rule.when == 'after' else 'comes to nothing'}{number}"
    pieces = [
        piece.id for piece in rules.pieces if piece.id in rule.at and piece.id not in markings and not piece.is_beside
    ]
    named = [name for name in rule.at if name not in markings and name not in pieces]
    figures = figure_words(rules, named) if named else ""
    marks = any_of(rules, [name for name in rule.at if name in markings])
    figures = figures and (f"the mover's {figures}" if rule.who == "mover" else with_article(figures))
    subject, there = _subject(rules, rule), listed([*filter(None, [marks and with_article(marks), figures])], "and")
    there = there or f"the {piece_words(rules, pieces)}" * bool(pieces)
    but = f" {'but' if there else 'with'} no {any_of(rules, rule.not_at)}" if rule.not_at else ""
    if rule.when in _MOMENTS:
        if subject:
            return f"{_MOMENTS[rule.when]}, for each {subject}{there and f' with {there}'}{but}"
        return _MOMENTS[rule.when] + (there and f", wherever there is {there}{but}")
    if rule.when == "laid":
        shown = listed([*filter(None, [subject and with_article(subject), there])], "and")
        return f"when a tile{shown and f' with {shown}'}{but} is laid"
    if rule.when == "figure-placed":
        on = f"{subject and f' on {with_article(subject)}'}{marks and f' on a tile with {with_article(marks)}'}"
        return f"when {figures or 'a follower'} is put{on}{but}"
    subject = subject or ("road, city or field" if rule.when == "scored" else "road or city")
    return f"when {with_article(subject)}{there and f' with {there}'}{but} is {rule.when}"


def _subject(rules: RuleSet, rule: Rule) -> str:
    """The role of a terrain stands for the terrain, and a marking on a road or city for that feature."""
    if ALL in rule.of:
        return "feature or building"
    terrains = {terrain.role: terrain.id for terrain in rules.terrains}
    carriers = {m.id: m.on for m in rules.markings if m.on not in ("", "field") and rule.when != "laid"}
    words = [
        f"{any_of(rules, [carriers[name]])} with {with_article(any_of(rules, [name]))}"
        if name in carriers
        else any_of(rules, [terrains.get(name, name)])
        for name in rule.of
    ]
    return listed(words, "or")


def _who(rules: RuleSet, rule: Rule) -> str:
    markings = {marking.id for marking in rules.markings}
    if rule.who == "most":
        anyones = rule.contest.model_copy(update={"whose": "anyone"})
        return f"whoever has the most {plural_words(rules, anyones)}"
    if rule.who == "owner" and set(rule.at) <= markings and rule.when != "figure-placed":
        anywhere = rule.when in _MOMENTS and not rule.of
        return f"the owner of each follower {'on that tile' if rule.at else 'on the map' if anywhere else 'there'}"
    words = {
        "mover": "the mover",
        "holders": "each of its holders",
        "owner": "that figure's owner",
        "everyone": "each player",
        "others": "each other player",
        "next": "the next player",
        "same": "that player",
    }
    return words.get(rule.who) or f"whoever has the {names_of(rules.tokens, [rule.who])[0]}"


def _effects(rules: RuleSet, rule: Rule) -> Iterator[str]:
    things = " and ".join(things_words(rules, term) for term in rule.terms if term.what)
    deeds = [*filter(None, [price_words(rules, rule), dice_words(rules, rule), act_words(rules, rule)])]
    instead = ", in place of putting a figure" * rule.instead_of_figure
    if rule.may:
        yield f"may {listed(deeds, 'and') or 'choose so'}{instead}"
    else:
        yield from (f"{verb}s {rest}" for verb, _, rest in (deed.partition(" ") for deed in deeds))
    if rule.score:
        rate = f", but at a rate of {rule.score_rate}" * (rule.score_rate is not None)
        yield f"has the figures there scored in this turn as at the end{rate}, after which they go home"
    if rule.refill:
        yield f"refills the {names_of(rules.bags, [rule.refill])[0]} bag"
    if any(term.points or term.unfinished_points for term in rule.terms) or rule.points is not None:
        yield f"{'then ' * rule.may}scores {pay_words(rules, rule.terms)}"
    if rule.gain:
        tokens = counted(abs(rule.amount), f"{names_of(rules.tokens, [rule.gain])[0]} token")
        tokens = f"all their {tokens.partition(' ')[2]}" if rule.amount == -MAX_POINTS else tokens
        each = " for each" if rule.collect else things and f" per {things}"
        yield f"{'then ' * rule.may}{'gains' if rule.amount >= 0 else 'loses'} {tokens}{each}"
    if rule.record:
        counts = " and ".join(plural_words(rules, term) for term in rule.terms if term.what)
        passes = f"if there are more {counts} than ever before" if counts else "if nobody has had it"
        yield f"takes the {names_of(rules.tokens, [rule.record])[0]} title {passes}"
    if_any = f" if there is any {things}" if things and not (rule.pays or rule.gain or rule.record) else ""
    if rule.take:
        yield f"takes the {names_of(rules.tokens, [rule.take])[0]} title{if_any}"
    if rule.turn:
        yield _TURNS[rule.turn] + if_any


def _scale_words(token: Token) -> str:
    steps = list(enumerate(token.scale, 1))
    if not token.each:
        return f"they pay {listed([f'{points} for {held}' for held, points in steps], 'and')} or more"
    rises = [f"{points} for a player with {held} or more" for held, points in steps[1:] if points != steps[held - 2][1]]
    return f"each pays {listed([*map(str, token.scale[:1]), *rises], 'or')}"


def describe_token(rules: RuleSet, token_id: str) -> str:
    """What it pays. How it is got is for the rules to say."""
    token = find("token", rules.tokens, token_id)
    is_title = any(token.id in (rule.record, rule.take) for rule in rules.rules)
    holder = "whoever has it" if is_title else "whoever has the most, alone or in a tie,"
    pays = [f"{holder} scores {token.most}"] * (token.most is not None)
    pays += [f"each pays {token.points}"] * (token.points is not None)
    pays += [_scale_words(token)] * bool(token.scale)
    sentences = [f"at the end {listed(pays, 'and')}"] if pays else []
    sentences += [describe_rule(rules, rule.id).rstrip(".") for rule in rules.rules if rule.who == token.id]
    sentences += [f"each player starts with {token.start}"] * bool(token.start)
    if token.starts:
        numbers, tables = listed([*map(str, token.starts)], "or"), f"2 to {len(token.starts) + 1}"
        sentences.append(f"at {tables} players each starts with {numbers}")
    sentences += [f"the game has {token.supply}"] * bool(token.supply)
    return prose((sentences or ["it pays nothing itself"]) + ["it is switched off"] * (not token.enabled))


def modifier_words(part: Marking | Figure | Piece, only_at_end: bool) -> Iterator[str]:
    unit = "finished city" if only_at_end else "tile"
    for added, when in ((part.add_rate, "when finished"), (part.end_add_rate, "at the end")):
        if added:
            yield f"{abs(added)} {'more' if added > 0 else 'less'} per {unit} {when}"
    end_factor = part.factor if part.end_factor is None else part.end_factor
    if part.factor != 1:
        yield f"{part.factor:g} times as much{' when finished' * (end_factor != part.factor)}"
    if end_factor not in (1, part.factor):
        yield f"{end_factor:g} times as much at the end"


def describe_figure(rules: RuleSet, figure_id: str) -> str:
    """Where it goes, what it counts for, and what it changes."""
    figure = find("figure", rules.figures, figure_id)
    roles = [role.id for role in rules.roles if figure in rules.figures_for(role)]
    if figure.terrains or not figure.meeple:
        places = [f"on {with_article(any_of(rules, figure.terrains))}"] * bool(figure.terrains)
        where = listed(places + [f"as {with_article(any_of(rules, roles))}"] * bool(roles), "or")
        where = where or "only where a rule puts it"
    else:
        where = "wherever a meeple may"
    where += ", only where its owner has a follower" * figure.beside_own + ", occupied or not" * figure.may_join
    sentences = [f"each player has {figure.count}", f"it goes {where}"]
    if figure.counted_strength:
        base = f"{figure.strength}, plus " * bool(figure.strength)
        sentences.append(f"in a majority it counts {base}1 per {things_words(rules, figure.counted_strength)}")
    elif figure.strength != 1:
        sentences.append(f"in a majority it counts {figure.strength or 'nothing'}")
    sentences += ["it makes its feature occupied"] * figure.occupies + ["it stays to the end"] * figure.stays
    sentences += ["it may also be put as a second figure, on another part of the same tile"] * figure.second
    sentences += ["it may follow a recall too"] * (figure.second and figure.after_recall)
    if changes := listed(list(modifier_words(figure, figure.terrains == ("field",))), "and"):
        sentences.append(f"its feature pays {'its owner' if figure.only_owner else 'its holders'} {changes}")
    sentences += ["its owner may take it home from a role, scoring as at the end"] * figure.recall
    if figure.spared_by:
        spared = [f"“{name_of(rule)}”" for rule in rules.rules if rule.id in figure.spared_by]
        sentences += [f"the rule {listed(spared, 'or')} passes it over"] * bool(spared)
    return prose(sentences + [describe_rule(rules, r.id).rstrip(".") for r in rules.rules if figure.id in r.at])


def describe_piece(rules: RuleSet, piece_id: str) -> str:
    """Where it stands and what it changes. How it moves is for the rules to say."""
    piece = find("piece", rules.pieces, piece_id)
    changes = listed(list(modifier_words(piece, piece.on == ("field",))), "and")
    return prose([*piece_notes(rules, piece), *[f"its feature pays {changes}"] * bool(changes)])
