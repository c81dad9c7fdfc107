"""Cases that tempt a summarizer to change the meaning: the shared ones, and the harder ones in this folder.

python benchmarks/meaning.py SHARED [--failures]
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from common import script, table

import esr


def results(shared, show):
    checker = script(shared / "cases/check.py")
    for path in (shared / "cases/meaning.jsonl", Path(__file__).with_name("hard_cases.jsonl")):
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        texts = [case["text"] for case in cases]
        systems = {style: [r.summary for r in esr.Pipeline(style=style).run(texts)] for style in ("prose", "headline")}
        systems["first half of the words"] = [" ".join(text.split()[: len(text.split()) // 2]) for text in texts]
        for system, summaries in systems.items():
            failures = [(case, s, reasons) for case, s in zip(cases, summaries) if (reasons := checker.check(case, s))]
            for case, summary, reasons in failures if show and " " not in system else []:
                print(f"{case['id']}: {case['text']}\n  {system}: {summary}\n  {reasons[0][:80]}", file=sys.stderr)
            length = 100 * fmean(len((s or "").split()) / len(text.split()) for s, text in zip(summaries, texts))
            yield path.name, system, len(cases) - len(failures), len(cases), length


if __name__ == "__main__":
    table(
        ["Cases", "System", "Hold", "Of", "Length, % of source"], results(Path(sys.argv[1]), "--failures" in sys.argv)
    )
