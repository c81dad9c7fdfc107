"""Candidates from any model that turns a text into its summary. The check finds their evidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from esr.errors import ModelError, RecordError, UsageError
from esr.models import hub
from esr.models.cache import converted
from esr.models.folder import MANIFEST, read_manifest
from esr.models.generation import Config, read_config
from esr.models.generator import Generator, Hypothesis, Search
from esr.models.subwords import Subwords
from esr.protocols import Runtime
from esr.record import Candidate, Record, Settings
from esr.text.draft import drafts
from esr.text.polish import finish
from esr.text.segment import split_sentences
from esr.text.terms import count_words

CANDIDATES = 20
_PIECE_BEAMS = 4


class TextModel:
    """A hub name, a transformers or CTranslate2 folder, or a folder that esr trained on whole texts."""

    def __init__(self, name: str, runtime: Runtime, tokenizer: str | None = None) -> None:
        folder, described = Path(name), hub.fetch(tokenizer, weights=False) if tokenizer else None
        if (folder / MANIFEST).exists():
            base = str(read_manifest(folder, "rewriter").base)
            path, given = converted(base, folder, "seq2seq"), read_config(hub.fetch(base, weights=False))
            # Its training has taught it where to stop.
            self._config = Config(given.prefix, given.window, no_repeat_ngram_size=given.no_repeat_ngram_size)
        elif (folder / "model.bin").exists():
            if not ((described or folder) / "tokenizer.json").is_file():
                raise ModelError(
                    f"{described or folder} has no tokenizer.json. Pass --tokenizer with a name or folder."
                )
            path, self._config = folder, read_config(described or folder)
            _check_vocabulary(folder, Subwords(described or folder))
        else:
            path, self._config = converted(name, None, "seq2seq"), read_config(hub.fetch(name))
        self._generator = Generator(path, runtime, described)
        self.subwords = self._generator.subwords
        self._room = self._config.window - len(self._input(""))

    def search(self, count: int, settings: Settings) -> Search:
        """The model's own way to decode."""
        config = self._config
        return Search(
            count,
            settings.decoding,
            settings.seed,
            config.min_new_tokens or max(1, config.min_length - 1),
            min(config.max_new_tokens or config.max_length, config.window - 1),
            config.length_penalty,
            config.repetition_penalty,
            config.no_repeat_ngram_size,
            config.temperature,
        )

    def _input(self, text: str) -> list[int]:
        return self.subwords.wrap(self.subwords.ids(self._config.prefix + text))

    def write(self, texts: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """Summaries of each text. Of one that is longer than the window, they summarize its pieces' summaries."""
        pieces = [self.subwords.pieces(text.strip(), self._room) for text in texts]
        if long := [number for number, own in enumerate(pieces) if len(own) > 1]:
            brief = replace(search, count=_PIECE_BEAMS, decoding="beam", least_tokens=1)
            written = iter(self._generator.generate([self._input(p) for n in long for p in pieces[n]], brief))
            for number in long:
                digest = "\n".join(best.text for _, own in zip(pieces[number], written) for best in own[:1])
                if not 0 < len(digest) < 0.9 * len(texts[number]):
                    raise RecordError("The text is longer than the model's window, and the model does not shorten it.")
                pieces[number] = [digest]
            return self.write([own[0] for own in pieces], search)
        return self._generator.generate([self._input(own[0]) for own in pieces], search)


def _check_vocabulary(folder: Path, subwords: Subwords) -> None:
    """A foreign tokenizer would turn every word into the unknown token, and the model would write on regardless."""
    for path in [*folder.glob("shared_vocabulary.json"), *folder.glob("source_vocabulary.json")]:
        known, wanted = set(msgspec.json.decode(path.read_bytes())), subwords.tokenizer.get_vocab()
        if len(known.intersection(wanted)) < 0.9 * len(wanted):
            raise ModelError(f"The tokenizer's tokens are not those of {folder}. Pass the model's own as --tokenizer.")


class TextRewriter:
    """The model reads the source. With `facts`, or where the user steers, it reads the chosen facts instead."""

    def __init__(self, name: str | None, runtime: Runtime, tokenizer: str | None = None, facts: bool = False) -> None:
        if name is None:
            raise UsageError("The text rewriter needs a model: text:NAME or text:FOLDER.")
        self._model, self._facts = TextModel(name, runtime, tokenizer), facts

    def needs_facts(self, record: Record) -> bool:
        settings = record.settings
        marked = any(fact.pin or fact.drop for fact in record.facts or [])
        return self._facts or marked or bool(settings.focus or settings.keep or settings.avoid)

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        found: dict[int, list[Hypothesis]] = {}
        settings = records[0].settings
        searches: dict[Search, dict[int, str]] = {}
        usual = self._model.search(settings.candidates or CANDIDATES, settings)
        for number, record in enumerate(records):
            chosen = self.needs_facts(record)
            text = " ".join(draft.text for draft in drafts(record, record.selected)) if chosen else record.text
            # A model that is held to more than its input or the limit allows makes things up.
            is_short = chosen or record.settings.words or count_words(text) < usual.least_tokens
            searches.setdefault(replace(usual, least_tokens=1) if is_short else usual, {})[number] = text
        for search, texts in searches.items():
            found.update(zip(texts, self._model.write(list(texts.values()), search)))
        return [as_candidates(record.settings, found[number]) for number, record in enumerate(records)]


def as_candidates(settings: Settings, hypotheses: Sequence[Hypothesis]) -> list[Candidate]:
    """Each hypothesis with as many of its sentences as the style and the word limit allow."""
    made = []
    for text, likelihood in hypotheses:
        openings = [text[:end] for _, end in split_sentences(text)]
        if settings.style == "headline":
            openings = [finish(opening, "headline") for opening in openings[:1]]
        fitting = [opening for opening in openings if not settings.words or count_words(opening) <= settings.words]
        made += [Candidate(opening, likelihood=round(likelihood, 4), aligned=True) for opening in fitting[-1:]]
    return made
