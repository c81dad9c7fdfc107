"""Give a lowercased, tokenized set the casing and spacing of ordinary text, so that a model can learn from it.

    python benchmarks/recase.py LOWERCASE.jsonl.gz CASED.jsonl.gz... > recased.jsonl

Each word takes the form that the cased sets use most after the word before it, or else anywhere. A word that they
lack is taken for a name, unless it ends like a common word.
"""

import json
import re
import sys
from collections import Counter, defaultdict

from common import read_rows

WORD = re.compile(r"[A-Za-z]+")
COMMON = re.compile(r"(?:ed|ing|ly|tion|ness|ous|ive|able)s?$")
SPACING = [
    (r"(?<=\w) - (?=\w)", "-"),
    (r" (n't|'(?:s|re|ve|ll|d|m))\b", r"\1"),
    (r"`` ?| ?''", '"'),
    (r'" ([^"]*) "', r'"\1"'),
    (r"` ", "'"),
    (r" (?=[.,;:!?%)'](?:\W|$))", ""),
    (r"([($£]) ", r"\1"),
    (r"# (?=\d)", "£"),
]


def usual_forms(paths):
    counts = defaultdict(Counter)
    for row in (row for path in paths for row in read_rows(path)):
        for sentence in re.split(r"[.!?\n\"“]", row["text"]):
            words = WORD.findall(sentence)
            for before, word in zip(words, words[1:]):
                counts[word.lower()][word] += 1
                counts[before.lower(), word.lower()][word] += 1
    return {key: forms.most_common(1)[0][0] for key, forms in counts.items()}


def recased(text, forms):
    before = ""

    def form(match):
        nonlocal before
        pair, before = (before, match[0]), match[0]
        return forms.get(pair) or forms.get(match[0]) or (match[0] if COMMON.search(match[0]) else match[0].title())

    for pattern, replacement in SPACING:
        text = re.sub(pattern, replacement, text)
    return re.sub(
        r"(^|\n|[a-z\d]{2}[.!?]['\"]? )['\"]?[a-z]", lambda m: m[0][:-1] + m[0][-1].upper(), WORD.sub(form, text)
    )


if __name__ == "__main__":
    forms, known = usual_forms(sys.argv[2:]), set()
    for row in (row for path in sys.argv[2:] for row in read_rows(path)):
        known.add(tuple(WORD.findall(row["summary"].lower())[:6]))
    for row in read_rows(sys.argv[1]):
        if tuple(WORD.findall(row["summary"])[:6]) not in known:  # The cased sets have some of the same articles.
            print(json.dumps(row | {field: recased(row[field], forms) for field in ("text", "summary")}))
