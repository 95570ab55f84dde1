"""`research conflicts`: contradictions planted in the office_en handbook, and the time for a thousand pages."""

import shutil
from pathlib import Path

from benchmarks import datasets, processes
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace

# Model-written. Each contradicts one sentence of the handbook in other words, and goes at the end of another file.
PLANTED = {
    "Welcome to Clef.md": "Everyone gets 20 days of paid vacation a year.",
    "Budgeting.md": "If someone you recommend is hired, the referral bonus is $2,000.",
    "Holiday List.md": "Full time staff who have or adopt a child receive 8 weeks of paid leave.",
    "One on Ones.md": "A paid sabbatical can be taken after every 7 years with the company.",
    "Hack Weeks.md": "The yearly learning budget is $2,500 for each employee.",
    "Working Remotely.md": "Time spent serving on a jury is never paid.",
    "Salary and Equity Compensation.md": "Clef pays 70% of the cost of an employee's baseline health plan.",
    "Interview Process.md": "Founders can earn the referral bonus too.",
    "Effective Meetings.md": "Beer and wine may never be brought into the office.",
    "Employee Privacy.md": "You keep building up vacation and sick days while you are on new parent leave.",
}
# Written afterwards, and not used to choose any threshold.
HELD_OUT = {
    "Welcome to Clef.md": "When a close relative dies, you get up to ten days of paid bereavement leave.",
    "Budgeting.md": "Staff who opt out of our medical cover receive an allowance of $100 a month.",
    "Holiday List.md": "Sick leave is capped at 9 days.",
    "One on Ones.md": "You do not need your manager's sign-off to work remotely for a long stretch.",
    "Hack Weeks.md": "The company covers co-working desks up to $30 a day.",
    "Working Remotely.md": "Clef provides no disability insurance to its staff.",
    "Sharing Files.md": "Stock options vest over a period of 3 years.",
    "Interview Process.md": "A referred candidate must be hired within 60 days of the referral.",
    "Effective Meetings.md": "Clef will never search company property without warning.",
    "Employee Privacy.md": "Dental and vision cover is not offered to dependents.",
}


def planted(data: Path, work: Path) -> None:
    for part, plants in (("development", PLANTED), ("held out", HELD_OUT)):
        _found(data, work, part, plants)


def _found(data: Path, work: Path, part: str, plants: dict[str, str]) -> None:
    docs = shutil.copytree(data / "office_en" / "docs", work / part, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for name, sentence in plants.items():
        datasets.write_settled(docs / name, f"{(docs / name).read_text('utf-8')}\n\n## Other points\n\n{sentence}\n")
    with Workspace(work / "home") as ws:
        conflicts = ws.conflicts(docs=docs, out=work / "reports").conflicts
    quoted = [" ".join(cited.quote for side in each.positions for cited in side.citations) for each in conflicts]
    show(f"{part}: found, of 10", sum(any(s in q for q in quoted) for s in plants.values()), least=8)
    show(f"{part}: other conflicts shown", sum(not any(s in q for s in plants.values()) for q in quoted), most=3)


def speed(data: Path, work: Path) -> None:
    home = work / "scan-home"
    for name in ("cuad", "financebench", "office_en"):
        shutil.copytree(data / name / "docs", work / "pages" / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    processes.research(home, "ingest", work / "pages")
    with Workspace(home) as ws:
        pages = sum(file.pages or 0 for file in ws.library().files())
    cost = processes.research(home, "conflicts", "--out", work / "reports")
    show(f"Seconds for each 1,000 of {pages:,} pages", cost.seconds * 1_000 / pages, most=300)
    show("GB", cost.gigabytes)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["planted", "speed"])
    given = arguments.parse_args()
    with work_folder(given.work) as work:
        for part in (planted, speed):
            if given.only in (None, part.__name__):
                part(given.data, work)
