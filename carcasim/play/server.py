"""The page and its requests. Nothing is served without the table's key."""

import secrets
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, jsonify, request

from carcasim.play.sitting import Sitting
from reports.play import scene
from reports.text import sentence_case
from sim.errors import InputError, RunError

HOSTS = ("127.0.0.1", "localhost")
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
STALE = "the game has moved on since this page showed it, perhaps in another tab. Nothing was changed"
STRANGER = "To play, open the whole address that carcasim play printed. Its key is new at every start.\n"


def application(sitting: Sitting, port: int, key: str) -> Flask:
    """Every address holds the key. A cookie would also go to the servers that other accounts run on this host."""
    app = Flask(__name__, static_folder=None)
    hosts = [host if port == 80 else f"{host}:{port}" for host in HOSTS]
    deeds: dict[str, Callable[[dict[str, Any]], Any]] = {
        "move": lambda asked: sitting.play(asked.get("move")),
        "answer": lambda _: sitting.answer(),
        "undo": lambda _: sitting.take_back(),
        "new": lambda _: sitting.begin_anew(),
        "handover": lambda _: sitting.hand_over(),
        "hint": lambda _: sitting.hints(),
    }

    def state(status: int = 200, **more: object) -> tuple[Response, int]:
        shown = sitting.scene()
        art = sitting.easel.definitions(request.args.get("known", 0, type=int))
        return jsonify(shown | more | {"art": str(art), "known": len(sitting.easel)}), status

    @app.before_request
    def refuse_strangers() -> Response | None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        has_key = secrets.compare_digest(request.args.get("key", "").encode(), key.encode())
        if host in hosts and origin in (None, f"http://{host}") and has_key:
            return None
        return Response(STRANGER, 403, mimetype="text/plain")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def page() -> str:
        return scene.page(sitting.company.rules, sitting.company.names, sitting.easel)

    @app.get("/replay")
    def replay() -> Response:
        try:
            return Response(sitting.replay(request.args.get("game")), mimetype="text/html")
        except (InputError, RunError, OSError) as error:
            return Response(f"There is no replay yet: {error}.\n", 409, mimetype="text/plain")

    @app.get("/state")
    def current() -> tuple[Response, int]:
        return state()

    @app.post(f"/<any({', '.join(deeds)}):deed>")
    def act(deed: str) -> tuple[Response, int]:
        asked = request.get_json(silent=True)
        try:
            if not isinstance(asked, dict):
                raise InputError("the request is not one that the page makes")
            if asked.get("at") != sitting.changes:
                raise InputError(STALE)
            hints = deeds[deed](asked)
        except (InputError, RunError) as error:
            return state(409, error=f"{sentence_case(str(error))}.")
        return state(hints=hints)

    return app
