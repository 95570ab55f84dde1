"""What is remembered about jobs between runs, by every worker that shares the database."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from research_agent.errors import ResearchError
from research_agent.jobs.clock import local_time, next_tick
from research_agent.jobs.storage import Storage

# Covers the tables and the JSON in them. Raise it with any change but a new table, which an older release
# leaves alone, and convert the older formats in `_prepare`.
FORMAT = 1

_SPENDING_KEPT_SECONDS = 31 * 86_400

_tables = sa.MetaData()
_format = sa.Table("research_format", _tables, sa.Column("format", sa.Integer, nullable=False))
_jobs = sa.Table(
    "research_jobs",
    _tables,
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer),  # none once the job has left its file
    sa.Column("schedule", sa.Text),
    sa.Column("timezone", sa.Text),
    sa.Column("next_run", sa.Double),
    sa.Column("extra_run", sa.Double),
    sa.Column("retried", sa.Integer, nullable=False, default=0),
    sa.Column("status", sa.Text, nullable=False, default="not_run"),
    sa.Column("last_run", sa.Double),
    sa.Column("cost_usd", sa.Double),
    sa.Column("report", sa.Text),
    sa.Column("error", sa.Text),
    sa.Column("unread", sa.JSON, nullable=False, default=[]),
    sa.Column("unsent", sa.JSON, nullable=False, default=[]),
    sa.Column("attempt", sa.JSON),
    sa.Column("baseline", sa.LargeBinary),
)
_texts = sa.Table(
    "research_texts",
    _tables,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("clauses", sa.LargeBinary, nullable=False),
)
_uses = sa.Table(
    "research_text_uses",
    _tables,
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True, index=True),
)
_spending = sa.Table(
    "research_spending",
    _tables,
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("attempt", sa.Text, nullable=False),
    sa.Column("moment", sa.Double, nullable=False),
    sa.Column("usd", sa.Double),  # none where the price is unknown
)
_history = sa.Table(
    "research_history",
    _tables,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("moment", sa.Double, nullable=False),
    sa.Column("times", sa.Integer, nullable=False, default=1),
    sa.Column("outcome", sa.JSON, nullable=False),
)
_origins = sa.Table(
    "research_origins",
    _tables,
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("origin", sa.JSON, nullable=False),
)

Key = tuple[str, str]  # the job file's id, and the job's name


@dataclass(frozen=True)
class Entry:
    file: str
    name: str
    schedule: str | None
    timezone: str | None
    next_run: float | None
    extra_run: float | None  # a retry, or a run asked for with --now
    retried: int
    status: str
    last_run: float | None
    cost_usd: float | None
    report: str | None
    error: str | None
    unread: list[dict[str, str]]
    unsent: list[dict[str, Any]]  # notices that the webhook has not accepted yet
    attempt: dict[str, Any] | None

    @property
    def key(self) -> Key:
        return self.file, self.name

    @property
    def due(self) -> float | None:
        return min(filter(None, [self.next_run, self.extra_run]), default=None)


_ENTRIES = sa.select(*(_jobs.c[field.name] for field in fields(Entry)))


class Ledger:
    def __init__(self, home: Path, *, local: bool = False) -> None:
        self.storage = Storage(home, local=local)
        self._prepare()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.storage.close()

    def register(
        self, file: str, schedules: Mapping[str, tuple[str | None, str | None]], origin: dict[str, str] | None = None
    ) -> None:
        """Takes note of a file's jobs, each with its cron and time zone. One that has left may come back as it was."""
        with self.storage.holding("register", file), self.storage.transaction() as db:
            db.execute(_origins.delete().where(_origins.c.file == file))
            db.execute(_origins.insert().values(file=file, origin=origin))
            rows = db.execute(_ENTRIES.where(_jobs.c.file == file))
            known = {row.name: (row.schedule, row.timezone) for row in rows}
            left = {"position": None, "schedule": None, "next_run": None, "extra_run": None}
            db.execute(_jobs.update().where(_jobs.c.file == file, _jobs.c.name.not_in(schedules)).values(left))
            for position, (name, (cron, zone)) in enumerate(schedules.items()):
                if name not in known:
                    db.execute(_jobs.insert().values(file=file, name=name))
                values: dict[str, Any] = {"position": position}
                if known.get(name) != (cron, zone):
                    tick = next_tick(cron, zone, time.time()) if cron else None
                    values |= {"schedule": cron, "timezone": zone, "next_run": tick}
                db.execute(_jobs.update().where(_is(_jobs, (file, name))).values(values))

    def origin(self, file: str) -> dict[str, str]:
        """The paths that the file was last loaded with. The first release kept only its id, which is often its path."""
        with self.storage.transaction() as db:
            return db.scalar(sa.select(_origins.c.origin).where(_origins.c.file == file)) or {"path": file}

    def has_worker(self, file: str) -> bool:
        return self.storage.is_held("serving", file)

    def forget(self, file: str) -> int:
        """Drops all that is kept about a file's jobs, and says how many there were."""
        with self.storage.holding("texts"), self.storage.transaction() as db:
            for table in (_uses, _history, _origins):
                db.execute(table.delete().where(table.c.file == file))
            db.execute(_texts.delete().where(~sa.exists().where(_uses.c.digest == _texts.c.digest)))
            return db.execute(_jobs.delete().where(_jobs.c.file == file)).rowcount

    def entries(self, file: str | None = None, *, with_former: bool = False) -> list[Entry]:
        query = _ENTRIES.order_by(_jobs.c.file, _jobs.c.position)
        query = query if with_former else query.where(_jobs.c.position.is_not(None))
        with self.storage.transaction() as db:
            return [Entry(*row) for row in db.execute(query if file is None else query.where(_jobs.c.file == file))]

    def entry(self, key: Key) -> Entry:
        with self.storage.transaction() as db:
            row = db.execute(_ENTRIES.where(_is(_jobs, key))).first()
        if row is None:
            raise ResearchError(f"The job {key[1]!r} was forgotten while it was in use. Start the command again.")
        return Entry(*row)

    def state(self, entry: Entry) -> dict[str, Any]:
        def shown(moment: float | None) -> str | None:
            return None if moment is None else local_time(moment, entry.timezone).isoformat(timespec="seconds")

        abandoned = entry.status == "running" and not self.storage.is_held("job", *entry.key)
        if abandoned:
            entry = self.entry(entry.key)  # it may just have ended
        return {
            "name": entry.name,
            "status": "interrupted" if abandoned and entry.status == "running" else entry.status,
            "last_run": shown(entry.last_run),
            "next_run": shown(entry.due),
            "cost_usd": entry.cost_usd,
            "report": entry.report,
            "error": entry.error,
            "unread": entry.unread,
            "file": entry.file,
        }

    def update(self, key: Key, **values: Any) -> None:
        if "baseline" in values:
            values["baseline"] = _pack(values["baseline"])
        with self.storage.transaction() as db:
            db.execute(_jobs.update().where(_is(_jobs, key)).values(values))

    def mark_queued(self, entry: Entry, now: float) -> None:
        """One run stands for every tick up to now. What another worker has changed meanwhile is left alone."""
        with self.storage.transaction() as db:
            job = _jobs.update().where(_is(_jobs, entry.key))
            if entry.schedule and entry.next_run and entry.next_run <= now:
                tick = next_tick(entry.schedule, entry.timezone, now)
                db.execute(job.where(_jobs.c.next_run == entry.next_run).values(next_run=tick))
            if entry.extra_run:
                db.execute(job.where(_jobs.c.extra_run == entry.extra_run).values(extra_run=None))

    def add_history(self, key: Key, outcome: dict[str, Any]) -> None:
        """Runs in a row with one outcome share an entry, or a frequent job would bury its reports."""
        with self.storage.transaction() as db:
            last = db.execute(_newest_first(key).limit(1)).first()
            if last and last.outcome == outcome:
                again = _history.update().where(_history.c.id == last.id)
                db.execute(again.values(moment=time.time(), times=last.times + 1))
            else:
                db.execute(_history.insert().values(file=key[0], name=key[1], moment=time.time(), outcome=outcome))

    def history(self, key: Key, limit: int | None = None) -> list[dict[str, Any]]:
        with self.storage.transaction() as db:
            rows = db.execute(_newest_first(key).limit(limit))
            return [row.outcome | {"moment": row.moment, "times": row.times} for row in rows]

    def baseline(self, key: Key) -> Any:
        with self.storage.transaction() as db:
            return _unpack(db.scalar(sa.select(_jobs.c.baseline).where(_is(_jobs, key))))

    def text(self, digest: str) -> Any:
        with self.storage.transaction() as db:
            return _unpack(db.scalar(sa.select(_texts.c.clauses).where(_texts.c.digest == digest)))

    def digests(self, key: Key) -> set[str]:
        """Of the texts that are kept for a job."""
        with self.storage.transaction() as db:
            return set(db.scalars(sa.select(_uses.c.digest).where(_is(_uses, key))))

    def keep_texts(self, key: Key, digests: Collection[str], read: Callable[[str], Any]) -> None:
        """Stores each text that no job has stored yet."""
        with self.storage.holding("texts"):
            with self.storage.transaction() as db:
                if new := set(digests) - self.digests(key):
                    db.execute(_uses.insert(), [{"file": key[0], "name": key[1], "digest": d} for d in new])
                missing = set(digests) - set(db.scalars(sa.select(_texts.c.digest)))
            for digest in missing:
                packed = _pack(read(digest))
                with self.storage.transaction() as db:
                    db.execute(_texts.insert().values(digest=digest, clauses=packed))

    def drop_texts(self, key: Key, *, but: Collection[str]) -> None:
        with self.storage.holding("texts"), self.storage.transaction() as db:
            for digest in self.digests(key) - set(but):
                db.execute(_uses.delete().where(_is(_uses, key), _uses.c.digest == digest))
                unused = ~sa.exists().where(_uses.c.digest == digest)
                db.execute(_texts.delete().where(_texts.c.digest == digest, unused))

    def add_spending(self, file: str, attempt: str, run: str, usd: float | None) -> None:
        """A run that is resumed or read again counts once."""
        with self.storage.transaction() as db:
            db.execute(_spending.delete().where(_spending.c.moment < time.time() - _SPENDING_KEPT_SECONDS))
            if not db.execute(_spending.update().where(_spending.c.run == run).values(usd=usd)).rowcount:
                db.execute(_spending.insert().values(run=run, file=file, attempt=attempt, moment=time.time(), usd=usd))

    def spent_since(self, file: str, moment: float) -> float:
        query = sa.select(sa.func.sum(_spending.c.usd)).where(_spending.c.file == file, _spending.c.moment >= moment)
        with self.storage.transaction() as db:
            return float(db.scalar(query) or 0)

    def cost_of(self, attempt: str) -> float | None:
        """None where no price is known."""
        with self.storage.transaction() as db:
            amounts = list(db.scalars(sa.select(_spending.c.usd).where(_spending.c.attempt == attempt)))
        known = [amount for amount in amounts if amount is not None]
        return None if amounts and not known else round(sum(known, 0.0), 6)

    def _prepare(self) -> None:
        with self.storage.holding("format"), self.storage.transaction() as db:
            found = db.scalar(sa.select(_format.c.format)) if sa.inspect(db).has_table(_format.name) else None
            if found and found > FORMAT:
                raise ResearchError(
                    f"Cannot use {self.storage.name}: it has format {found}, from a newer research-agent, and this "
                    f"one reads up to format {FORMAT}. Upgrade research-agent."
                )
            _tables.create_all(db)
            if found is None:
                db.execute(_format.insert().values(format=FORMAT))


def _is(table: sa.Table, key: Key) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.file == key[0], table.c.name == key[1])


def _newest_first(key: Key) -> sa.Select[Any]:
    return _history.select().where(_is(_history, key)).order_by(_history.c.id.desc())


def _pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value).encode())


def _unpack(packed: bytes | None) -> Any:
    try:
        return packed and json.loads(zlib.decompress(packed))
    except zlib.error as error:
        raise ResearchError("What a job compares with is damaged. Run `research jobs --forget FILE`.") from error
