"""Reads the catalogue of messages, which common/message/message.h describes.

messages.py write FOLDER    makes each area's C header, and the table of all texts
messages.py check           fails on an entry that nothing uses, or that Python uses wrongly
"""

import ast
import json
import re
import sys
from pathlib import Path

CATALOGUE = Path("common/message/en")
SOURCES = [Path("common"), Path("judge"), Path("server")]

# By the letters of enum message_part: the type in C, the constant, and the member of the union.
KINDS = {
    "m": ("struct message ", "MESSAGE_NESTED", ".message = &"),
    "t": ("const char *", "MESSAGE_TEXT", ".text = "),
    "i": ("int64_t ", "MESSAGE_INTEGER", ".integer = "),
    "r": ("double ", "MESSAGE_REAL", ".real = "),
}
LITERAL = re.compile(r"(?:''|'[{}](?:[^']|'')*'|'(?![{}])|[^'{}])*")
ARGUMENT = re.compile(r"\{([a-z][a-z0-9_]*)(|, number|, number, ::(?:\.0*|@#*))\}")
CHOICE = re.compile(r"\{([a-z][a-z0-9_]*), (plural|select),")
BRANCH = re.compile(r" (\w+) \{")

Arguments = dict[str, str]
Area = dict[str, tuple[str, Arguments]]


def note(arguments: Arguments, name: str, kind: str) -> None:
    if arguments.setdefault(name, kind) != kind:
        raise ValueError(f"{name} is of two types")


def past_brace(text: str) -> str:
    if not text.startswith("}"):
        raise ValueError(f"a closing brace is missing before {text[:30]!r}")
    return text[1:]


def read_branches(text: str, arguments: Arguments) -> str:
    last = ""
    while branch := BRANCH.match(text):
        last = branch[1]
        text = past_brace(read_text(text[branch.end() :], arguments))
    if last != "other":
        raise ValueError("the last branch must be `other`")
    return past_brace(text)


def read_text(text: str, arguments: Arguments) -> str:
    """Notes the arguments, and returns what follows the text or the branch."""
    while (text := LITERAL.sub("", text, count=1)).startswith("{"):
        if found := ARGUMENT.match(text):
            name, style = found.groups()
            nested = name == "cause" or name.endswith("_phrase")
            note(arguments, name, "r" if "::" in style else "i" if style else "tm"[nested])
            text = text[found.end() :]
        elif found := CHOICE.match(text):
            note(arguments, found[1], "i" if found[2] == "plural" else "t")
            text = read_branches(text[found.end() :], arguments)
        else:
            break
    return text


def read_catalogue() -> dict[str, Area]:
    areas: dict[str, Area] = {}
    for path in sorted(CATALOGUE.glob("*.json")):
        area = areas[path.stem] = {}
        code = ""
        try:
            for code, text in json.loads(path.read_bytes(), object_pairs_hook=list):
                if not re.fullmatch("[a-z][a-z0-9_]*", code):
                    raise ValueError("a code is in lower case, with underscores")
                if any(code in other for other in areas.values()):
                    raise ValueError("the code is taken")
                arguments: Arguments = {}
                if rest := read_text(text, arguments):
                    raise ValueError(f"cannot read {rest[:40]!r}")
                area[code] = (text, dict(sorted(arguments.items())))
        except ValueError as error:
            sys.exit(f"{path}: {code}: {error}")
    return areas


def declare(code: str, arguments: Arguments) -> str:
    """The macro takes as many arguments as there are, and the struct knows their names."""
    if not arguments:
        return (
            f'#define MESSAGE_CODE_{code} "{code}"\n'
            f'#define MESSAGE_MAKE_{code}(c) message_of("{code}")\n'
        )
    members = " ".join(f"{KINDS[kind][0]}{name};" for name, kind in arguments.items())
    values = ", ".join(
        f'{{{KINDS[kind][1]}, "{name}", {KINDS[kind][2]}a->{name}}}'
        for name, kind in arguments.items()
    )
    slots = ", ".join(f"a{index}" for index in range(len(arguments)))
    return (
        f"struct msg_{code} {{ {members} }};\n"
        f"static inline struct message msg_{code}(const struct msg_{code} *a) {{\n"
        f'    return message_make("{code}", (struct message_argument[]){{{values}}}, '
        f"{len(arguments)});\n}}\n"
        f"#define MESSAGE_MAKE_{code}(c, {slots}) msg_{code}(&(struct msg_{code}){{{slots}}})\n"
    )


def replace(path: Path, text: str) -> None:
    """An unchanged file keeps its time, so that make leaves its users alone."""
    if not path.exists() or path.read_bytes() != text.encode():
        path.write_bytes(text.encode())


def write(areas: dict[str, Area], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = {}
    for name, area in areas.items():
        body = "".join(declare(code, area[code][1]) for code in sorted(area))
        replace(folder / f"{name}.h", f'#pragma once\n#include "common/message/message.h"\n{body}')
        for code, (text, arguments) in area.items():
            names = "".join(f'"{kind}{argument}", ' for argument, kind in arguments.items())
            rows[code] = f'{{"{code}", {json.dumps(text, ensure_ascii=False)}, {{{names}NULL}}}},\n'
    replace(folder / "entries.inc", "".join(rows[code] for code in sorted(rows)))


def python_uses(path: Path) -> list[tuple[str, set[str | None]]]:
    """Each Message("code", name=value)."""
    return [
        (ast.literal_eval(node.args[0]), {keyword.arg for keyword in node.keywords})
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"
    ]


def check(areas: dict[str, Area]) -> list[str]:
    wanted = {code: set(entry[1]) for area in areas.values() for code, entry in area.items()}
    used, faults = set(), []
    for path in (path for folder in SOURCES for path in sorted(folder.rglob("*"))):
        if path.suffix in (".c", ".h"):
            source = re.sub(r"(?s)/\*\s.*?\*/", "", path.read_text("utf-8"))
            used.update(re.findall(r"\bMSG(?:_CODE)?\(\s*(\w+)", source))
        for code, names in python_uses(path) if path.suffix == ".py" else []:
            used.add(code)
            if wanted.get(code) != names:
                faults.append(f"{path}: {code} or its arguments are not as in the catalogue")
    return faults + [f"{CATALOGUE}: nothing uses {code}" for code in wanted if code not in used]


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(read_catalogue(), Path(sys.argv[2]))
    else:
        sys.exit("\n".join(check(read_catalogue())) or None)
