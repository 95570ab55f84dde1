import httpx2
import pytest

from research_agent.errors import ResearchError
from research_agent.web.server import WebServer

pytestmark = pytest.mark.slow


def test_every_route_needs_the_token_and_our_own_host_and_origin(serve):
    site = serve()
    with httpx2.Client(base_url=site.client.base_url, trust_env=False) as stranger:
        for address in ("/", "/?token=wrong", "/?token=토큰", "/documents", "/runs", "/jobs", "/static/app.js"):
            assert stranger.get(address).status_code == 403
        refusal = stranger.post("/runs", data={"question": "What is the refund period?"})
    assert refusal.status_code == 403
    assert "Open the address that `research serve` printed" in refusal.text

    port = site.client.base_url.port
    for host in ("example.com", f"localhost.example.com:{port}", "192.0.2.1"):
        assert site.get(site.url, headers={"Host": host}).status_code == 403
    assert site.get(site.url, headers={"Host": f"localhost:{port}"}).status_code == 200
    for origin in ("http://example.com", "null", f"http://127.0.0.1:{port + 1}"):
        assert site.post("/sync", data={"corpus": "docs"}, headers={"Origin": origin}).status_code == 403


def test_responses_allow_only_our_own_script_and_hide_the_token_from_it(serve):
    site = serve()
    response = site.get(site.url)
    assert site.url.startswith("http://127.0.0.1:")
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in response.headers["content-security-policy"]
    assert response.headers["set-cookie"].endswith("HttpOnly; SameSite=Strict")
    assert site.url.partition("token=")[2] not in response.text
    assert "research ingest FOLDER" in response.text


def test_no_file_outside_the_corpus_is_served(serve, folder, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("The vault code is 4711.")
    docs = folder({"policy.txt": "Refunds take 30 days."})
    (docs / "link.txt").symlink_to(secret)
    site = serve(docs)
    assert "Refunds take 30 days." in site.get("/document", params={"source": "policy.txt"}).text
    for source in ("../secret.txt", str(secret), "link.txt", "policy.txt/../../secret.txt"):
        response = site.get("/document", params={"source": source})
        assert (response.status_code, "4711" in response.text) == (404, False)
    for address in ("/static/..%2Flabels.yaml", "/static/words.yaml", "/runs/..%2Fsecret.txt/export/html"):
        assert site.get(address).status_code == 404
    assert site.post("/sync", data={"corpus": str(tmp_path)}).status_code == 404


def test_a_port_in_use_is_explained(serve, out):
    site = serve()
    with pytest.raises(ResearchError, match=r"Cannot listen on 127\.0\.0\.1:\d+ \(.*in use\)\. Choose another --port"):
        WebServer(site.ws, out, "127.0.0.1", site.client.base_url.port)
