import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from filelock import FileLock

from research_agent import ResearchError, Workspace, encoders
from research_agent.encoders import clock, probes
from research_agent.encoders.adapters import ADAPTERS
from research_agent.encoders.cache import GRAPH, MANIFEST, TOKENIZER, UnsoundError, folder_of, opened, scratch_for
from research_agent.encoders.onnx_encoder import OnnxEncoder
from research_agent.settings import Settings
from research_agent.verify.entailment import MULTILINGUAL

EMBEDDER, RERANKER = encoders.EMBEDDERS[False], encoders.RERANKERS[False]
FILES = ["*.json", "model.safetensors"]


def test_every_default_model_is_pinned():
    names = {*encoders.EMBEDDERS.values(), *encoders.RERANKERS.values(), *ADAPTERS}
    names |= {encoders.FORMER_EMBEDDER, encoders.ENGLISH_ENTAILMENT, encoders.LARGE_ENGLISH_ENTAILMENT, MULTILINGUAL}
    assert names == set(probes.KNOWN)


@pytest.mark.parametrize("name", probes.KNOWN)
def test_a_default_models_paths_fit_windows(name, tmp_path):
    from huggingface_hub._local_folder import get_local_download_paths

    folder = folder_of("embedder", name, tmp_path)
    download = get_local_download_paths(scratch_for(folder) / "hub", "model.safetensors").incomplete_path("f" * 64)
    usual_cache, unique_part = r"C:\Users\a-twenty-letter-name\AppData\Local\research-agent\Cache", ".12345678"
    for path in (download, folder / f"{MANIFEST}.1234567"):
        assert len(f"{usual_cache}/{path.relative_to(tmp_path)}{unique_part}") < 260


def test_the_clock_of_the_time_limits_stands_while_a_model_loads():
    with clock.stopped():
        reading = clock.now()
        sum(range(10**5))
        assert clock.now() == reading
    assert clock.now() >= reading


def test_quantization_gives_onnxruntimes_own_numbers(tmp_path):
    import onnx
    import onnx.parser
    from onnxruntime import InferenceSession
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from research_agent.encoders.quantization import quantize

    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["": 17]>
        tiny (int64[n] ids) => (float[n, 3] out) {
            rows = Gather(table, ids)
            hidden = MatMul(rows, first)
            out = Gemm<alpha=1.0, beta=1.0, transB=1>(hidden, last, bias)
        }""")
    random = np.random.default_rng(0)
    shapes = {"table": (50, 16), "first": (16, 8), "last": (3, 8), "bias": (3,)}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    weights["first"][:, 2] = 0
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, weights.values(), weights))
    onnx.save(model, tmp_path / "float")
    quantize_dynamic(
        tmp_path / "float", tmp_path / "int8", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
    )
    quantize(model.graph, "int8")
    theirs, ours = (
        InferenceSession(graph).run(None, {"ids": np.arange(50)})[0]
        for graph in (tmp_path / "int8", model.SerializeToString())
    )
    assert np.allclose(theirs, ours, atol=1e-5)


@pytest.mark.parametrize(("precision", "is_kept"), [("int8", False), ("int8 by token", True), ("mostly int8", True)])
def test_a_small_token_beside_a_huge_one_is_lost_only_in_plain_int8(precision, is_kept):
    import onnx.parser
    from onnxruntime import InferenceSession

    from research_agent.encoders.quantization import quantize

    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["": 17]>
        tiny (float[n, 16] tokens) => (float[n, 4] out) { out = MatMul(tokens, last) }""")
    random = np.random.default_rng(0)
    last, tokens = (random.normal(size=shape).astype(np.float32) for shape in ((16, 4), (2, 16)))
    tokens[0] *= 1_000
    model.graph.initializer.append(onnx.numpy_helper.from_array(last, "last"))
    quantize(model.graph, precision)
    [out] = InferenceSession(model.SerializeToString()).run(None, {"tokens": tokens})
    assert np.allclose(out[1], tokens[1] @ last, atol=0.2) == is_kept


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "name"), [("embedder", EMBEDDER), ("cross_encoder", RERANKER)])
def test_a_model_with_no_vocabulary_or_half_a_graph_is_unsound(copy_model, tmp_path, kind, name):
    wordless = copy_model(kind, name, tmp_path / "a", vocabulary=False)
    with pytest.raises(UnsoundError, match="not the known ones"):
        opened(kind, name, wordless)
    with pytest.raises(UnsoundError, match="one word from another"):
        opened(kind, "somebody/unknown-model", wordless)
    cut = copy_model(kind, name, tmp_path / "b")
    assert opened(kind, name, cut)
    os.truncate(cut / GRAPH, 10**6)
    with pytest.raises(UnsoundError):
        opened(kind, name, cut)


