"""onnxruntime's execution providers: what a network can run on."""

import os
from dataclasses import dataclass

import onnxruntime

from app.errors import FamiliarError


@dataclass(frozen=True)
class Provider:
    name: str  # as users type it
    key: str  # as onnxruntime knows it
    source: str  # the build of onnxruntime that has it


CPU = Provider("cpu", "CPUExecutionProvider", "every build")
PROVIDERS = {
    provider.name: provider
    for provider in (
        CPU,
        Provider("cuda", "CUDAExecutionProvider", "the package onnxruntime-gpu"),
        Provider("coreml", "CoreMLExecutionProvider", "the package for macOS"),
        Provider("openvino", "OpenVINOExecutionProvider", "the package onnxruntime-openvino"),
    )
}


def find_provider(name: str | None) -> Provider:
    """With no name: the one in FAMILIAR_PROVIDER, or the CPU."""
    name = (name or os.environ.get("FAMILIAR_PROVIDER", "")).strip().lower() or CPU.name
    if (provider := PROVIDERS.get(name)) is None:
        raise FamiliarError(
            f"There is no provider {name!r}.", f"Set FAMILIAR_PROVIDER to one of {', '.join(PROVIDERS)}."
        )
    if provider.key not in (available := onnxruntime.get_available_providers()):
        here = " or ".join(each.name for each in PROVIDERS.values() if each.key in available)
        raise FamiliarError(
            f"This onnxruntime has no {name} provider, which comes with {provider.source}.",
            f"Install that in its place, or choose the provider {here}.",
        )
    return provider
