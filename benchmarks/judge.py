"""The independent judge of the scorers' folder, with its verdicts kept on disk between runs."""

import hashlib
from functools import cached_property

from common import script

from esr.models.cache import cache_folder


class Judge:
    """The scorer's model, premises and rule. With `half`, the model runs in bfloat16, which is faster on some CPUs."""

    def __init__(self, shared, half):
        self.module, self._half = script(shared / "scorers/judge.py"), half
        self._path = cache_folder() / f"judge-{'bfloat16' if half else 'float32'}.txt"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self._known = dict(line.split() for line in self._path.read_text().splitlines())

    @cached_property
    def _model(self):
        judge = self.module
        model = judge.AutoModelForSequenceClassification.from_pretrained(judge.MODEL).eval()
        return judge.AutoTokenizer.from_pretrained(judge.MODEL), model.bfloat16() if self._half else model

    def verdicts(self, text, summary):
        """Whether the text entails each sentence of the summary."""
        source = self.module.sentences(text)
        return (self._entails(self.module.premise(source, claim), claim) for claim in self.module.sentences(summary))

    def _entails(self, premise, claim):
        key = hashlib.sha256(f"{premise}\n{claim}".encode()).hexdigest()[:24]
        if key not in self._known:
            tokenizer, model = self._model
            with self.module.torch.inference_mode():
                logits = model(**tokenizer(premise, claim, truncation="only_first", return_tensors="pt")).logits[0]
            self._known[key] = str(int(logits.argmax() == model.config.label2id["entailment"]))
            with self._path.open("a") as file:
                print(key, self._known[key], file=file)
        return self._known[key] == "1"
