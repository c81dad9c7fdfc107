"""The output files of OLLIE, OpenIE 4 and 5, and ClausIE, as extractors."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from esr.errors import InputError, UsageError
from esr.files import read_text
from esr.progress import log
from esr.protocols import Runtime
from esr.record import Fact
from esr.text.lexicon import SPEECH
from esr.tree import Document

from ..matching import SentenceIndex
from .align import Aligner, Triple

# A line's reader gives the triple, if the line has one, and its sentence, if the line has one.
LineReader = Callable[[str], tuple[Triple | None, str | None]]

_OPENIE_PART = re.compile(r"(?:\w*Argument|Relation|Context)\((.*?),(?:List|ArrayBuffer|Vector|WrappedArray)\(")
_OLLIE_LINE = re.compile(r"([\d.,]+): \((.*?); (.*?); (.*?)\)(?:\[((?:enabler|attrib)=.*)\])?")
_OLLIE_KINDS = {"enabler": "condition", "attrib": "attribution"}
# ClausIE prints the log-probability of the sentence's parse. This maps it into 0 to 1, in the same order.
_CLAUSIE_SCALE = 500


class FileExtractor:
    """Gives a text the triples that the file lists for its sentences."""

    def __init__(self, name: str, argument: str | None, read: LineReader) -> None:
        if not argument:
            raise UsageError(f"Name the file of triples: --extractor {name}:FILE.")
        self._name, self._path = name, Path(argument)
        triples: dict[str, list[Triple]] = defaultdict(list)
        current = ""
        for number, line in enumerate(read_text(self._path).splitlines(), 1):
            try:
                triple, sentence = read(line) if line.strip() else (None, None)
            except ValueError:
                raise InputError(f"{self._path}, line {number}: this is not {name} output.") from None
            current = sentence or current
            if triple:
                triples[current].append(triple)
        if not triples:
            raise InputError(f"{self._path} holds no triple in {name}'s format.")
        self._index = SentenceIndex(triples.items())

    def extract(self, document: Document) -> Iterator[Fact]:
        found = list(self._index.find(document.text))
        if not found:
            log.info("%s has no triple for the text that starts %r.", self._path, document.text[:40])
            return
        aligner = Aligner(self._name, document)
        for places, triples in found:
            yield from aligner.facts((places[0], places[-1] + 1), triples)


def _ollie_line(line: str) -> tuple[Triple | None, str | None]:
    if line.startswith("confidence\t") or line == "No extractions found.":
        return None, None
    if "\t" in line:
        confidence, subject, relation, object_, enabler, attribution, sentence, *_ = line.split("\t")
        given = (("condition", enabler), ("attribution", attribution))
        qualifiers = tuple((kind, text[5:-1]) for kind, text in given if text.startswith("Some("))
        return Triple(subject, relation, object_, float(confidence.replace(",", ".")), qualifiers), sentence
    if not (match := _OLLIE_LINE.fullmatch(line.strip())):
        return None, line
    marks = re.findall(r"(enabler|attrib)=(.*?)(?=; ?(?:enabler|attrib)=|\]\[|$)", match[5] or "")
    qualifiers = tuple((_OLLIE_KINDS[mark], text) for mark, text in marks)
    return Triple(match[2], match[3], match[4], float(match[1].replace(",", ".")), qualifiers), None


def _openie_line(line: str) -> tuple[Triple | None, str | None]:
    confidence, *fields, sentence = line.split("\t")
    context, subject, relation, object_ = (" ".join(_OPENIE_PART.findall(field)) for field in fields)
    kind = "attribution" if context.rpartition(" ")[2] in SPEECH else "stance"
    return Triple(subject, relation, object_, float(confidence), ((kind, context),) if context else ()), sentence


def _clausie_line(line: str) -> tuple[Triple | None, str | None]:
    if not re.match(r'\d+\t"', line):
        return None, None if line.startswith("#") else line
    _, *fields = line.split("\t")
    score = 0.0 if fields[-1].endswith('"') else float(fields.pop())
    subject, relation, *objects = (field[1:-1] for field in fields)
    return Triple(subject, relation, " ".join(objects), round(math.exp(min(0.0, score) / _CLAUSIE_SCALE), 4)), None


def ollie(argument: str | None, runtime: Runtime) -> FileExtractor:
    return FileExtractor("ollie", argument, _ollie_line)


def openie4(argument: str | None, runtime: Runtime) -> FileExtractor:
    return FileExtractor("openie4", argument, _openie_line)


def openie5(argument: str | None, runtime: Runtime) -> FileExtractor:
    return FileExtractor("openie5", argument, _openie_line)


def clausie(argument: str | None, runtime: Runtime) -> FileExtractor:
    return FileExtractor("clausie", argument, _clausie_line)
