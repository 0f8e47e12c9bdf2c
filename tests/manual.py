"""Following a page of the manual as its reader would: each example in turn, in one empty folder.

Every `desk` command is parsed by the real command line. It is then run, unless it needs a terminal, a server or a
model provider. Other programs, such as pip, are never run.
"""

import ast
import io
import json
import re
import runpy
import shlex
import subprocess
import sys
import textwrap
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
import typer
import yaml

import desk
from desk.cli import app, main
from tests import worlds
from tests.support import played

# These wait for a person or a client, or talk to another machine.
ATTENDED_COMMANDS = {"desk", "play", "demo", "replay", "watch", "class", "web", "mcp", "host"}
ATTENDED_OPTIONS = {"--ui", "--model", "--reader", "--base-url", "--scheduler"}
PROJECT = {"desk", "screens", "scenarios", "engine"}
# A script that imports any other library, such as a trainer, could download a model.
OFFLINE_LIBRARIES = {"gymnasium", "mcp", "yaml", *PROJECT, *sys.stdlib_module_names}
SHORT_DRILL = "late-approval"
READERS_AGENT = "import desk\n\nagent = desk.agent('reference')\n"


class Example(NamedTuple):
    line: int
    language: str
    text: str

    @property
    def file_name(self):
        """A script names its file in a comment on its first line."""
        return self.language == "python" and (match := re.match(r"# (\w+\.py)\n", self.text)) and match[1]


def examples_in(page):
    text = page.read_text(encoding="utf-8")
    for match in re.finditer(r"(?ms)^( *)```(\w*)\n(.*?)^\1```", text):
        yield Example(text.count("\n", 0, match.start()) + 1, match[2], textwrap.dedent(match[3]))


def mentions_in(page):
    """The commands that a page gives in its sentences and tables, as lists of words."""
    prose = re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))
    return [each.split() for each in re.findall(r"`([^`]+)`", prose) if re.match(r"desk\s", each)]


def command_for(words):
    """The command that these words start with, and the words that follow its name."""
    command, rest = typer.main.get_command(app), list(words[1:])
    while rest and hasattr(command, "commands") and re.fullmatch("[a-z-]+", rest[0]) and rest[0][0] != "-":
        assert rest[0] in command.commands, f"`{' '.join(words)}`: there is no command {rest[0]}"
        command = command.commands[rest.pop(0)]
    return command, rest


def check_options(words):
    """For a mention, whose arguments may be placeholders or left out."""
    command, rest = command_for(words)
    known = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
    unknown = set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join(rest))) - known
    assert not unknown, f"`{' '.join(words)}`: there is no option {min(unknown)}"


