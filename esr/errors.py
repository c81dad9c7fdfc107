"""The errors that a user can act on. Each message names the cause and, where there is one, the fix."""


class EsrError(Exception):
    """Base of every error that esr raises on purpose."""


class UsageError(EsrError):
    """A setting is wrong, or settings contradict each other."""


class InputError(EsrError):
    """A file cannot be read or written."""


class RecordError(EsrError):
    """One record cannot be processed; its neighbours are not affected."""


class ModelError(EsrError):
    """A model cannot be found, downloaded, converted or trained."""
