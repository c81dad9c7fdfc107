"""The best dependency tree under a matrix of arc scores (Chu, Liu and Edmonds)."""

import numpy as np
from numpy.typing import NDArray

_ROOT_COST = 1e4


def best_tree(scores: NDArray[np.float32]) -> list[int]:
    """Each word's head, given `scores[word, head]`. Head 0 is the root, which gets one child; word i is i + 1."""
    square = np.vstack([np.full(scores.shape[1], -np.inf), scores])
    np.fill_diagonal(square, -np.inf)
    heads = square.argmax(1)
    if np.count_nonzero(heads[1:] == 0) != 1 or _cycle(heads.tolist()):
        square[:, 0] -= _ROOT_COST
        heads = _contract(square)
    return [int(head) for head in heads[1:]]


def _cycle(heads: list[int]) -> list[int]:
    visited_from = [0] * len(heads)
    for start in range(1, len(heads)):
        node, path = start, []
        while node and not visited_from[node]:
            visited_from[node] = start
            path.append(node)
            node = heads[node]
        if node and visited_from[node] == start:
            return path[path.index(node) :]
    return []


def _contract(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    heads: NDArray[np.intp] = scores.argmax(1)
    cycle = np.array(_cycle(heads.tolist()), dtype=np.intp)
    if not len(cycle):
        return heads
    rest = np.setdiff1d(np.arange(len(scores)), cycle)
    # The cycle becomes one last node. An arc into it costs the cycle the arc that it replaces.
    entering = scores[np.ix_(cycle, rest)] - scores[cycle, heads[cycle]][:, None]
    leaving = scores[np.ix_(rest, cycle)]
    smaller = np.full((len(rest) + 1,) * 2, -np.inf)
    smaller[:-1, :-1] = scores[np.ix_(rest, rest)]
    smaller[-1, :-1], smaller[:-1, -1] = entering.max(0), leaving.max(1)
    solved = _contract(smaller)
    for position, node in enumerate(rest):
        outside = solved[position] < len(rest)
        heads[node] = rest[solved[position]] if outside else cycle[leaving[position].argmax()]
    heads[cycle[entering[:, solved[-1]].argmax()]] = rest[solved[-1]]
    return heads
