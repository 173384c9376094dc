"""Downloads, through Hugging Face's real client."""

import io
import json

import pandas as pd
import pytest
from huggingface_hub import constants, file_download
from support.hub import Hub, file_answer
from support.servers import Answer
from tellapart.tools.errors import InputError, ModelUnavailable
from tellapart.tools.models.hub import fetch_folder
from tellapart.tools.models.hub_tables import fetch_table
from tellapart.tools.models.weights import best_available, fingerprint, model_file, starter_path

MODEL = {"config.json": b"{}", "chat_template.jinja": b"{{ 1 }}", "model.safetensors": b"weights", "onnx/a.json": b"[]"}
SPLIT = {"m-00001-of-00002.gguf": b"one", "m-00002-of-00002.gguf": b"two"}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with Hub() as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(file_download, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("TELLAPART_MODELS", str(tmp_path / "models"))
        yield server


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_model_comes_with_its_template_and_only_once(hub):
    hub.repositories["a/b"] = MODEL
    folder = fetch_folder("a/b", offline=False)
    assert names(folder) == ["chat_template.jinja", "config.json", "model.safetensors"]
    hub.seen.clear()
    assert fetch_folder("a/b", offline=False) == folder
    assert hub.seen == []


def test_a_gated_repository_names_the_licence_and_the_token(hub):
    hub.repositories["a/b"] = MODEL
    hub.gated.add("a/b")
    with pytest.raises(ModelUnavailable, match=r"licence.*HF_TOKEN"):
        fetch_folder("a/b", offline=False)


def test_a_download_that_was_cut_short_is_finished_later(hub):
    hub.repositories["a/b"] = MODEL
    hub.fault = lambda seen: Answer("", 403) if seen.method == "GET" and "safetensors" in seen.path else None
    with pytest.raises(ModelUnavailable):
        fetch_folder("a/b", offline=False)
    hub.fault = lambda _: Answer("", 403)
    with pytest.raises(ModelUnavailable):
        fetch_folder("a/b", offline=False)
    hub.fault = None
    assert "model.safetensors" in names(fetch_folder("a/b", offline=False))


def test_a_large_download_says_its_size_before_it_starts(hub, caplog):
    hub.repositories["a/b"] = {"m.gguf": b"x"}
    answers = {"HEAD": file_answer(b"x", length=2_500_000_000), "GET": Answer("", 403)}
    hub.fault = lambda seen: answers[seen.method] if "resolve" in seen.path else None
    with pytest.raises(ModelUnavailable):
        model_file("hf:a/b/m.gguf")
    assert "2.5 GB" in caplog.text


def test_every_part_of_a_split_model_is_fetched_and_fingerprinted(hub):
    hub.repositories["a/b"] = SPLIT
    first = model_file("hf:a/b/m-00002-of-00002.gguf")
    assert first.name == "m-00001-of-00002.gguf"
    before = fingerprint(first)
    first.with_name("m-00002-of-00002.gguf").write_bytes(b"another")
    assert fingerprint(first) != before


def test_a_wrong_file_name_is_answered_with_the_right_ones(hub):
    hub.repositories["a/b"] = SPLIT
    with pytest.raises(ModelUnavailable, match=r"Name one of: m-00001-of-00002\.gguf\.$"):
        model_file("hf:a/b/m.gguf")


def test_a_missing_part_on_disk_is_named(tmp_path):
    first = tmp_path / "m-00001-of-00002.gguf"
    first.write_bytes(b"one")
    with pytest.raises(InputError, match=r"00002-of-00002.*split model"):
        model_file(str(first))


def test_the_best_model_that_can_be_had_stands_in(hub):
    starter_path("starter").parent.mkdir()
    starter_path("starter").touch()
    assert best_available(offline=False).name == "starter"
    starter_path("small").touch()
    assert "`small`" in best_available(offline=False).warning
    hub.repositories["Qwen/Qwen3-4B-GGUF"] = {"Qwen3-4B-Q4_K_M.gguf": b"weights"}
    assert best_available(offline=False).warning is None


def encoded(suffix, *texts):
    frame = pd.DataFrame({"a": texts})
    if suffix == "parquet":
        buffer = io.BytesIO()
        frame.to_parquet(buffer)
        return buffer.getvalue()
    return frame.to_csv(index=False).rstrip().encode()


@pytest.mark.parametrize(("suffix", "read"), [("parquet", pd.read_parquet), ("csv", pd.read_csv)])
def test_all_shards_of_a_data_set_are_read(hub, caplog, suffix, read):
    hub.repositories["a/b"] = {
        f"data/train-00000-of-00002.{suffix}": encoded(suffix, "one", "two"),
        f"data/train-00001-of-00002.{suffix}": encoded(suffix, "three"),
        f"data/test-00000-of-00001.{suffix}": encoded(suffix, "four"),
    }
    assert read(fetch_table("a/b"))["a"].tolist() == ["one", "two", "three"]
    assert "leaving out data/test" in caplog.text
    assert fetch_table("a/b", offline=True).exists()


def test_a_data_set_may_be_one_json_file(hub):
    hub.repositories["a/b"] = {"README.md": b"#", "pairs.json": b'[{"a": "one"}]'}
    assert json.loads(fetch_table("a/b").read_text()) == [{"a": "one"}]
