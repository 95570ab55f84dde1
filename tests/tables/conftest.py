import csv
import io
import random
from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from openpyxl import Workbook

from research_agent import Workspace
from research_agent.sandbox import Sandbox
from research_agent.settings import Settings
from research_agent.tools import Context

CUSTOMERS = ["Acme Corp", "Total Wine", "O'Brien & Sons", "Globex", "Initech"]
COMPLAINTS = {
    40: [
        "배송이 너무 늦어요",
        "배송이 일주일째 지연되고 있습니다",
        "주문한 상품의 배송이 아직도 안 왔어요",
        "배송이 예정일보다 늦었습니다",
    ],
    25: ["배터리가 너무 빨리 닳아요", "충전해도 배터리가 금방 방전됩니다", "배터리가 반나절도 못 갑니다"],
    12: ["결제가 두 번 되었습니다", "같은 금액이 이중 결제되었습니다", "카드 결제가 중복으로 됐어요"],
}


@pytest.fixture(scope="session")
def orders():
    chance = random.Random(6)
    return [
        SimpleNamespace(
            id=f"{number:04}",
            date=date(2025, 1, 1) + timedelta(chance.randrange(365)),
            customer=chance.choice(CUSTOMERS),
            region=chance.choice(["US", "EU", "APAC"]),
            status=chance.choice(["Approved", "Approved", "Pending", "Rejected"]),
            urgent=chance.choice(["Yes", "No"]),
            quantity=chance.randrange(1, 20),
            amount=Decimal(chance.randrange(1_000, 300_000)) / 100,
        )
        for number in range(1, 501)
    ]


@pytest.fixture(scope="session")
def office(tmp_path_factory, orders):
    """A 500-row sheet with a totals row, beside prose and a table that share its words."""
    docs = tmp_path_factory.mktemp("office")
    book = Workbook()
    book.active.append(["Order ID", "Date", "Customer", "Region", "Status", "Urgent", "Quantity", "Amount"])
    for order in orders:
        book.active.append([*list(vars(order).values())[:-1], f"${order.amount:,.2f}"])
    book.active.append(["Total", *[None] * 6, f"${sum(order.amount for order in orders):,.2f}"])
    book.save(docs / "orders.xlsx")
    stays = "".join(f"Hotel {letter},{180 + 9 * at},{at + 1},{1000 + at}\n" for at, letter in enumerate("ABCDEFGHIJ"))
    (docs / "stays.csv").write_text(f"hotel,rate,days,revenue\n{stays}")
    (docs / "handbook.md").write_text(
        "# Handbook\n\nEmployees get 25 days of leave a year.\n\nThe maximum hotel rate is $200 a night.\n\n"
        "Total revenue was $4.2 million.\n"
    )
    return docs


@pytest.fixture(scope="session")
def korean_tickets(tmp_path_factory):
    rows = [
        [
            texts[at % len(texts)] + ("", ". 확인 부탁드립니다", ". 벌써 두 번째입니다", "", "")[at % 5],
            "환불" if count == 12 else "완료",
        ]
        for count, texts in COMPLAINTS.items()
        for at in range(count)
    ]
    rows += [["매장 주차장이 좁아요", "보류"], ["영문 설명서가 필요합니다", "보류"], ["", "보류"]]
    random.Random(1).shuffle(rows)
    text = io.StringIO()
    csv.writer(text).writerows(
        [["접수번호", "문의 내용", "상태", "환불액"]]
        + [[f"{at:03}", *row, "15,000원" if row[1] == "환불" else "0원"] for at, row in enumerate(rows)]
    )
    docs = tmp_path_factory.mktemp("korean")
    (docs / "고객문의.csv").write_bytes(text.getvalue().encode("cp949"))
    return docs


@pytest.fixture(scope="session")
def shared_workspace(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("home")) as workspace:
        yield workspace


@pytest.fixture
def ask(shared_workspace, office, out):
    def research(question, docs=office, engine="extractive", **options):
        return shared_workspace.research(
            question, docs=docs, out=out, engine=engine, embed_seconds=0, **options
        ).to_dict()

    return research


@pytest.fixture
def call(ws, folder, out):
    """Runs a tool over these files."""

    def run(tool, files, question="", sources=None, evidence=None, settings=None, **arguments):
        library = ws.library(docs=folder(files))
        library.settings = Settings(embed_seconds=0, **settings or {})
        library.refresh()
        context = Context(library, library.settings, Sandbox(out), question, sources, evidence or {})
        return tool.run(tool.arguments(**arguments), context)

    return run