@pytest.mark.slow
def test_a_bad_cache_and_its_vectors_heal_and_leftovers_go(copy_model, tmp_path, home, folder):
    docs = folder({"people.md": "Mara Lind runs the company.", "orders.md": "Orders ship within 2 business days."})
    bad = copy_model("embedder", EMBEDDER, tmp_path / "before", vocabulary=False)
    sizes = [(bad / name).stat().st_size for name in (GRAPH, TOKENIZER)]
    (bad / MANIFEST).write_text(json.dumps(json.loads((bad / MANIFEST).read_bytes()) | {"checked": sizes}))
    with Workspace(home, cache=tmp_path / "before") as ws:
        ws.ingest(docs)
    [store] = home.glob("corpora/*/library.db")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("DELETE FROM meta WHERE name = 'vectors_checked'")
        before = set(db.execute("SELECT * FROM vectors"))

    bad = copy_model("embedder", EMBEDDER, tmp_path / "cache", vocabulary=False)
    leftovers = [bad.with_name(f".export-{name}") for name in (f"{bad.name}.1", "other.2", "old", "busy.3")]
    for each in leftovers:
        (each / "hub").mkdir(parents=True)
        os.utime(each, (0, 0))
    with FileLock(bad.with_name("busy.lock")), Workspace(home, cache=tmp_path / "cache", rerank=False) as ws:
        ws.ingest(docs)
        assert ws.search("Who is the chief executive?")[0].source == "people.md"
    with closing(sqlite3.connect(store)) as db:
        after = set(db.execute("SELECT * FROM vectors"))
    assert len(after) == 2 and not after & before
    assert [each.exists() for each in leftovers] == [False, False, False, True]
    usual = encoders.embedder(EMBEDDER, Settings())
    assert probes.agree("embedder", probes.outputs("embedder", OnnxEncoder(bad)), probes.outputs("embedder", usual))


@pytest.mark.slow
def test_a_chosen_model_is_exported_unless_its_download_lacks_the_vocabulary(tmp_path):
    fetch = f"import huggingface_hub as h; h.snapshot_download({RERANKER!r}, local_dir='model', allow_patterns={FILES})"
    subprocess.run([sys.executable, "-I", "-c", fetch], cwd=tmp_path, check=True)  # outside the guard on connections
    settings, pairs = Settings(cache=tmp_path / "cache"), [("When must I pay?", "Invoices are due in two weeks.")]
    exported = encoders.cross_encoder(str(tmp_path / "model"), settings)
    on_torch = encoders.cross_encoder(str(tmp_path / "model"), settings.changed(device="cpu:0"))
    assert isinstance(exported, OnnxEncoder) and not isinstance(on_torch, OnnxEncoder)
    assert np.abs(exported.logits(pairs) - on_torch.logits(pairs)).max() < 1
    (tmp_path / "model" / "tokenizer.json").unlink()
    with pytest.raises(ResearchError, match="one word from another"):
        encoders.cross_encoder(str(tmp_path / "model"), settings)
    assert len([each for each in (tmp_path / "cache" / "models").iterdir() if each.is_dir()]) == 1


@pytest.mark.parametrize(("status", "asks_for_the_latest"), [(503, False), (429, False), (404, True)])
def test_only_a_hub_that_lacks_the_pinned_revision_is_asked_for_another(status, asks_for_the_latest, tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        download = "from research_agent.encoders import EMBEDDERS, hub; hub.download(EMBEDDERS[False])"
        subprocess.run([sys.executable, "-c", download], env=os.environ | own, capture_output=True, check=False)
        server.shutdown()
    of_models = [path for path in asked if "/api/models/" in path]
    assert of_models and any("/revision/" not in path for path in of_models) == asks_for_the_latest
