import pytest


@pytest.fixture
def research(ws, folder, out):
    return lambda files, question, **options: ws.research(question, docs=folder(files), out=out, **options).to_dict()