def shell_commands(text):
    """The words of each simple command, with the operator that came before it."""
    waiting = ""
    for line in text.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(waiting := f"{waiting} {line}", posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            tokens = list(lexer)
        except ValueError:  # A quotation runs on to the next line.
            continue
        waiting, operator, words = "", ";", []
        for token in (*tokens, ";"):
            if token in (";", "&&", "||", "|", "&"):
                if words:
                    yield operator, words
                operator, words = token, []
            elif words or not re.fullmatch(r"do|[A-Z_]+=.*", token):
                words.append(token)
    assert not waiting, "a quotation is never closed"


def run_desk(arguments, stdin=""):
    """Returns what it printed. Unless it needs a real pipe, it runs in this process, which saves starting Python."""
    if stdin:
        done = subprocess.run([sys.executable, "-m", "desk", *arguments], input=stdin.encode(), capture_output=True)
        status, streams = done.returncode, (done.stdout, done.stderr)
    else:
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        with (
            patch.object(sys, "argv", ["desk", *arguments]),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        status, streams = ended.value.code, [each.detach().getvalue() for each in (out, err)]
    printed, messages = (each.decode() for each in streams)
    assert not status, f"`desk {shlex.join(arguments)}` exits {status}: {messages or printed}"
    return printed


class Reader:
    """Works in the current folder, which must be on `sys.path`."""

    def __init__(self, pages):
        # One page may use a script that another gives.
        for example in (each for page in pages for each in examples_in(page) if each.file_name):
            Path(example.file_name).write_text(example.text, encoding="utf-8")
        # What the commands that were only parsed would have written.
        self._unmade = set()
        self._scenario = self._scenario_file = self._session = self._calculated = None

    def follow(self, example):
        ways = {"sh": self._shell, "bash": self._shell, "python": self._python, "yaml": self._yaml}
        ways |= {"json": self._json, "diff": self._diff, "toml": tomllib.loads}
        if example.language in ways:
            ways[example.language](example.text)

    def _shell(self, text):
        printed = ""
        for operator, words in shell_commands(text):
            if words[0] == "echo":
                printed = " ".join(words[1:]) + "\n"
            elif Path(words[0]).name == "desk":
                printed = self._desk(words, printed if operator == "|" else "")
            else:
                printed = ""

    def _desk(self, words, stdin):
        redirected = {}
        while len(words) > 2 and words[-2] in ("<", ">"):
            redirected[words[-2]], words = words[-1], words[:-2]
        command, rest = command_for(words)
        if "--help" in rest or "--version" in rest:
            return run_desk(words[1:])
        given = command.make_context(command.name, list(rest)).params
        name = words[1] if len(words) > 1 else "desk"
        outputs = {value for option, value in pairwise(rest) if option == "--out"}
        if name in ("start", "play", "run"):
            self._scenario, self._session = rest[0], None
        if self._is_attended(name, rest, set(rest) - outputs):
            self._unmade |= outputs
            return ""
        for word in (each for each in rest if each not in outputs):
            self._supply(word, name, rest)
        if name == "new":
            self._scenario_file = Path(min(outputs))
        arguments = ["1" if before == "--seeds" else word for before, word in pairwise(words)]
        if name in ("eval", "audit"):
            # With no scenario named, these take every one that is shipped.
            arguments += [SHORT_DRILL for each in command.params if each.nargs == -1 and not given[each.name]]
        if name == "audit":
            arguments += ["--mutants", "2"]
        printed = run_desk(arguments, Path(redirected["<"]).read_text("utf-8") if "<" in redirected else stdin)
        if ">" in redirected:
            Path(redirected[">"]).write_text(printed, encoding="utf-8")
        return printed

    def _is_attended(self, name, words, inputs):
        is_other_program = any(each.startswith("exec:") and not each.startswith("exec:python") for each in words)
        # A shell variable stands for names that cannot be known here, so any comparison may be of them.
        is_unknown = any("$" in each for each in (*words, *(self._unmade if name == "compare" else ())))
        is_waiting = name in ATTENDED_COMMANDS or ATTENDED_OPTIONS & {each.partition("=")[0] for each in words}
        return is_waiting or is_other_program or is_unknown or inputs & self._unmade

    def _supply(self, word, command, words):
        """Stand in for a file of the reader's own, which the page names and does not give."""
        if not re.fullmatch(r"[\w./-]+(:\w+)?", word) or (path := Path(word.partition(":")[0])).exists():
            return
        if path.suffix == ".py":
            path.write_text(READERS_AGENT, encoding="utf-8")
        elif path.suffix == ".key":
            run_desk(["family", "keygen", "--out", word])
        elif path.suffix == ".desk":
            played(SHORT_DRILL, path=path)
        elif path.suffix == ".yaml" and command == "submit":
            parent = desk.resume(words[0]).session.packet()["state_hash"]
            path.write_text(json.dumps({"parent": parent, "actions": ["hold"]}), encoding="utf-8")
        elif path.suffix == ".yaml":
            run_desk(["new", "--out", word])
        elif word.endswith("/"):
            path.mkdir()
            # A copy of the template is published material, so the reader's family has a plot of its own.
            worlds.world(path, worlds.request("REQ-1"), worlds.line("Q-1", 90), id="my-family")

    def _python(self, text):
        """An extract from the source imports nothing, and is only compiled."""
        tree, imported = ast.parse(text), set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                imported |= (packages := {each.partition(".")[0] for each in modules})
                if packages <= PROJECT:
                    exec(ast.unparse(node), {})
        # A program that reads its input is run by the command that names it.
        is_program = "input()" in text
        if (
            imported
            and not is_program
            and all(each in OFFLINE_LIBRARIES or Path(f"{each}.py").exists() for each in imported)
        ):
            (script := Path("example.py")).write_text(text, encoding="utf-8")
            runpy.run_path(str(script), run_name="__main__")

    def _yaml(self, text):
        """A batch is sent to the scenario that the page last started. A part of a scenario is only parsed."""
        data = yaml.load(text, yaml.BaseLoader)
        if "parent" in data:
            self._session = self._session or desk.start(self._scenario).session
            result = self._session.submit(text.replace("<state_hash>", self._session.packet()["state_hash"]))
            assert result["errors"] == []
        elif isinstance(data, dict) and "id" in data and "kind" not in data:
            (path := Path(f"{data['id']}.yaml")).write_text(text, encoding="utf-8")
            played(path, "idle", seed=1)

    def _json(self, text):
        """Calculations are followed by their answers."""
        try:
            values = [json.loads(text)]
        except json.JSONDecodeError:
            values = [json.loads(line) for line in text.splitlines()]
        calculated, self._calculated = self._calculated, None
        if all("kind" in each for each in values):
            self._calculated = [json.loads(line) for line in run_desk(["calc"], text).splitlines()]
        elif calculated:
            assert calculated == [each if "error" in each else pytest.approx(each) for each in values]

    def _diff(self, text):
        """It changes the file that `desk new` wrote."""
        case = self._scenario_file.read_text(encoding="utf-8")
        for hunk in re.split(r"(?m)^@@.*\n", text):
            lines = hunk.splitlines(keepends=True)
            before, after = ("".join(each[1:] for each in lines if each[0] in (" ", sign)) for sign in "-+")
            assert before in case, f"{self._scenario_file} lacks:\n{before}"
            case = case.replace(before, after, 1)
        self._scenario_file.write_text(case, encoding="utf-8")
