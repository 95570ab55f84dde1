"""Finds vectors made by a damaged copy of the embedder, which earlier versions could leave in the models' cache."""

from __future__ import annotations

import logging

from research_agent import encoders
from research_agent.errors import ModelError
from research_agent.library import vectors
from research_agent.library.chroma import Chroma
from research_agent.library.parsing import for_models
from research_agent.library.store import Store, advance, load_passages
from research_agent.settings import Settings

_SAME = 0.9  # a cosine; one model on two processors gives over 0.98

log = logging.getLogger(__name__)


def drop_unsound_vectors(store: Store, chroma: Chroma, settings: Settings) -> None:
    """Once for each corpus, its oldest and newest passages are embedded again and compared."""
    with store.read() as db:
        if db.execute("SELECT 1 FROM meta WHERE name = 'vectors_checked'").fetchone():
            return
        name = vectors.embedder_name(db, settings, vectors.korean_share(db))
        query = "SELECT p.id, v.vector FROM passages p JOIN vectors v ON v.key = p.vector ORDER BY p.id {} LIMIT 1"
        stored = dict(row for order in ("ASC", "DESC") for row in db.execute(query.format(order)))
        if stored and not vectors.usable(db, name):
            return
        texts = [for_models(passage) for passage in load_passages(db, list(stored))]
        kept = [vectors.as_matrix([blob])[0] for blob in stored.values()]
    try:
        fresh = list(encoders.embedder(name, settings).embed(texts, "document")) if texts else []
    except ModelError:
        return  # whoever needs the model next says so
    is_sound = all(old.shape == new.shape and old @ new >= _SAME for old, new in zip(kept, fresh, strict=True))
    if not is_sound:
        log.warning("The stored vectors came from a damaged model, and will be made again.")
        chroma.erase()
    with store.write() as db:
        if not is_sound:
            db.execute("DELETE FROM vectors")
            advance(db, "vector_generation")
        db.execute("INSERT OR IGNORE INTO meta VALUES ('vectors_checked', 1)")
