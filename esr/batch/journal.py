"""The finished records of a run, kept beside its output so that the same command can go on from them."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import msgspec
from filelock import FileLock, Timeout

from esr.batch.inputs import Inputs
from esr.errors import InputError, UsageError
from esr.files import json_line, publish
from esr.progress import log
from esr.protocols import Runtime
from esr.record import Record, Settings

_FIRST_CHUNK = 4_000
_CHUNK = 50_000
_CHUNK_RECORDS = 512


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Work that a kill may lose: seconds at first, and then enough characters for the models to batch well."""
    chunk: list[Record] = []
    size, limit = 0, _FIRST_CHUNK
    for record in records:
        chunk.append(record)
        if (size := size + len(record.text)) >= limit or len(chunk) == _CHUNK_RECORDS:
            yield chunk
            chunk, size, limit = [], 0, min(2 * limit, _CHUNK)
    if chunk:
        yield chunk


def fingerprint(inputs: Inputs, settings: Mapping[str, Any], *call: object) -> str:
    """A digest of all that the results depend on: the call, the inputs' content, the models, and the code."""
    from esr.models.runtime import engine_settings

    device = engine_settings(Runtime(settings["device"]))["device"]
    given = [inputs.fields, inputs.combined, inputs.summary, [file.name for file in inputs.files], settings, call]
    digest = hashlib.sha256(repr([given, device, version("ctranslate2")]).encode())
    for path in [*inputs.paths, *_model_files(settings), *_package_files()]:
        with suppress(OSError), path.open("rb") as file:  # An unreadable input fails later, under its own name.
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _model_files(settings: Mapping[str, Any]) -> Iterator[Path]:
    """The files of every setting that names a file or a folder, as `FOLDER` or `name:FILE`."""
    for name, value in settings.items():
        for spec in [] if name in Settings.__struct_fields__ else value if isinstance(value, list) else [value]:
            for path in filter(None, (str(spec), str(spec).partition(":")[2])):
                found = sorted(Path(path).iterdir()) if os.path.isdir(path) else [Path(path)]
                yield from filter(os.path.isfile, found)


def _package_files() -> Iterator[Path]:
    """The code and weights of esr and of every installed stage."""
    groups = [group for group in entry_points().groups if group.startswith("esr.")]
    packages = {entry.module.partition(".")[0] for group in groups for entry in entry_points(group=group)}
    for spec in filter(None, map(find_spec, sorted({"esr", *packages}))):
        found = [path for folder in spec.submodule_search_locations or [] for path in Path(folder).rglob("*")]
        yield from sorted(path for path in found or [Path(str(spec.origin))] if path.suffix != ".pyc")


class Journal:
    """JSON Lines, named after the output and the run's fingerprint. No other run can take it for its own."""

    def __init__(self, output: Path, fingerprint: str) -> None:
        self.output, self.fingerprint = output, fingerprint
        self.path = output.with_name(f"{output.name}.{fingerprint}.partial")
        self._lock = FileLock(self.path.with_suffix(".lock"), timeout=0)

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except Timeout:
            raise UsageError(f"The same command is still writing {self.output}. Wait for it, or stop it.") from None
        except OSError as error:
            raise self._failure(error) from error
        for other in self.output.parent.glob(f"{glob.escape(self.output.name)}.{'?' * 12}.partial"):
            if other != self.path:
                log.warning("%s is from other input, settings or models, and is not resumed. You may delete it.", other)
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None or (self.path.exists() and not self.path.stat().st_size):
            self.path.unlink(missing_ok=True)
        elif self.path.exists():
            log.info("The finished records are kept in %s. The same command goes on from there.", self.path)
        self._lock.release()
        self.path.with_suffix(".lock").unlink(missing_ok=True)

    def results(self, compute: Callable[[int], Iterable[Record]]) -> Iterator[Record]:
        """The kept records, and then those of `compute`, which is told how many to skip."""
        decoder, kept, end = msgspec.json.Decoder(Record), 0, 0
        try:
            with self.path.open("a+b") as file:
                file.seek(0)
                with suppress(msgspec.DecodeError):  # A kill, a full disk or a power cut tore the line.
                    while (line := file.readline()).endswith(b"\n"):
                        yield decoder.decode(line)
                        kept, end = kept + 1, end + len(line)
                file.truncate(end)
                if kept:
                    log.info("Resuming after %s records.", f"{kept:,}")
                for record in compute(kept):
                    file.write(line := f"{json_line(record)}\n".encode())
                    file.flush()
                    yield decoder.decode(line)  # As a resumed run would see it.
        except OSError as error:
            raise self._failure(error) from error

    def publish(self) -> None:
        """Become the output, which then needs no second copy."""
        publish(self.path, self.output)

    def _failure(self, error: OSError) -> InputError:
        return InputError(f"Cannot write {self.output}: {error.strerror}.")
