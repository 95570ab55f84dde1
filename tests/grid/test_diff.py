import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from research_agent.errors import ResearchError

POLICY = [
    "Book travel through the office at least 14 days ahead. Late bookings need a manager's written approval, "
    "which is kept with the claim and may be checked by the finance team at any time in the following year.",
    "Hotels are paid up to $180 a night.",
    "Staff may keep their air miles.",
    "Taxis are paid only after 10 pm.",
    "Claims are filed in the portal. Receipts must be attached.",
]
EDITED = [
    POLICY[0],
    "Rail is preferred for short trips.",
    "Hotels are paid up to $210 a night.",
    "Staff may not keep their air miles.",
    POLICY[4],
]


def numbered(clauses):
    return [f"{number}. {text}" for number, text in enumerate(clauses, 1)]


def as_docx(clauses):
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("Travel policy")
    for text in numbered(clauses):
        document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def as_pdf(clauses):
    styles, saved = getSampleStyleSheet(), io.BytesIO()
    body = [Paragraph(text, styles["BodyText"]) for text in numbered(clauses)]
    SimpleDocTemplate(saved).build([Paragraph("Travel policy", styles["Heading1"]), *body])
    return saved.getvalue()


def test_every_edit_between_a_docx_and_a_pdf_is_found_and_renumbering_is_not(ws, folder, out):
    docs = folder({"old.docx": as_docx(POLICY), "new.pdf": as_pdf(EDITED)})
    report = ws.diff(docs / "old.docx", docs / "new.pdf", out)
    found = [(each.kind, (each.after or each.before).quote.lstrip("12345. ")) for each in report.differences]
    assert found[0] == ("changed", EDITED[2])
    assert sorted(found[1:]) == [("added", EDITED[1]), ("changed", EDITED[3]), ("removed", POLICY[3])]
    assert "**not**" in report.path.read_text("utf-8")


def test_one_text_in_two_formats_has_no_difference(ws, folder, out):
    docs = folder({"old.docx": as_docx(POLICY), "new.pdf": as_pdf(POLICY)})
    assert ws.diff(docs / "old.docx", docs / "new.pdf", out).differences == []


def test_folders_are_compared_file_by_file_through_a_rename(ws, folder, out):
    old = folder({"travel.md": "\n\n".join(POLICY), "gone.md": "Lockers are cleared in June."}, "old")
    new = folder({"trips.md": "\n\n".join(POLICY).replace("$180", "$210")}, "new")
    found = [(each.kind, each.before.source) for each in ws.diff(old, new, out).differences]
    assert [(kind, source.rpartition("/")[2]) for kind, source in found][:2] == [
        ("changed", "travel.md"),
        ("removed", "gone.md"),
    ]


def test_an_unreadable_edition_is_an_error_and_not_a_deletion(ws, folder, out):
    docs = folder({"old.docx": as_docx(POLICY), "new.pdf": b"%PDF-1.7 torn"})
    with pytest.raises(ResearchError, match=r"new\.pdf"):
        ws.diff(docs / "old.docx", docs / "new.pdf", out)
