"""The `concat` rewriter: the chosen facts in the source's own words."""

from collections.abc import Sequence

from esr.protocols import Plain
from esr.record import Candidate, Record
from esr.text.draft import assemble, drafts


class ConcatRewriter(Plain):
    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        return [
            [assemble(((d.text, d.ids, None) for d in drafts(record, record.selected)), record.settings.style)]
            for record in records
        ]
