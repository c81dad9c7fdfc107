"""BARTScore: a candidate's mean token log-probability given the source.

The source is encoded once. The candidates are decoded together as one tree of tokens, so that they share the
source's keys and values, and an opening that several have is computed once.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from esr.errors import ModelError, RecordError
from esr.models import hub
from esr.models.subwords import Subwords
from esr.record import Record

from .torch_feature import TorchFeature

# Attention within a tree grows with the square of its size.
_TREE_TOKENS = 2048


class _Tree:
    """The decoder's inputs for several targets. `paths` has the nodes that predict each target's tokens."""

    def __init__(self, targets: Sequence[Sequence[int]], start: int) -> None:
        nodes: dict[tuple[int, int], int] = {}
        self.paths: list[list[int]] = []
        for target in targets:
            path = [-1]
            for token in (start, *target[:-1]):
                path.append(nodes.setdefault((path[-1], token), len(nodes)))
            self.paths.append(path[1:])
        self.parents, self.tokens = zip(*nodes)


class BartScore(TorchFeature):
    """Of a source longer than the window, each token gets the piece that makes it likeliest."""

    default, architecture = "facebook/bart-large-cnn", "seq2seq"

    @cached_property
    def _subwords(self) -> Subwords:
        return Subwords(hub.fetch(self.argument))

    def values(self, record: Record) -> Sequence[float]:
        import torch

        config, subwords = self._model.config, self._subwords
        if config.model_type != "bart":
            raise ModelError(f"BARTScore needs a model of BART's architecture, and {self.argument} is not one.")
        targets = {c.text: subwords.wrap(subwords.ids(c.text)) for c in record.candidates or []}
        if (longest := max(map(len, targets.values()), default=1)) > config.max_position_embeddings:
            raise RecordError(f"A candidate has {longest} tokens; BARTScore reads {config.max_position_embeddings}.")
        best: dict[str, Any] = {}
        texts, size = sorted(targets), max(1, _TREE_TOKENS // longest)
        for piece in subwords.pieces(record.text, config.max_position_embeddings - 2):
            ids = torch.tensor([subwords.wrap(subwords.ids(piece))], device=self._model.device)
            source = self._model.model.encoder(input_ids=ids).last_hidden_state
            for some in (texts[start : start + size] for start in range(0, len(texts), size)):
                for text, scores in zip(some, self._log_probabilities(source, [targets[text] for text in some])):
                    best[text] = scores.maximum(best.get(text, scores))
        return [float(best[candidate.text].mean()) for candidate in record.candidates or []]

    def _log_probabilities(self, source: Any, targets: list[list[int]]) -> Sequence[Any]:
        import torch

        model, decoder = self._model, self._model.model.decoder
        tree = _Tree(targets, model.config.decoder_start_token_id)
        sees = torch.eye(len(tree.tokens), dtype=torch.bool).numpy()
        for node, parent in enumerate(tree.parents[1:], 1):
            sees[node] |= sees[parent]
        mask = torch.from_numpy(sees).to(model.device)
        positions = decoder.embed_positions.weight[mask.sum(1) - 1 + decoder.embed_positions.offset]
        states = decoder.embed_tokens(torch.tensor([tree.tokens], device=model.device))
        states = decoder.layernorm_embedding(states + positions)
        for layer in decoder.layers:
            states = layer.self_attn_layer_norm(states + _attend(layer.self_attn, states, states, mask))
            states = layer.encoder_attn_layer_norm(states + _attend(layer.encoder_attn, states, source, None))
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        scores = (model.lm_head(states[0]) + model.final_logits_bias).float().log_softmax(1)
        wanted = scores[[node for path in tree.paths for node in path], [token for ids in targets for token in ids]]
        return list(wanted.cpu().split(list(map(len, targets))))


def _attend(attention: Any, states: Any, memory: Any, mask: Any) -> Any:
    from torch.nn.functional import scaled_dot_product_attention

    projected = (attention.q_proj(states), attention.k_proj(memory), attention.v_proj(memory))
    query, key, value = (values.unflatten(2, (attention.num_heads, -1)).transpose(1, 2) for values in projected)
    return attention.out_proj(scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2))
