import pytest
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.errors import InputError
from tellapart.tools.models.names import server_name


@pytest.fixture(autouse=True)
def no_addresses(monkeypatch):
    for variable in ("OPENAI_BASE_URL", "OLLAMA_HOST", "ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)


@pytest.mark.parametrize("name", ["default", "small", "starter-135m", "C:\\models\\a.gguf", "hf:owner/repo/file.gguf"])
def test_a_local_model_is_no_server(name):
    assert server_name(name) is None


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("openai:gpt-4o", "https://api.openai.com/v1"),
        ("openai:org/model@http://127.0.0.1:8000", "http://127.0.0.1:8000/v1"),
        ("ollama:llama3:8b", "http://127.0.0.1:11434/v1"),
        ("anthropic:claude-sonnet-5", "https://api.anthropic.com"),
    ],
)
def test_a_server_has_an_address(name, url):
    assert server_name(name).url == url


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        (":8080", "http://127.0.0.1:8080/v1"),
        ("[::]:8080", "http://[::1]:8080/v1"),
        ("https://ollama.example/base/", "https://ollama.example/base/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert server_name("ollama:any").url == url


def test_model_options_are_json():
    assert Settings.load(model_options='{"seed": null}').model_options == {"seed": None}


@pytest.mark.parametrize(
    "options",
    [
        {"api_key": "sk-1"},
        {"default_headers": {"X-Api-Key": "1"}},
        {"mcp_servers": [{"authorization_token": "1"}]},
        {"base_url": "x"},
    ],
)
def test_model_options_hold_no_key_and_no_address(options):
    with pytest.raises(InputError, match=r"TELLAPART_API_KEY|NAME@URL"):
        Settings.load(model_options=options)


@pytest.mark.parametrize("address", ["me:secret@127.0.0.1", ":secret@127.0.0.1", "127.0.0.1?key=secret"])
def test_an_address_holds_no_key(address):
    with pytest.raises(InputError, match="TELLAPART_API_KEY"):
        server_name(f"openai:any@http://{address}")
