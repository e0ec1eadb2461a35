"""Programs in matches: their lines, their moves and their faults."""

import sys
from pathlib import Path

import pytest
from programs import EACH, ENDING, case, doing, line_of, needs

import arena
import arena.testing
from arena.cli.replay import replay
from arena.errors import InputError
from arena.languages import LANGUAGES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a program has no sandbox")

# Each adds up the letters of all that it has been shown, and picks its move by that sum.
ONE_STRATEGY = {
    "python.py": """
        def total(view):
            shown = view.mine + view.theirs + getattr(view, "deals", [])
            return sum(map(ord, "".join(shown).replace(" ", "-"))) + view.round

        def move(view):
            return view.gestures[total(view) % len(view.gestures)]

        def choose(view):
            call = "".join(view.symbols[total(view) >> at & 1] for at in range(view.length))
            return call if call != view.opponent else view.symbols[call[0] == view.symbols[0]] + call[1:]
    """,
    "c.c": r"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        int main(void) {
            static char line[9999], *w[99];
            int total = 0;
            while (fgets(line, sizeof line, stdin)) {
                int n = 0;
                for (char *word = strtok(line, " \n"); word && n < 99; word = strtok(NULL, " \n")) w[n++] = word;
                int from = !strcmp(w[0], "RESULT") ? 2 : !strcmp(w[0], "DEAL") ? 1 : n;
                for (int i = from; i < n; i++) for (char *c = w[i]; *c; c++) total += *c;
                total += !strcmp(w[0], "RESULT");
                if (!strcmp(w[0], "MOVE")) puts(w[1 + total % (n - 1)]);
                if (!strcmp(w[0], "CALL")) {
                    char call[20] = "";
                    for (int at = 0; at < atoi(w[2]); at++) call[at] = w[1][total >> at & 1];
                    if (!strcmp(call, w[3])) call[0] = w[1][call[0] == w[1][0]];
                    puts(call);
                }
                fflush(stdout);
            }
        }
    """,
    "cpp.cpp": """
        #include <iostream>
        #include <iterator>
        #include <sstream>
        #include <vector>
        using namespace std;
        int main() {
            int total = 0;
            for (string line; getline(cin, line);) {
                istringstream stream(line);
                vector<string> w{istream_iterator<string>(stream), {}};
                if (w[0] == "RESULT") { total++; for (char c : w[2] + w[3]) total += c; }
                if (w[0] == "DEAL") for (char c : w[1]) total += c;
                if (w[0] == "MOVE") cout << w[1 + total % (w.size() - 1)] << endl;
                if (w[0] == "CALL") {
                    string call;
                    for (int at = 0; at < stoi(w[2]); at++) call += w[1][total >> at & 1];
                    if (call == w[3]) call[0] = w[1][call[0] == w[1][0]];
                    cout << call << endl;
                }
            }
        }
    """,
    "java.java": """
        package edu.club;
        import java.util.Scanner;
        public class Summer {
            public static void main(String[] args) {
                int total = 0;
                for (Scanner in = new Scanner(System.in); in.hasNextLine();) {
                    String[] w = in.nextLine().split(" ");
                    if (w[0].equals("RESULT")) total += 1 + (w[2] + w[3]).chars().sum();
                    if (w[0].equals("DEAL")) total += w[1].chars().sum();
                    if (w[0].equals("MOVE")) System.out.println(w[1 + total % (w.length - 1)]);
                    if (w[0].equals("CALL")) {
                        char[] call = new char[Integer.parseInt(w[2])];
                        for (int at = 0; at < call.length; at++) call[at] = w[1].charAt(total >> at & 1);
                        if (new String(call).equals(w[3])) call[0] = w[1].charAt(call[0] == w[1].charAt(0) ? 1 : 0);
                        System.out.println(call);
                    }
                }
            }
        }
    """,
    "js.mjs": """
        import { createInterface } from "node:readline";
        const sum = (text) => [...text].reduce((total, letter) => total + letter.charCodeAt(0), 0);
        let total = 0;
        for await (const line of createInterface({ input: process.stdin })) {
          const w = line.split(" ");
          if (w[0] === "RESULT") total += 1 + sum(w[2] + w[3]);
          if (w[0] === "DEAL") total += sum(w[1]);
          if (w[0] === "MOVE") console.log(w[1 + total % (w.length - 1)]);
          if (w[0] === "CALL") {
            const call = Array.from({ length: w[2] }, (_, at) => w[1][total >> at & 1]);
            if (call.join("") === w[3]) call[0] = w[1][Number(call[0] === w[1][0])];
            console.log(call.join(""));
          }
        }
    """,
}
OWN_GAME = """
    name = "elements"
    gestures = ["wild fire", "water", "tall grass"]
    rules = ["water douses wild fire", "wild fire burns tall grass", "tall grass drinks water"]
"""
FOUR_EVENTS = """
    repetitions = 2
    gauntlet = "steady"
    bots = ["class", "steady.py"]
    event = [
        { name = "rpsls", game = "rpsls", rounds = 200 },
        { name = "own", game = "elements.toml", rounds = 200 },
        { name = "three", game = "rps", best_of = 3 },
        { name = "penney", game = "penney", rounds = 40 },
    ]
