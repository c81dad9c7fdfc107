"""What the features that run on PyTorch share. That is imported only when one of them first scores."""

from functools import cached_property
from typing import Any

from esr.models import hub
from esr.protocols import Runtime


class TorchFeature:
    """The argument names another model than `default`."""

    default: str
    architecture: str

    def __init__(self, argument: str | None, runtime: Runtime) -> None:
        self.argument, self._runtime = argument or self.default, runtime

    @cached_property
    def _model(self) -> Any:
        import torch

        from esr.models.pretrained import load_pretrained

        on_gpu = self._runtime.device == "cuda" or (self._runtime.device == "auto" and torch.cuda.is_available())
        torch.set_num_threads(self._runtime.cpu_threads)
        dtype = torch.float16 if on_gpu else torch.float32
        model = load_pretrained(hub.fetch(self.argument), self.architecture, dtype=dtype)
        return model.eval().requires_grad_(False).to("cuda" if on_gpu else "cpu")
