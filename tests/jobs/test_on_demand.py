import threading

import pytest

from research_agent.errors import ResearchError
from research_agent.jobs.ledger import Ledger
from research_agent.jobs.on_demand import run_now

pytestmark = pytest.mark.slow


def test_a_stopped_run_is_interrupted_and_its_cut_answer_is_not_kept(model, docs, job_file, batch, states, ws, hook):
    batch(path := job_file({"rerun": "always", "webhook": hook.url}))
    stop, key = threading.Event(), (str(path), "refunds")
    model.fault = lambda request: stop.set()
    with Ledger(ws.home) as ledger:
        with pytest.raises(ResearchError, match="was stopped"):
            run_now(ws, ledger.entry(key), stop)
        assert (states()["refunds"]["status"], hook.received) == ("interrupted", [])
        run_now(ws, ledger.entry(key), threading.Event())
        assert [run["status"] for run in ledger.history(key)] == ["unchanged", "new"]
        assert [run["status"] for run in ws.runs()] == ["complete", "partial", "complete"]
        ledger.forget(str(path))
        assert ledger.history(key) == []