"""
STEADY = """
    def move(view):
        return view.gestures[view.round * view.round % len(view.gestures)]

    def choose(view):
        return next(call for call in view.rules.calls[view.round % 6:] if call != view.opponent)
"""


def stored_rounds(results, event, bot):
    return results.event(event).rounds(bot, "steady").to_numpy().tolist()


@needs(*LANGUAGES)
def test_one_strategy_makes_the_same_moves_in_five_languages(run, write):
    for name, source in ONE_STRATEGY.items():
        write(f"class/{name}", source)
    write("elements.toml", OWN_GAME)
    write("steady.py", STEADY)
    tournament = write("four.toml", FOUR_EVENTS)
    results = run(tournament=tournament)
    assert results.faults.empty
    assert results.rejected.empty
    formats = dict(zip(results.entrants["bot"], results.entrants["convention"], strict=True))
    assert [formats[bot] for bot in ("c", "cpp", "java", "js")] == list(LANGUAGES)
    for bot in ("c", "cpp", "java", "js"):
        for event in ("rpsls", "own", "three"):
            assert stored_rounds(results, event, bot) == stored_rounds(results, event, "python")


@needs(*LANGUAGES)
def test_one_strategy_makes_the_same_calls_in_five_languages(write):
    """The coin of a tournament's match depends on the bots' names, so these play one script with one seed."""
    script = ["HHT", None, "TTT", None, None, "HTH"] * 5
    played = [arena.testing.play(write(name, text), script, game="penney") for name, text in ONE_STRATEGY.items()]
    assert len(set(played[0].moves)) > 3
    assert played == [played[0]] * 5


ECHO = """
    import sys
    for line in sys.stdin:
        print(line, end="", file=sys.stderr, flush=True)
        if line.startswith("MOVE"):
            print("r", flush=True)
