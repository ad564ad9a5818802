#!/usr/bin/env python3
"""Checks the statement on each #part line in ptx/ against the part's text; --write corrects the statements.

libredux/cuda/expand.h describes them. A part is expanded much as the library would, but for any recipe: with both
branches of an #if, every part that an #include could name, and one turn of a #repeat. In the expanded text, * stands
for a value that only C knows, and $name$ for one that the includer gives.
"""

import re
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

Settings = dict[str, str]
Statement = dict[str, set[str]]

# What C sets, where that decides which registers appear. A part's name is a regular expression here.
BOUND = {"operands": "x y", "amends": "0", "first_store": "range:already-stored", "right_operand": "y",
         "fold.file": "fold/*", "leaf_part": "(tile|pair|packed|squares)",
         "map": "(term:unmapped|map/*:(?!subtract|product|mark)*)"}
BOUND_IN_PART = {"pair:leaf": {"way": "moments"}}
BOUND_IN_LATER_SCOPE = {"amends": "1", "scale": "%range_scale"}

COLUMN = 24  # of a statement; ptx/embed.awk has it too
HEADING = re.compile(rf"^#part (\S+)(.*(?:\n {{{COLUMN}}}//.*)*)\n", re.MULTILINE)
SPECIAL = r"n?tid\b|n?ctaid\b|laneid|lanemask_|dynamic_smem_size"
REGISTER = re.compile(rf"%(?!{SPECIAL})(?=[a-z$])[\w*$]+|(?<![\w$])\$\w+\$[\d*]*(?![\w$])")
INSTRUCTION = re.compile(r"(@\S+|\$when\$)?\s*(\S+)\s*(\{.*?\}|[^,]*)(.*);")


@cache
def family(register: str) -> str:
    """Registers that differ only in numbers have one name."""
    return re.sub(r"[\d*](_?[\d*])*_?$|[\d*]+", "*", register)


def shown(names: set[str]) -> set[str]:
    """A parameter stands for the registers that are named after it alone."""
    return {re.sub(r"\$(\w+)\$", r"${\1}", re.sub(r"^%?(\$\w+\$)_?\*?$", r"\1", name)) for name in names}


def block_end(lines: list[str], start: int) -> int:
    depth = 0
    for i in range(start, len(lines)):
        if depth == 0 and lines[i].startswith(("#else", "#end")):
            return i
        depth += lines[i].startswith(("#repeat", "#for", "#if", "#with")) - lines[i].startswith("#end")
    sys.exit(f"unclosed directive: {lines[start - 1]}")


@dataclass
class Scope:
    declared: set[str] = field(default_factory=set)
    jumps: list[tuple[str, set[str]]] = field(default_factory=list)  # each with what was surely written by then


