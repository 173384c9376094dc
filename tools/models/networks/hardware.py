"""Where a network runs, and in what precision."""

import os
from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Hardware:
    device: str = "cpu"
    precision: torch.dtype = torch.float32


def best_hardware() -> Hardware:
    """bfloat16 is twice as fast as float32 where a CPU has it. int8 would be faster still, but it ruins DeBERTa."""
    if torch.cuda.is_available():
        return Hardware("cuda", torch.float16)
    if torch.backends.mps.is_available():
        return Hardware("mps")
    if _cpu_has_bfloat16():
        for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(name, "32")  # a kernel for every length of text adds up to 1 GB
        return Hardware("cpu", torch.bfloat16)
    return Hardware()


def _cpu_has_bfloat16() -> bool:
    is_supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)  # private, so a release may lack it
    return is_supported is not None and is_supported()