"""


def test_a_command_reads_the_lines_of_the_tcp_protocol(write, command):
    write("echo.py", ECHO)
    write("paper.py", "def move(view):\n    return 'paper' if view.round else 'rock'\n")
    bots = f'[{{ command = ["{sys.executable}", "echo.py"], name = "mine" }}, "paper.py"]'
    write("t.toml", f'game = "rps"\nrounds = 2\nrepetitions = 1\ndraw_margin = 0\nseed = 1\nbots = {bots}\n')
    results = arena.run("t.toml", out="out", jobs=1, progress=False)
    assert results.faults.empty
    Path("echo.py").unlink()
    shown = command("replay", "out", "mine", "paper", "--rerun").stdout
    expected = """
        START rps rounds=2 players=2 seed=|PLAYER 1 you|PLAYER 2 opponent|SEAT 1|MOVE rock paper scissors|OK rock
        RESULT tie rock rock|SAY Both throw rock|TOP 1 2|SCORE 0 0|MOVE rock paper scissors|OK rock
        RESULT lose rock paper|SAY Paper covers rock|TOP 2|SCORE 0 1|END lose
    """
    for line in expected.strip().replace("\n", "|").split("|"):
        assert line.strip() in shown
        shown = shown.partition(line.strip())[2]


@pytest.mark.parametrize("language", EACH)
def test_a_starter_plays_every_game_and_repeats_exactly(language, write, command):
    assert command("new", "mine", "--language", language).returncode == 0
    file = f"mine{ENDING[language]}"
    events = (
        'event = [{ game = "rps7", noise = 0.1 }, { game = "humble-nishiyama" }, { game = "penney", blind = true }]'
    )
    write("t.toml", f'rounds = 30\nrepetitions = 2\nseed = 1\nbots = ["{file}", "random"]\n{events}\n')
    results = arena.run("t.toml", out="out", jobs=1, progress=False)
    assert results.faults.empty
    assert len(results.matches) == 6
    rounds = results.event("rps7").rounds("mine", "random")
    assert rounds["move"][:30].tolist() != rounds["move"][30:].tolist()
    assert LANGUAGES[language].tools[0] in Path("out/provenance.json").read_text()
    Path(file).unlink()
    reproduced = command("reproduce", "out")
    assert reproduced.returncode == 0, reproduced.stdout + reproduced.stderr


@needs("c")
def test_a_rerun_shows_each_print_beside_its_round(run, write, capsys):
    write("talker.c", doing("c", 'static int n; fprintf(stderr, "thought %d\\n", n++);'))
    run("talker.c", "random", rounds=5, out="out")
    replay(Path("out"), "talker", "random", None, 0, True)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    for number in range(5):
        (at,) = [at for at, words in enumerate(lines) if words[-2:] == ["thought", str(number)]]
        row = next(words for words in reversed(lines[: at + 1]) if words and words[0].isdigit())
        assert row[0] == str(number)


FAULTS = [
    case("c", 'printf("thinking\\n");', "illegal move", 'printed "thinking", which is not a move', False),
    case("c", "puts(gestures[0]);", "illegal move", "printed 5 lines too many", False),
    case("c", "*(volatile int *)0 = 1;", "crash", "Segmentation fault (SIGSEGV)", False),
    case("c", "abort();", "crash", "(SIGABRT)", False),
    case("c", "assert(count == 2);", "crash", "Assertion `count == 2' failed", True),
    case("c", 'fputs("no table\\n", stderr); exit(2);', "exit", "status 2, after printing: no table", False),
    case("javascript", "require('./absent');", "crash", "Cannot find module './absent'", True),
    case("c++", "throw 7;", "crash", "int", False),
    case("c", "exit(0);", "exit", "ended before the match did", False),
    case("c", 'return "banana";', "illegal move", 'printed "banana"', False),
    case("c++", "theirs.at(7);", "crash", "std::out_of_range: vector::_M_range_check", False),
    case("java", "theirs.get(7);", "crash", "IndexOutOfBoundsException: Index 7 out of bounds", True),
    case("java", 'System.out.println("Guess: " + 1);', "illegal move", "with System.err.println", False),
    case("javascript", "theirs[7].length;", "crash", "TypeError: Cannot read properties of undefined", True),
]


@pytest.mark.parametrize(("language", "deed", "kind", "words", "has_a_line"), FAULTS)
def test_a_fault_says_what_to_mend(language, deed, kind, words, has_a_line, run, write):
    source = doing(language, deed)
    file = write(f"mine{ENDING[language]}", source)
    faults = run(file, "random", rounds=5, repetitions=1).faults
    ((found_kind, message, found_file, line),) = faults[["kind", "message", "file", "line"]].to_numpy().tolist()
    assert (found_kind, found_file) == (kind, file)
    assert words in message
    if has_a_line:
        assert line == line_of(deed, source)


@needs("c")
def test_an_answer_that_was_never_flushed_is_named(run, write):
    write("mine.c", LANGUAGES["c"].starter.replace("fflush(stdout);", ""))
    faults = run("mine.c", "random", repetitions=1, move_time=0.2).faults
    assert faults["kind"].tolist() == ["timeout"]
    assert "call fflush(stdout)" in faults["message"][0]


@pytest.mark.parametrize("language", EACH)
def test_a_compilers_error_rejects_the_bot_with_its_file_and_line(language, run, write):
    source = doing(language, "int int = ;")
    file = write(f"mine{ENDING[language]}", source)
    with pytest.warns(UserWarning, match="rejected mine"):
        (reason,) = run(file, "random", "cycle", rounds=5).rejected["reason"]
    assert reason.startswith(f"{file}, line {line_of('int int', source)}: does not compile: ")


@needs("c")
def test_waiting_for_a_slow_opponent_is_no_fault(run, write):
    write(
        "a_slow.py",
        "import time\ndef choose(view):\n    time.sleep(0.8)\n    return 'HHH' if view.opponent != 'HHH' else 'TTT'\n",
    )
    write("mine.c", LANGUAGES["c"].starter)
    assert run("a_slow.py", "mine.c", game="penney", rounds=1, repetitions=1, lockstep=1).faults.empty


@needs("c")
def test_a_program_that_ignores_calls_sits_out_penney(write, command):
    write("mine.c", LANGUAGES["c"].starter.replace('"CALL"', '"OTHER"'))
    checked = command("check", "mine.c", "--game", "penney")
    assert "it did not answer a CALL line" in checked.stdout


@needs("c")
def test_a_program_plays_wherever_a_python_bot_does(write, command):
    write("rock.c", doing("c", "return gestures[0];"))
    write("paper.c", doing("c", "return gestures[1];"))
    assert "You win" in command("play", "rock.c", "--game", "rps", "--best-of", "1", input="paper\n").stdout
    assert command("compare", "rock.c", "paper.c", "--against", "cycle", "--budget", "8").returncode == 0
    trusted = arena.run(bots=["rock.c", "paper.c"], game="rps", rounds=9, repetitions=1, trusted=True, progress=False)
    assert abs(trusted.matches["score"][0]) == 9
    with arena.env("rps", ["rock.c"], rounds=3) as env:
        env.reset(seed=1)
        assert [env.step(1)[1] for _ in range(3)] == [1, 1, 1]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('{ command = ["./absent"] }', "there is no program"),
        ('{ command = ["./notes.txt"] }', "is not a program that can be run"),
        ('{ command = "./mybot --fast" }', "as a list of words"),
        ('{ command = ["cat", "../outside.txt"] }', "outside its folder"),
        ('{ command = ["cat"], bot = "random" }', "can't have bot or params"),
    ],
)
def test_a_mistake_in_a_command_is_explained(entry, words, write):
    write("club/notes.txt", "text")
    write("outside.txt", "private")
    write("club/t.toml", f'game = "rps"\nbots = ["cycle", {entry}]\n')
    with pytest.raises(InputError, match=words):
        arena.run("club/t.toml", jobs=1, progress=False)


def test_a_command_that_cannot_start_is_rejected_with_its_own_words(run, write):
    write("client.py", "import absent_helper")
    with pytest.warns(UserWarning, match="gave no answer, and printed: ModuleNotFoundError"):
        run({"command": [sys.executable, "client.py"]}, "cycle", "random", rounds=2)
