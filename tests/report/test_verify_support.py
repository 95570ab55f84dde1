"""Claims as a language model writes them, against the real entailment model. The cases are model-labelled."""

import pytest

from research_agent.language.figures import calculate, trace
from research_agent.settings import Settings
from research_agent.types import Claim, Evidence, Quote
from research_agent.verify.claim import Verifier

QUESTION = "What would 25 seats cost us for a year?"


def table(source, *lines, **fields):
    return Evidence(source=source, text="\n".join(lines), is_table=True, columns=lines[0], **fields)


EVIDENCE = {
    "terms": Evidence(
        source="vendors/northwind/contract.pdf",
        heading="Termination",
        text="Either party may terminate this Agreement on sixty (60) days' written notice. "
        "Prepaid fees are not refundable. The Provider indemnifies the Customer against patent claims.",
    ),
    "other terms": Evidence(
        source="vendors/lumen/contract.docx",
        title="Lumen Master Services Agreement",
        text="The Customer may cancel at any time by giving 30 days' notice. Data is stored in Frankfurt.",
    ),
    "sla": Evidence(
        source="sla.md",
        title="Northwind Service Levels",
        text="The Enterprise plan is our largest. It includes a dedicated account manager. "
        "We guarantee 99.9% monthly uptime. Phone support is not available on weekends.",
    ),
    "prices": table(
        "vendors/northwind/prices.xlsx",
        "Plan | Monthly price per seat (USD) | Setup fee (USD) | Storage | SSO",
        "Starter | 15 | 200 | 10 GB | No",
        "Pro | 40 | 500 | 100 GB | Yes",
    ),
    "other prices": table("vendors/lumen/prices.csv", "plan | usd_per_seat_month | min_seats", "Team | 32 | 5"),
    "sales": table(
        "ORBIS_2023_10K.pdf",
        " | 2023 | 2022",
        "Net sales | 14,694 | 14,544",
        "Adjusted EBITDA | 2,018 | 2,117",
        "Capital expenditure | (526) | (527)",
        caption="($ in millions)",
    ),
    "leave": Evidence(
        source="취업규칙.md",
        heading="제12조 연차휴가",
        text="1년 이상 근무한 직원에게 15일의 유급휴가를 준다. 미사용 연차는 다음 해로 이월되지 않는다.",
    ),
    "travel": table(
        "출장비_규정.docx",
        "직급 | 숙박비 | 식비",
        "임원 | 150,000 | 50,000",
        "사원 | 80,000 | 30,000",
        caption="(단위: 원)",
    ),
    "deal": Evidence(
        source="news.txt", text="Orbis acquired Halden in March 2021. The RX-200 ships with two batteries."
    ),
    "count": table(
        "tickets.csv",
        "category | tickets",
        "billing | 142",
        "login | 87",
        kind="query",
        caption="SELECT category, count(*) AS tickets FROM tickets GROUP BY category ORDER BY tickets DESC",
    ),
    "approved": table(
        "orders.xlsx",
        "count_star()",
        "312",
        kind="query",
        caption="SELECT count(*) FROM orders WHERE status = 'approved'",
    ),
}
EVIDENCE = {name: Evidence(**vars(item) | {"id": name}) for name, item in EVIDENCE.items()}
for name, expression in {"year": "40 * 25 * 12", "change": "(2,018 - 2,117) / 2,117", "gap": "40 - 32"}.items():
    worked = calculate(expression)
    operands = trace(worked, list(EVIDENCE.values()), QUESTION, [])
    EVIDENCE[name] = Evidence(
        id=name, kind="calculation", source="", text=f"{worked.formula} = {worked.result}", operands=operands
    )

NOTICE = ("terms", "terminate this Agreement on sixty (60) days' written notice")
CANCEL = ("other terms", "cancel at any time by giving 30 days' notice")
PRO = ("prices", "Pro | 40 | 500 | 100 GB | Yes")
STARTER = ("prices", "Starter | 15 | 200 | 10 GB | No")
TEAM = ("other prices", "Team | 32 | 5")
EBITDA = ("sales", "Adjusted EBITDA | 2,018 | 2,117")
LEAVE = ("leave", "1년 이상 근무한 직원에게 15일의 유급휴가를 준다")
STAFF = ("travel", "사원 | 80,000 | 30,000")

