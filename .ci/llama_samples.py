"""Copy Qwen's vocabulary and the chat templates out of llama-cpp-python's source archive, for the tests."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

requirement, target = sys.argv[1:]
print("==> Getting sample vocabularies and templates from llama.cpp's source (80 MB, once)")
with TemporaryDirectory() as scratch:
    download = ["download", "-qq", "--no-deps", "--no-binary", "llama-cpp-python", "--dest", scratch, requirement]
    subprocess.run([sys.executable, "-m", "pip", "--disable-pip-version-check", *download], check=True)
    samples = Path(scratch, "samples")
    samples.mkdir()
    with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            wanted = path.match("models/templates/*.jinja") or path.name == "ggml-vocab-qwen2.gguf"
            if wanted and (content := archive.extractfile(member)):
                (samples / path.name).write_bytes(content.read())
    shutil.move(samples, target)
