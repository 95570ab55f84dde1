"""Themes over a large ticket file with planted topics: agreement with them, time and peak memory."""

import csv
import io
import random
import resource
import sys
import time
from collections import Counter

from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace
from research_agent.settings import Settings
from research_agent.tables.themes import group_by_theme

# Each topic's share of the rows, and ways to say it. Model-written, as are the openings and endings.
TOPICS = {
    "en": [
        (30, "I cannot log in to my account|My password is never accepted|The sign-in page rejects my password"),
        (25, "The app crashes when it starts|The app freezes and then closes|After the update the app keeps crashing"),
        (20, "My parcel has not arrived|Delivery is a week late|The courier never brought the package"),
        (15, "I was charged twice|My card was billed two times|There is a double charge on my statement"),
        (10, "The shirt is the wrong size|The shoes are too small|The jacket does not fit, the size runs small"),
    ],
    "ko": [
        (30, "로그인이 되지 않습니다|비밀번호를 입력해도 로그인에 실패합니다|계정에 접속할 수가 없어요"),
        (25, "배터리가 너무 빨리 닳아요|충전해도 배터리가 금방 방전됩니다|배터리가 반나절도 못 갑니다"),
        (20, "배송이 너무 늦어요|택배가 아직 도착하지 않았습니다|배송이 일주일째 지연되고 있습니다"),
        (15, "결제가 두 번 되었습니다|카드 요금이 중복으로 청구됐어요|같은 금액이 이중 결제되었습니다"),
        (10, "옷 사이즈가 맞지 않아요|신발 사이즈가 너무 작습니다|바지 치수가 표기보다 작아요"),
    ],
}
FRAMES = {
    "en": (
        "|Hello. |Hi team, |Again: |Sorry to bother you. ",
        "| Please help.| This is urgent.| Thanks.",
        "Order",
        "{} at branch {}",
    ),
    "ko": (
        "|안녕하세요. |문의드립니다. |죄송하지만 ",
        "| 확인 부탁드립니다.| 급합니다.| 감사합니다.",
        "주문",
        "{1}호점에서 {0}",
    ),
}


def tickets(language: str, count: int) -> list[tuple[int, str]]:
    """Each row's topic and text. A branch and an order number make nearly all of them differ."""
    chance, topics = random.Random(0), TOPICS[language]
    openings, endings, order, branch = FRAMES[language]
    rows = []
    for number in range(count):
        [topic] = chance.choices(range(len(topics)), [share for share, _ in topics])
        opening, text, ending = (chance.choice(part.split("|")) for part in (openings, topics[topic][1], endings))
        rows.append(
            (topic, f"{opening}{branch.format(text, chance.randrange(1000))}.{ending} ({order} {number + 10_000})")
        )
    return rows


def agreement(topics: list[int], themes: list[list[int]]) -> float:
    """The share of rows in their topic's theme. Only one theme counts for a topic."""
    best: dict[int, int] = {}
    for members in themes:
        topic, count = Counter(topics[member] for member in members).most_common(1)[0]
        best[topic] = max(best.get(topic, 0), count)
    return sum(best.values()) / len(topics)


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--rows", type=int, default=20_000)
    arguments.add_argument("--language", choices=list(TOPICS), default="en")
    options = arguments.parse_args()
    rows = tickets(options.language, options.rows)
    with work_folder(options.work) as work, Workspace(work / "home") as ws:
        text = io.StringIO()
        csv.writer(text).writerows([("ticket_id", "complaint"), *((f"T{at}", row[1]) for at, row in enumerate(rows))])
        (docs := work / f"tickets-{options.language}").mkdir(parents=True, exist_ok=True)
        (docs / "tickets.csv").write_text(text.getvalue(), "utf-8", newline="")
        question = {"en": "What do customers keep complaining about?", "ko": "고객들의 주요 불만은 무엇인가요?"}
        started = time.perf_counter()
        report = ws.research(question[options.language], docs=docs, engine="extractive", out=work / "reports")
        show(f"seconds from a new folder to a report, {len(rows):,} rows", time.perf_counter() - started, most=600)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        show("peak memory, GB", peak / 1e9, most=2)
        print(report.to_dict()["claims"][0]["text"])
    found = group_by_theme([text for _, text in rows], Settings())
    share = agreement([topic for topic, _ in rows], [theme.members for theme in found.themes])
    show(
        "rows in their planted topic's theme",
        share,
        note=f"{len(found.themes)} themes for 5 topics; {found.by_wording:,} rows by wording",
    )


if __name__ == "__main__":
    main()