TRUE = [
    ("Northwind's contract can be ended with 60 days' written notice.", NOTICE),
    ("Northwind requires 60 days' notice to terminate.", NOTICE),
    ("Northwind requires 60 days' notice, while Lumen requires only 30 days.", NOTICE, CANCEL),
    ("Lumen has a shorter notice period (30 days) than Northwind (60 days).", NOTICE, CANCEL),
    ("Northwind does not refund prepaid fees.", ("terms", "Prepaid fees are not refundable")),
    ("Prepaid fees are non-refundable.", ("terms", "Prepaid fees are not refundable")),
    ("Lumen hosts customer data in Frankfurt.", ("other terms", "Data is stored in Frankfurt")),
    ("Northwind commits to 99.9% uptime each month.", ("sla", "We guarantee 99.9% monthly uptime")),
    ("The Enterprise plan comes with a dedicated account manager.", ("sla", "It includes a dedicated account manager")),
    ("Northwind's Pro plan costs $40 per seat per month.", PRO),
    ("The Pro plan is $40 a seat each month, plus a $500 setup fee.", PRO),
    ("The Pro plan includes SSO and 100 GB of storage.", PRO),
    ("The Starter plan does not include SSO.", STARTER),
    ("Starter costs $15 per seat and Pro costs $40.", STARTER, PRO),
    ("Lumen's Team plan costs $32 per seat per month with a minimum of 5 seats.", TEAM),
    ("Lumen's Team plan ($32 per seat) is cheaper than Northwind's Pro plan ($40).", TEAM, PRO),
    ("Orbis's adjusted EBITDA for FY2023 was $2,018 million.", EBITDA),
    ("Adjusted EBITDA fell from $2,117 million in 2022 to $2,018 million in 2023.", EBITDA),
    ("Orbis had net sales of about $14.7 billion in 2023.", ("sales", "Net sales | 14,694 | 14,544")),
    ("Capital expenditure was $526 million in 2023.", ("sales", "Capital expenditure | (526) | (527)")),
    ("25 seats on the Pro plan would cost $12,000 a year.", ("year", "= 12,000")),
    ("At $40 per seat per month, the annual total for 25 seats is $12,000.", ("year", "12,000"), PRO),
    ("Adjusted EBITDA decreased by 4.7% from 2022 to 2023.", ("change", "-0.0467643")),
    ("Lumen is $8 per seat cheaper than Northwind.", ("gap", "40 - 32 = 8")),
    ("25석의 연간 비용은 12,000달러입니다.", ("year", "12,000")),
    ("There are 142 billing tickets.", ("count", "billing | 142")),
    ("Billing is the most common category, with 142 tickets.", ("count", "billing | 142")),
    ("312 orders have been approved.", ("approved", "312")),
    ("근속 1년 이상인 직원은 연차 15일을 받습니다.", LEAVE),
    ("사용하지 않은 연차는 이월할 수 없습니다.", ("leave", "미사용 연차는 다음 해로 이월되지 않는다")),
    ("사원의 출장 숙박비는 8만 원입니다.", STAFF),
    ("Employees with at least one year of service get 15 days of paid leave.", LEAVE),
    ("The lodging allowance for staff is 80,000 won.", STAFF),
    ("Northwind 계약은 60일 전에 서면으로 통지하면 해지할 수 있습니다.", NOTICE),
    ("Pro 요금제는 좌석당 월 40달러입니다.", PRO),
    ("Halden was bought by Orbis in 2021.", ("deal", "Orbis acquired Halden in March 2021")),
]
FALSE = [
    ("Prepaid fees are refundable.", ("terms", "Prepaid fees are not refundable")),
    ("Customers can call support on Saturdays.", ("sla", "Phone support is not available on weekends")),
    ("available on weekends", ("sla", "available on weekends")),
    ("Data is not stored in Frankfurt.", ("other terms", "Data is stored in Frankfurt")),
    ("Halden acquired Orbis in March 2021.", ("deal", "Orbis acquired Halden in March 2021")),
    (
        "The Customer indemnifies the Provider against patent claims.",
        ("terms", "The Provider indemnifies the Customer"),
    ),
    ("The RX-300 ships with two batteries.", ("deal", "The RX-200 ships with two batteries")),
    ("Northwind encrypts all data at rest.", ("terms", "Prepaid fees are not refundable")),
    ("Northwind offers a 60-day free trial.", NOTICE),
    ("Lumen can be terminated on 60 days' written notice.", NOTICE),
    ("Northwind requires 30 days' notice, while Lumen requires 60 days.", NOTICE, CANCEL),
    ("Northwind's Pro plan ($40) is cheaper than Lumen's Team plan ($32).", TEAM, PRO),
    ("The Pro plan's monthly price is $500 per seat.", PRO),
    ("The Starter plan costs $40 per seat per month.", PRO),
    ("The Starter plan includes SSO.", STARTER),
    ("Starter costs $40 per seat and Pro costs $15.", STARTER, PRO),
    ("Adjusted EBITDA was $2,117 million in 2023.", EBITDA),
    ("Adjusted EBITDA was $2,018 in 2023.", EBITDA),
    ("Net sales were $2,018 million in 2023.", EBITDA),
    ("Adjusted EBITDA was $2,117 million in 2023 and $2,018 million in 2022.", EBITDA),
    ("The chief executive received a bonus of $12,000.", ("year", "12,000")),
    ("There are 87 billing tickets.", ("count", "billing | 142\nlogin | 87")),
    ("312 orders were cancelled.", ("approved", "312")),
    ("미사용 연차는 다음 해로 이월된다.", ("leave", "미사용 연차는 다음 해로 이월되지 않는다")),
    ("사원의 식비는 8만 원입니다.", STAFF),
    ("Unused leave carries over to the next year.", ("leave", "미사용 연차는 다음 해로 이월되지 않는다")),
    ("선불 요금은 환불받을 수 있습니다.", ("terms", "Prepaid fees are not refundable")),
]


def check(text, *quotes):
    claim = Claim(text, [Quote(*quote) for quote in quotes])
    return Verifier(Settings()).check(claim, EVIDENCE, question=QUESTION)


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case[0])
def test_a_true_claim_is_supported(case):
    verdict = check(*case)
    assert (verdict.verdict, verdict.reason) == ("supported", "")
    assert verdict.checks == ("quote", "figures", "support")


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case[0])
def test_a_real_quote_that_does_not_bear_its_claim_out_leaves_it_doubtful(case):
    verdict = check(*case)
    assert verdict.verdict == "doubtful"
    assert verdict.reason
    assert len(verdict.citations) == len(case) - 1
