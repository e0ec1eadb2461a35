"""One submission's marks, in the shape of Gradescope's results.json."""

from typing import Any

from arena.grading import mark_lines
from arena.grading.assessment import Assessment, Part
from arena.grading.copying_notices import copy_flags
from arena.records import Notice
from arena.text import printable, shorten

_LONGEST_OUTPUT = 5_000
_PLAIN_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


def results(assessment: Assessment) -> dict[str, Any]:
    """The content of results.json. Every text is declared plain, since some is the student's and staff will open it."""
    if assessment.not_marked:
        # Gradescope shows no text without a score.
        output = "This is not your mark: the autograder can't play your bot. Show this to your teacher.\n"
        return {"score": 0, "output": output + printable(assessment.not_marked), **_PLAIN_TEXT, "tests": []}
    scores = assessment.scores
    lead = 100 * sum(s.score for s in scores) / max(1, sum(s.rounds for s in scores))
    board = {"Marks": assessment.score, "Net score per 100 rounds": round(lead, 2)}
    verdict = (
        f"{mark_lines.amount(assessment.score)} out of {mark_lines.amount(assessment.out_of)}. {assessment.remark}"
    )
    advice = assessment.advice(lessons_are_in="your handout")
    return {
        "score": assessment.score,
        "output": printable("\n".join([verdict.strip(), *advice]), keep="\n"),
        **_PLAIN_TEXT,
        "tests": [_test(part) for part in assessment.parts],
        "leaderboard": [{"name": name, "value": value, "order": "desc"} for name, value in board.items() if scores],
    }


def _test(part: Part) -> dict[str, Any]:
    return {
        "name": printable(part.name),
        "score": round(part.score, 4),
        "max_score": round(part.max_score, 4),
        "output": shorten(printable(part.output, keep="\n"), _LONGEST_OUTPUT),
    }


def flags_for_staff(assessment: Assessment) -> list[Notice]:
    """Warnings of copying, to be printed: Gradescope shows what an autograder prints to staff alone.

    They can't be a hidden test, because one of those hides the student's total (docs/specs.md in Gradescope's
    autograder_samples).
    """
    bot = assessment.checkup.entrant
    return list(copy_flags([bot]).values()) if bot else []
