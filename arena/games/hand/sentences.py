"""Reading a hand game's rules from sentences, as people publish them."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from arena.games.hand.rules import Rule
from arena.games.interface import RulesError
from arena.text import shorten, suggestion

Words = tuple[str, ...]
_LIST_MARK = re.compile(r"^\W*(?:(?:rule\s*)?\d+\s*[.):-]?\s|\d+[.)]|(?:[a-z]|[ivx]+)[.)]\s)?\W*")
_CLAUSE_END = re.compile(r"[.,;!&/]|\b(?:and|or)\b")
_REVERSED = re.compile(r"\bloses? (to|against)\b|\b(beaten|defeated) by\b|(\b(is|are|gets?)\b.*|\w(ed|en)) by$")
_MOST_WORDS = 4
"""In a gesture's name."""


def one_rule_each(sentences: Sequence[str], gestures: Sequence[str]) -> list[Rule]:
    """Sentences that are each a winner, a verb and a loser, with any words at all between. Nothing if one is not."""
    rules = []
    for sentence in sentences:
        words = sentence.lower().strip(" \t.,;!").split()
        if not words:
            continue
        rule = _as_one_rule(words, gestures)
        if rule is None or _REVERSED.search(rule[1]):
            return []
        rules.append(rule)
    return list(dict.fromkeys(rules))


def _as_one_rule(words: list[str], gestures: Sequence[str]) -> Rule | None:
    """The words split into a winner, a verb and a loser. With no `gestures` listed, each gesture is one word."""
    if not gestures:
        return (words[0], " ".join(words[1:-1]), words[-1]) if len(words) >= 3 else None
    for verb_start in range(len(words) - 2, 0, -1):
        for verb_end in range(verb_start + 1, len(words)):
            winner = " ".join(words[:verb_start])
            loser = " ".join(words[verb_end:])
            if winner in gestures and loser in gestures:
                return winner, " ".join(words[verb_start:verb_end]), loser
    return None


def published_rules(sentences: Sequence[str], gestures: Sequence[str], unit: str) -> list[Rule]:
    """A numbered or bulleted list, with any number of rules in each `unit`, and gestures of several words."""
    lines = [_clauses(sentence) for sentence in sentences]
    known = {tuple(gesture.split()) for gesture in gestures} or _gestures_in(lines)
    rules: dict[tuple[str, str], Rule] = {}
    for number, (sentence, clauses) in enumerate(zip(sentences, lines, strict=True), 1):
        try:
            for winner, verb, loser in _rules_in(clauses, known, open_list=not gestures):
                rule = (loser, "beats", winner) if _REVERSED.search(verb) else (winner, verb, loser)
                rules.setdefault(rule[::2], rule)
        except _Unreadable as error:
            if sentence.rstrip().endswith(":"):
                continue  # a heading
            among = f", with both gestures among {', '.join(gestures)}" if gestures else ""
            raise RulesError(
                f'{unit} {number}: can\'t read the rule "{shorten(sentence.strip(), 80)}"; write it like '
                f'"paper covers rock" or "rock crushes lizard and scissors"{among}{error}'
            ) from None
    return list(rules.values())


class _Unreadable(Exception):
    """Its text, if any, suggests a spelling."""


def _clauses(sentence: str) -> list[Words]:
    text = _LIST_MARK.sub("", sentence.lower(), count=1)
    text = re.sub(r"-*>|\N{RIGHTWARDS ARROW}", " beats ", re.sub(r'\([^()]*\)|["\u201c\u201d*_:`|]', " ", text))
    clauses = (re.sub(r"^\s*the\s", "", clause).split() for clause in _CLAUSE_END.split(text))
    return [tuple(words) for words in clauses if words]


def _gestures_in(lines: list[list[Words]]) -> set[Words]:
    """A gesture both wins and loses, so it starts one clause and ends another. Failing that, it starts a line."""
    every = [clause for clauses in lines for clause in clauses]
    endings = {clause[-size:] for clause in every for size in range(1, _MOST_WORDS + 1)}
    found = set()
    for clauses in lines:
        for at, clause in enumerate(clauses):
            sizes = range(1, min(len(clause) - 1, _MOST_WORDS + 1))
            starts = [clause[:size] for size in sizes if clause[:size] in endings]
            if starts or at == 0:
                found.add(starts[-1] if starts else clause[:1])
    return found


def _rules_in(clauses: list[Words], known: set[Words], open_list: bool) -> Iterator[Rule]:
    """A clause names a winner, a verb and a loser; or keeps the winner, or the verb too, of the clause before."""
    winner = verb = ""
    pending: Words = ()
    for clause in clauses:
        spans = _spans(clause, known)
        if spans and spans[0][0] == 0 and (not winner or (len(spans) > 1 and spans[-1][0] > spans[0][1])):
            _, start = spans.pop(0)
            winner = " ".join(clause[:start])
            verb = ""
            pending = ()
        else:
            start = 0
        if not spans:
            if _misspelt(clause[start:], known):
                raise _Unreadable(_misspelt(clause[start:], known))
            if not (open_list and len(clauses) == 1 and len(clause) - start == 2):
                pending += (*clause[start:], "and")
                continue
            spans = [(len(clause) - 1, len(clause))]  # a gesture that never wins
        words = (*pending, *clause[start : spans[-1][0]])
        if words:
            verb = " ".join(words)
        pending = ()
        if not (winner and verb) or all((word,) in known for word in verb.split()):
            raise _Unreadable
        loser_start, loser_end = spans[-1]
        yield winner, verb, " ".join(clause[loser_start:loser_end])
    if pending:
        raise _Unreadable


def _spans(clause: Words, known: set[Words]) -> list[tuple[int, int]]:
    """Where gestures are named, taking the longest name at each place."""
    spans = []
    at = 0
    while at < len(clause):
        size = next((n for n in range(min(_MOST_WORDS, len(clause) - at), 0, -1) if clause[at : at + n] in known), 0)
        if size:
            spans.append((at, at + size))
        at += size or 1
    return spans


def _misspelt(words: Words, known: set[Words]) -> str:
    names = [" ".join(name) for name in known]
    for ending in (" ".join(words[-2:]), " ".join(words[-1:])):
        if get_close_matches(ending, names, cutoff=0.8):
            return suggestion(ending, names)
    return ""
