"""Holds the client above its platform to plain C: no thread, lock, sleep, system call or #if.

It reads what the given objects, compiled for a browser, call. So no header or macro hides anything.
"""
import pathlib
import re
import subprocess
import sys
from typing import Iterator

ROOT = pathlib.Path(__file__).resolve().parents[2]
# Of the C library, only what computes, prints or reads the environment.
PLAIN = re.compile(r"""(mem|str|is|to)(?!error|dup)[a-z]+ | free | qsort | bsearch | l?abs | getenv
    | (f|sn|vsn)?printf | f?puts | putchar | fflush | stdout | stderr | sscanf | explicit_bzero
    | strtok_r | localtime_r | mktime | __assert_fail | __stack_pointer | __indirect_function_table
    | __extenddftf2 | __fpclassifyl
    | f?iprintf | __small_f?printf | fwrite | fputc  # what the optimiser makes of printf
    | (a?(sin|cos|tan)2?|tanh|sqrt|cbrt|hypot|exp2?|log(2|10)?|pow|fm(in|ax|od)|l{0,2}r(ound|int)
       |floor|ceil|remainder|ldexp)f?""", re.VERBOSE)
LIBRARIES = re.compile(r"(gl[A-Z]|json_|hb_|FT_|fribidi_|utf8proc_|protobuf_c_|wire__)\w*")
# What `common` has for the server and the native back end.
SYSTEM = re.compile(r"(file|folder|queue|thread)_\w+|path_\w+_home|random_fresh_seed"
                    r"|clock_(monotonic|unix|sleep)_\w+")


def calls(objects: list[str]) -> Iterator[str]:
    listing = subprocess.run(["emnm", "--print-file-name", *objects], check=True, text=True,
                             capture_output=True).stdout
    symbols = re.findall(r"^\S*?/web/(\S+)\.o: +\w* (\w) (\S+)$", listing, re.MULTILINE)
    assert symbols, "no symbols were listed"
    known = {name for source, kind, name in symbols
             if kind != "U" and not (source.startswith("common/") and SYSTEM.fullmatch(name))}
    for interface in [*(ROOT / "client/platform").glob("*.h"), ROOT / "client/platform/web/host.h"]:
        known |= set(re.findall(r"^\w[\w *]*?(\w+)\(", interface.read_text(), re.MULTILINE))
    for source, kind, name in symbols:
        if kind == "U" and source.startswith("client/") and not (
                name in known or PLAIN.fullmatch(name) or LIBRARIES.fullmatch(name)):
            yield f"{source}.c: only a back end of client/platform may use {name}"


def spellings() -> Iterator[str]:
    forbidden = re.compile(r"^\s*#\s*if|\b_Atomic\b|\b_Thread_local\b|<stdatomic\.h>|<SDL")
    for path in sorted((ROOT / "client").glob("*/*.[ch]")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if path.parent.name != "platform" and forbidden.search(line):
                yield f"{path.relative_to(ROOT)}:{number}: only client/platform may have this"


if __name__ == "__main__":
    sys.exit("\n".join([*calls(sys.argv[1:]), *spellings()]) or 0)
