"""A person in a terminal against one bot."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any

from arena.errors import InputError
from arena.games import Game
from arena.play.screen import Screen
from arena.play.table import Reveal, Table
from arena.play.table_settings import USUAL_GAME, TableSettings, public_game, settings_for
from arena.records import BotReport, Confinement, Entrant, Limits, Rejection, Tournament
from arena.referee.stepwise_bot import StepwiseBot
from arena.report.terminal import quote, say, show_notice, show_prints
from arena.sandbox.interface import Sandbox
from arena.seat.protocol import SeatJob, Started
from arena.tournament.entry_check import Check, format_notices, sandbox_notices, why_absent
from arena.tournament.placing import check_one
from arena.tournament.planning import find_one_bot
from arena.tournament.settings import GAME_OPTIONS
from arena.tournament.settings_files import find_game
from arena.tournament.workers import Workers

PERSON, BOT = 0, 1


def play_against_bot(
    bot: str | None, game: str | None, wishes: Mapping[str, Any], seed: str | None, accept_no_sandbox: bool = False
) -> None:
    """Play one match. `wishes` are the arguments of `settings_for`."""
    games = [find_game(game)] if game else _likely_games(wishes)
    games = [settings_for(game, **wishes).rules.game for game in games]
    entrant = find_one_bot(bot or games[0].usual_opponent)
    if isinstance(entrant, Rejection):
        raise InputError(f"{entrant.name} can't play: {entrant.reason}")
    limits = Limits(confinement=Confinement(accept_no_sandbox=accept_no_sandbox))
    with Workers(1) as workers:
        conditions = Tournament(name="play", seed="", limits=limits, events=(), entrants=())
        check = check_one(entrant, conditions, workers)
        terms_at = partial(settings_for, **wishes)
        _match(check, games, terms_at, seed or secrets.token_hex(16), limits, workers.sandbox)


def _likely_games(wishes: Mapping[str, Any]) -> list[Game]:
    """With no game named, the first of these that the bot can play."""
    asked = {key for key in GAME_OPTIONS if wishes.get(key) is not None}
    names = ("humble-nishiyama",) if "scoring" in asked else (USUAL_GAME, "rps", "penney")
    games = [public_game(name) for name in names]
    return [game for game in games if asked <= set(game.options)] or games


def _match(
    check: Check,
    games: list[Game],
    terms_at: Callable[[Game], TableSettings],
    seed: str,
    limits: Limits,
    sandbox: Sandbox,
) -> None:
    entrant = check.entrant
    terms = terms_at(_playable(entrant, _started(check), games, limits, sandbox))
    table = Table(terms.rules, 2, Random(f"deal {seed}"))
    screen = Screen(terms, ["", entrant.name], PERSON)
    screen.opening()
    bot_seed = Random(f"bot {seed}").getrandbits(128)
    with StepwiseBot(SeatJob(entrant.program, terms.rules, (bot_seed,), limits), sandbox) as bot:
        _play(table, bot, screen)
    _report(entrant.name, bot.report, forfeited=BOT not in table.present)
    if table.secrets:
        say(table.secrets)
    if PERSON in table.present:
        screen.closing(table.verdict(PERSON))
    else:
        say("You left the match. Thanks for playing.")


def _started(check: Check) -> Started:
    entrant, started, report = check.entrant, check.started, check.report
    if started is None:
        raise InputError(f"{entrant.name} can't start: {report.fault.summary if report.fault else 'it stopped'}")
    for notice in (*sandbox_notices([entrant]), *format_notices(entrant, started)):
        show_notice(notice)
    return started


def _playable(entrant: Entrant, started: Started, games: list[Game], limits: Limits, sandbox: Sandbox) -> Game:
    possible = [game for game in games if not why_absent(entrant, started, game)]
    if not possible:
        why = why_absent(entrant, started, games[0])
        raise InputError(f"{entrant.name} can't play {games[0].name} ({why}); choose another --game or another bot")
    # Some bots, such as the RoShamBo ones, show that they know only three gestures by refusing to move.
    alike = [game for game in possible if game.kind == possible[0].kind]
    if len(alike) == 1:
        return alike[0]
    return next((game for game in alike if _opens(entrant, game, limits, sandbox)), possible[0])


def _opens(entrant: Entrant, game: Game, limits: Limits, sandbox: Sandbox) -> bool:
    with StepwiseBot(SeatJob(entrant.program, settings_for(game).rules, (0,), limits), sandbox) as bot:
        return bot.move(None) is not None


def _play(table: Table, bot: StepwiseBot, screen: Screen) -> None:
    while awaited := table.awaited:
        # The bot goes first where it can, so its throw is settled before the person's is typed.
        seat = max(awaited)
        seen = len(table.events)
        if seat == BOT:
            move = bot.move(next(reversed(table.rounds_of(BOT)), None), table.facing)
        else:
            move = screen.ask(table.facing)
        if move is None:
            table.forfeit([seat], "left")
        else:
            try:
                table.play(seat, move)
            except InputError as error:
                say(f"{error}.", "yellow")
        for event in table.events[seen:]:
            if isinstance(event, Reveal):
                screen.reveal(event)


def _report(name: str, report: BotReport, forfeited: bool) -> None:
    if report.prints:
        show_prints(f"{name} printed this", report.prints)
    if forfeited and (fault := report.fault):
        say(f"{name} forfeits ({fault.kind}, with view.round at {fault.round}): {fault.summary}", "yellow")
        quote(fault.traceback, "")
