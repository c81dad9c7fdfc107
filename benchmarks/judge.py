"""The independent judge of the scorers' folder, in batches, with its verdicts kept on disk between runs."""

import hashlib
from functools import cached_property
from statistics import fmean

from common import script

from esr.models.cache import cache_folder


class Judge:
    """The scorer's model, premises and rule. With `half`, the model runs in bfloat16, which is often faster."""

    def __init__(self, shared, half):
        self.module, self._half = script(shared / "scorers/judge.py"), half
        self._device = "cuda" if self.module.torch.cuda.is_available() else "cpu"
        self._path = cache_folder() / f"judge-{'bfloat16' if half else 'float32'}.txt"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self._known = dict(line.split() for line in self._path.read_text().splitlines())

    @cached_property
    def _model(self):
        judge = self.module
        dtype = judge.torch.bfloat16 if self._half else judge.torch.float32
        model = judge.AutoModelForSequenceClassification.from_pretrained(judge.MODEL, dtype=dtype)
        return judge.AutoTokenizer.from_pretrained(judge.MODEL), model.eval().to(self._device)

    def verdicts(self, texts, summaries, most=None):
        """For each summary, whether its text entails each of its sentences, or of the first `most`."""
        pairs, keys = {}, []
        for text, summary in zip(texts, summaries, strict=True):
            source = self.module.sentences(text)
            own = [(self.module.premise(source, claim), claim) for claim in self.module.sentences(summary or "")[:most]]
            keys.append([hashlib.sha256("\n".join(pair).encode()).hexdigest()[:24] for pair in own])
            pairs |= dict(zip(keys[-1], own))
        new = sorted(pairs.keys() - self._known.keys(), key=lambda key: (len("".join(pairs[key])), key))
        size = 64 if self._device == "cuda" else 8
        for start in range(0, len(new), size):
            self._judge({key: pairs[key] for key in new[start : start + size]})
        return [[self._known[key] == "1" for key in own] for own in keys]

    def faithful(self, texts, summaries):
        """Whether each summary is entailed throughout. After a sentence that is not, the rest go unread."""
        passing = range(len(texts))
        for most in (1, 2, 3, None):
            found = self.verdicts([texts[n] for n in passing], [summaries[n] for n in passing], most)
            passing = [n for n, own in zip(passing, found) if all(own)]
        return [n in passing for n in range(len(texts))]

    def unsupported_share(self, texts, summaries):
        """The percentage of all the summaries' sentences that their texts do not entail."""
        return 100 - 100 * fmean(verdict for own in self.verdicts(texts, summaries) for verdict in own)

    def _judge(self, pairs):
        tokenizer, model = self._model
        premises, claims = map(list, zip(*pairs.values()))
        inputs = tokenizer(premises, claims, truncation="only_first", padding=True, return_tensors="pt")
        with self.module.torch.inference_mode():
            entailed = model(**inputs.to(self._device)).logits.argmax(1) == model.config.label2id["entailment"]
        found = {key: str(int(verdict)) for key, verdict in zip(pairs, entailed.tolist())}
        self._known |= found
        with self._path.open("a") as file:
            file.write("".join(f"{key} {verdict}\n" for key, verdict in found.items()))
