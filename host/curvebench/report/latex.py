"""Tables in LaTeX with booktabs. The file compiles alone, and a paper can also \\input it."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from pylatexenc.latexencode import get_builtin_conversion_rules, unicode_to_latex

from curvebench.report.table import Column, Section, Table, one_line

ROWS_PER_FLOAT = 44
_WRAPPED_FROM = 40  # characters, past which a column of words gets a fixed width

# Where pylatexenc's rule, or its lack of one, does not suit a table in LaTeX's default fonts.
_EXCEPTIONS = {
    **{each: f"{{{each}}}" for each in "[]*@"},  # not an argument of the macro before them
    "{": r"\textbraceleft{}",  # BibTeX counts even an escaped brace
    "}": r"\textbraceright{}",
    "/": r"/\allowbreak{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"\S{}",
    "…": r"\ldots{}",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "\N{MICRO SIGN}": r"$\mu$",
}
# Half of pylatexenc's rules need a package that the paper may not load. These need none.
_NEEDS_NO_PACKAGE = re.compile(r"[ -~ßøØłŁæÆœŒ\N{MULTIPLICATION SIGN}\u2013\u2014\u2018\u2019“”]")
_ACCENTED = re.compile(r"([A-Za-z])([\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327])")

# \@nodocument is \relax only after \begin{document}.
_OPENING = r"""% Compile this file, or \input it in a document that uses booktabs and graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\curvebenchbreak{}\def\curvebenchend{}
\else
  \documentclass[a4paper]{article}
  \usepackage[margin=15mm]{geometry}
  \usepackage{booktabs,graphicx}
  \def\curvebenchbreak{\clearpage}\def\curvebenchend{\end{document}}
  \begin{document}
\fi
"""


@cache
def _character(character: str) -> str:
    """pdfLaTeX stops at a letter that its fonts lack, so such a one is spelled as a code point."""
    if character in _EXCEPTIONS:
        return _EXCEPTIONS[character]
    if _NEEDS_NO_PACKAGE.match(character):
        return str(unicode_to_latex(character, replacement_latex_protection="braces-after-macro"))
    if parts := _ACCENTED.fullmatch(unicodedata.normalize("NFD", character)):
        (rules,) = get_builtin_conversion_rules("unicode-xml")
        return f"{{{rules.rule[ord(parts[2])]}{{{parts[1]}}}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escape(text: str) -> str:
    """ASCII that prints as the text does, and runs nothing."""
    pieces = re.split(r"(?<=-)(?=-)|(?<=')(?=')", unicodedata.normalize("NFC", one_line(text)))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)  # no ligatures


def _alignment(column: Column) -> str:
    if column.numeric:
        return "r"
    return "p{62mm}" if max(map(len, column.cells), default=0) > _WRAPPED_FROM else "l"


def _line(cells: Sequence[str], alignments: Sequence[str]) -> str:
    ragged = [r"\raggedright " * alignment.startswith("p") for alignment in alignments]
    pairs = zip(ragged, map(escape, cells), strict=True)
    return " & ".join(map("".join, pairs)) + r" \tabularnewline"


def _title(column: Column) -> str:
    lines = [escape(line) for line in column.title.split("\n")]
    if len(lines) == 1:
        return lines[0]
    side = "r" if column.numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _pages(table: Table) -> list[list[Sequence[str]]]:
    """A row whose cells wrap counts as several."""
    pages: list[list[Sequence[str]]] = []
    room = 0
    for row in table.rows:
        lines = max(1, math.ceil(max(map(len, row)) / _WRAPPED_FROM))
        if lines > room:
            pages.append([])
            room = ROWS_PER_FLOAT
        pages[-1].append(row)
        room -= lines
    return pages


def _floats(table: Table) -> Iterator[str]:
    """A long table becomes several floats: unlike a longtable, these work in two columns."""
    alignments = list(map(_alignment, table.columns))
    caption = escape(" ".join([table.caption.removesuffix(".") + ".", *table.notes]))
    for number, part in enumerate(_pages(table)):
        lines = [
            r"\begin{table}[!htbp]\centering\small",
            rf"\caption{{Table~\ref{{tab:{table.name}}}, continued.}}"
            if number
            else rf"\caption{{{caption}}}\label{{tab:{table.name}}}",
            r"\smallskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(alignments)}}}",
            r"\toprule",
            " & ".join(map(_title, table.columns)) + r" \\",
            r"\midrule",
            *(_line(row, alignments) for row in part),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}\curvebenchbreak",
        ]
        yield "\n".join(lines) + "\n"


def document(sections: Sequence[Section]) -> str:
    floats = [each for section in sections for table in section.tables for each in _floats(table)]
    return "\n".join([_OPENING, *floats, "\\curvebenchend\n"])
