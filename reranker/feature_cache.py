"""Model features kept on disk, so that another search over the same pools runs no model."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import msgspec

from esr.models.cache import cache_folder, stamp
from esr.progress import track
from esr.protocols import Feature
from esr.record import Record

FILE = "features.sqlite"


def cached_values(name: str, feature: Feature, model: str, records: Sequence[Record]) -> list[Sequence[float]]:
    """Each record's values. The cache holds hashes and numbers, and no text."""
    signature, found = [name, model, stamp(model.partition("@")[0])], list[Sequence[float]]()
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / FILE, timeout=60, isolation_level=None)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS pools (key BLOB PRIMARY KEY, scores BLOB)")
        for record in track(records, name, len(records)):
            pool = [signature, record.text, [candidate.text for candidate in record.candidates or []]]
            key = hashlib.sha256(msgspec.json.encode(pool)).digest()
            if not (row := database.execute("SELECT scores FROM pools WHERE key = ?", [key]).fetchone()):
                row = [msgspec.json.encode([round(float(value), 6) for value in feature.values(record)])]
                database.execute("INSERT OR REPLACE INTO pools VALUES (?, ?)", [key, row[0]])
            found.append(msgspec.json.decode(row[0]))
    return found
