"""Replies that many tests script, and files that they build."""

import io
import json
import re
import zipfile

from provider import calls, messages, says

REFUND = "Customers may request a refund within 30 days of delivery."


def claim(text, evidence="E1"):
    return f"{text} [{evidence}]"


def search(query="refund", top_k=1, **options):
    return calls(("search_documents", {"query": query, "top_k": top_k}), **options)


def finish(*paragraphs, title="", usage=True, **more):
    report = "\n\n".join(paragraphs or [claim(REFUND)])
    return calls(("finish", {"title": title, "report": report, **more}), usage=usage)


def nothing_found(**options):
    return finish("I could not find this in the documents.", **options)


def mend(texts):
    """`texts` are the new sentences, by the numbers of those that they replace."""
    return calls(("finish", {"mend": [{"number": number, "text": text} for number, text in texts.items()]}))


def second_reader(**verdicts):
    """Judges each numbered sentence fine, unless it holds the words given for another list of the reply."""

    def reply(prompt):
        report = prompt.partition("\n# Report\n")[2].partition("\n# Task\n")[0]
        found = {"wrong": [], "unmarked": [], "advice": [], "gap": [], "fine": []}
        for number, text in re.findall(r"\{(\d+)\} ([^{]*)", report):
            verdict = next((name for name in found if verdicts.get(name, "\0") in text), "fine")
            found[verdict].append({"n": int(number), "why": "wrong party"} if verdict == "wrong" else int(number))
        flagged = re.findall(r"^(F\d+): (.*) in \{", prompt, re.MULTILINE)
        found["own_figures"] = [label for label, figure in flagged if figure in verdicts.get("own_figures", ())]
        return says(json.dumps(found | {"not_conflicts": verdicts.get("not_conflicts", [])}), usage=(700, 30))

    return reply


def results(request):
    """The tool results that a request carries."""
    return [message.text for message in messages(request) if message.role == "tool"]


def texts(report):
    return [each["text"] for each in report["claims"]]


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def first_shown(report):
    """The answer's excerpt or else the closest passage. Which of the two, the judge's threshold decides."""
    claims = report["claims"]
    return (claims[0]["excerpt"] or claims[0]["text"]) if claims else report["nearest"][0]["quote"]
