"""What the headings of a class list mean, however they are spelled."""

import re
import unicodedata
from dataclasses import dataclass

# From the most to the least fit to stand for a student. Canvas's `ID` is the one in its downloads' file names.
_IDS = (
    r"(roster)?identifier|identifiant|identificador|identificativo",
    r"student(id|number|no|nr|num|code)(number)?|sid|matri(c|kel|culation)(number|nummer|no|nr)|matricu?l[ae]"
    r"|studentn?ummer|(numero|no?)d?etudiant",
    r"id",
    r"id(number|nummer|no)|numerod(identification|eid)|(sis|canvas)?userid|sisid|orgdefinedid"
    r"|(candidate|roll|registration|enroll?ment)(number|no|id)"
    r"|(canvas|pupil|learner|participant|member|school|university|campus)(id|number)",
    r"(sis)?login(id|name)?|user(name)?|netid|uid|github(username|user|login|handle|id)?|benutzername|anmeldename",
    r"(student|school|university)?e?mail(address|adresse|adres)?|(adressede)?courriel|(direccionde)?correo(electronico)?",
)
_FULL_NAME = (
    r"(student|pupil|full|display|sortable|preferred)?s?(full)?names?|student|pupil|lastname(and)?firstname"
    r"|vollstandigername|nomcomplet|nombrecompleto|nomecompleto|(volledige)?naam|navn|namn"
)
_FIRST_NAME = r"(student)?(first|given|fore)(names?)?|vorname|prenom|nombre|nome|voornaam"
_LAST_NAME = r"(student)?(last|family|sur)(name)?|nachname|nom|nomdefamille|apellidos?|cognome|sobrenome|achternaam"
_MAXIMUM = r"max(imum)?(grade|points|marks?|score)|points(possible|available)|outof"
_OTHERS = {
    "team": r"(team|group|gruppe|groupe|grupo|gruppo|groep|equipe|equipo)s?(name|id|number|no)?",
    "status": r"(submission)?status|statut|estado|estatus|stato",
    "scale": r"scale|skala|bareme|escala|scala|schaal",
    "comments": r"feedbackcomments|feedbackalskommentar|feedbackparcommentaires"
    r"|comentariosde(retroalimentacion|feedback)|commenti(di)?feedback|feedbackopmerkingen",
    "email": _IDS[-1],
    "github": r"github(username|user|login|handle)?",
    "end of line": r"endoflineindicator",
    "grade": r"(new|final|override)?(grade|mark|score|points)|override",
    "adjust": r"adjust(ment)?|bonus",
    "late": r"late|lateness|(late)?penalty",
    "submission": r"submission",
    "can be changed": r"gradecanbechanged|bewertungkanngeandertwerden|lanotepeutetremodifiee"
    r"|lacalificacionpuedesercambiada",
    "note": r"notes?|comments?|reason",
}
_NUMBER = r"\d(?:[\d.,' ]*\d)?"
# The label is translated in some languages, and then the column's number shows that the heading is Blackboard's.
_BLACKBOARD = re.compile(
    rf"(?i)(?P<name>.*?) ?\[(?:total pts|[^][:]+(?=:[^][]*\] ?\|\d)): ?(?P<up_to>[^][\d]*)(?P<maximum>{_NUMBER})"
    r" ?(?P<display>[^][]*)\](?: ?\|\w+)?"
)
_BRIGHTSPACE = re.compile(
    rf"(?i)(?P<name>.+?) points grade(?: ?<(?:[^<>]*?max[ _]?points:? ?(?P<maximum>{_NUMBER}))?.*>)?"
)


@dataclass(frozen=True)
class GradeItem:
    """What Blackboard or Brightspace says of an assignment in its heading."""

    name: str
    maximum: str
    """As written, or "" if it isn't."""
    is_computed: bool = False
    display: str = ""
    """How Blackboard shows the grades, such as "Score" or "Letter"."""


def plain(heading: str) -> str:
    """The heading without case, accents, spaces or punctuation, and with "#" spelled "no", as in "Student #"."""
    # NFKD makes each accent a character of its own, which is then dropped with the punctuation.
    decomposed = unicodedata.normalize("NFKD", heading.replace("#", "no"))
    return re.sub(r"[\W_]", "", decomposed.casefold())


def id_rank(heading: str) -> int | None:
    """How good a kind of student ID a heading names, where 0 is best, or None if it names no ID."""
    word = plain(heading)
    for rank, pattern in enumerate(_IDS):
        if re.fullmatch(pattern, word):
            return rank
    return None


def name_part(heading: str) -> str:
    """Which part of a student's name a heading names: "full", "first", "last", or "" for none."""
    word = plain(heading)
    for part, pattern in (("full", _FULL_NAME), ("first", _FIRST_NAME), ("last", _LAST_NAME)):
        if re.fullmatch(pattern, word):
            return part
    return ""


def means(heading: str, kind: str) -> bool:
    """Whether it heads a column of one of the kinds in `_OTHERS`, such as "team"."""
    return bool(re.fullmatch(_OTHERS[kind], plain(heading)))


def is_maximum(heading: str) -> bool:
    """Whether it labels the most that can be earned, as "Maximum Grade" and "Points Possible" do."""
    return bool(re.fullmatch(_MAXIMUM, plain(heading)))


def grade_item(heading: str) -> GradeItem | None:
    """From Blackboard's `Quiz [Total Pts: 10 Score] |123` or Brightspace's `Quiz Points Grade <... MaxPoints:10>`."""
    if found := _BLACKBOARD.fullmatch(heading[:500]):
        # The totals that Blackboard works out itself are "up to" so many points.
        return GradeItem(found["name"], found["maximum"], is_computed=bool(found["up_to"]), display=found["display"])
    if found := _BRIGHTSPACE.fullmatch(heading[:500]):
        return GradeItem(found["name"], found["maximum"] or "")
    return None


def is_blackboard_item(heading: str) -> bool:
    return bool(_BLACKBOARD.fullmatch(heading[:500]))


def assignment(heading: str) -> str:
    """The name within a `grade_item`, Canvas's `Bot league (12345)` or Moodle's `Assignment: Bot league (Real)`."""
    heading = unicodedata.normalize("NFKC", heading)
    if item := grade_item(heading):
        return item.name
    if moodle := re.fullmatch(r"(?i)(?:[^:]+: )?(.+?)\W*\((?:real|percentage|letter)\)", heading):
        return moodle[1]
    return re.sub(r"\(\d+\)$", "", heading).strip()


def is_id_or_name(heading: str) -> bool:
    return id_rank(heading) is not None or bool(name_part(heading))
