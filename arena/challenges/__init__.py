"""Challenges: three opponents whose rules are drawn for each assignment, and written as source for students to read."""

FOLDER = "challenges"
"""Beside the rubric. Intake sets a folder of this name aside, in case a student submits it with their bot."""
KINDS = ("sum", "search", "marker")
"""From the easiest to the hardest."""
PATHS = tuple(f"{FOLDER}/challenge_{kind}.py" for kind in KINDS)
"""As a rubric names them."""