class Walk:
    """Goes through one part, and those that it includes."""

    def __init__(self, parts: dict[str, list[str]], given: dict[str, set[str]], part: str) -> None:
        self.parts, self.given, self.parameters = parts, given, set(given[part])
        self.scopes = [Scope()]
        self.written: set[str] = set()  # on every path to the current line
        self.reads: set[str] = set()  # free registers whose value may be the includer's
        self.writes: set[str] = set()
        self.used: set[str] = set()  # parameters
        self.expand(parts[part], {}, BOUND | BOUND_IN_PART.get(part, {}))

    def substitute(self, line: str, local: Settings, bound: Settings) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1].split(".")[0]
            if name in self.parameters and name not in local:
                self.used.add(name)
                return f"${name}$" if name == match[1] else "*"
            self.used.update(re.findall(r"\$(\w+)\$", local.get(name, "")))
            return local.get(match[1], bound.get(match[1], "*"))
        return re.sub(r"\$\{(.*?)\}", value, line)

    def expand(self, lines: list[str], local: Settings, bound: Settings) -> None:
        i = 0
        while i < len(lines):
            line = self.substitute(lines[i], local, bound)
            i += 1
            if not line.startswith("#"):
                self.take(line)
                continue
            directive, subject, *rest = line.split()
            if directive == "#include":
                self.include(subject, local | dict(word.split("=", 1) for word in rest), bound)
                continue
            middle = block_end(lines, i)
            end = block_end(lines, middle + 1) if lines[middle] == "#else" else middle
            body, otherwise, i = lines[i:middle], lines[middle + 1:end], end + 1
            if directive == "#if":
                ways = {"0": [otherwise], "1": [body]}.get(subject, [body, otherwise])
                self.either([(way, bound) for way in ways], local)
            elif directive == "#with":
                plain = {name: value for name, value in local.items() if name not in BOUND_IN_LATER_SCOPE}
                self.expand(body, plain | (BOUND_IN_LATER_SCOPE if subject == "later" else {}), bound)
            else:
                for item in rest if directive == "#for" else "*":
                    self.expand(body, local | {subject: item}, bound)

    def include(self, reference: str, local: Settings, bound: Settings) -> None:
        if "$" in reference:
            return  # the includer chooses that part, which has a statement of its own
        names = list(filter(re.compile(reference.replace("*", ".*")).fullmatch, self.parts))
        if not names:
            sys.exit(f"no part {reference}")
        for name in names:
            self.given[name] = self.given[name] | local.keys() - {"fold"}  # C sets that in every module
        self.either([(self.parts[name], bound | BOUND_IN_PART.get(name, {})) for name in names], local)

    def either(self, ways: list[tuple[list[str], Settings]], local: Settings) -> None:
        before, after = self.written, []
        for lines, bound in ways:
            self.written = set(before)
            self.expand(lines, local, bound)
            after.append(self.written)
        self.written = set.intersection(*after)

    def free(self, text: str) -> list[str]:
        return [name for name in REGISTER.findall(text)  # ${v} is always an operand, x or y
                if not any(family(name.replace("$v$", "x")) in scope.declared for scope in self.scopes)]

    def take(self, line: str) -> None:
        scope = self.scopes[-1]
        if line == "{":
            self.scopes.append(Scope())
        elif line == "}" and len(self.scopes) > 1:
            self.scopes.pop()
            self.scopes[-1].jumps += [jump for jump in scope.jumps if jump[0] not in scope.declared]
        elif line.startswith(".reg"):
            scope.declared.update(map(family, REGISTER.findall(re.sub("<.*?>", "*", line.split(None, 2)[2]))))
        elif line.endswith(":"):
            scope.declared.add(line[:-1])
            self.written = self.written.intersection(*(then for label, then in scope.jumps if label == line[:-1]))
        elif not line.startswith(".") and (match := INSTRUCTION.fullmatch(line)):
            guard, opcode, first, others = match.groups("")
            if opcode.startswith("bra"):
                scope.jumps.append((first, set(self.written)))
                first = ""
            elif first.startswith("["):
                first, others = "", first + others
            for name in self.free(f"{guard} {others}"):
                if not any(re.fullmatch(re.escape(done).replace(r"\*", r"[\d*_]+"), name) for done in self.written):
                    self.reads.add(family(name))
            self.writes.update(map(family, self.free(first)))
            self.written.update([] if guard else self.free(first))

    def statement(self) -> Statement:
        declared = {name for scope in self.scopes for name in scope.declared}
        jumps = {label for scope in self.scopes for label, _ in scope.jumps} - declared
        named = " ".join(self.reads | self.writes | declared | jumps)
        reads = shown(self.reads | {f"${name}$" for name in self.used if f"${name}$" not in named})
        writes = shown(self.writes)
        return {"takes": reads - writes, "changes": reads & writes, "leaves": writes - reads,
                "declares": shown(declared), "jumps to": shown(jumps)}


def heading(name: str, statement: Statement) -> str:
    clauses = [f"{clause} ".replace(" ", "~") + " ".join(sorted(names)) for clause, names in statement.items() if names]
    text = textwrap.fill("; ".join(clauses) or "takes nothing", 120, subsequent_indent=" " * COLUMN + "// ",
                         initial_indent=f"#part {name} ".ljust(COLUMN) + "// ")
    return text.replace("~", " ") + "\n"


def main() -> None:
    files = {path: path.read_text(encoding="utf-8") for path in sorted(Path("ptx").rglob("*.ptx"))}
    parts = {}
    for path, text in files.items():
        pieces = HEADING.split(text)
        for name, body in zip(pieces[1::3], pieces[3::3]):
            parts[f"{str(path)[4:-4]}:{name}"] = [line.split("//")[0].strip() for line in body.splitlines()]
    given: dict[str, set[str]] = defaultdict(set)  # a part's parameters are the variables that any includer has set
    for part in parts:
        if part.endswith(":module"):
            Walk(parts, given, part)
    faults = []
    for path, text in files.items():
        def correct(match: re.Match[str]) -> str:
            right = heading(match[1], Walk(parts, given.copy(), f"{str(path)[4:-4]}:{match[1]}").statement())
            if right != match[0]:
                line = text.count("\n", 0, match.start()) + 1
                faults.append(f"{path}:{line}: the statement is missing or wrong; --write would make it\n{right}")
            return right
        corrected = HEADING.sub(correct, text)
        if sys.argv[1:] == ["--write"] and corrected != text:
            path.write_text(corrected, encoding="utf-8")
    sys.exit(None if sys.argv[1:] == ["--write"] else "".join(faults).rstrip() or None)


if __name__ == "__main__":
    main()
