"""Replies that many tests script, and files that they build."""

import io
import zipfile

from provider import calls, messages

REFUND = "Customers may request a refund within 30 days of delivery."


def claim(text, evidence="E1", quote=None, **more):
    return {"text": text, "citations": [{"evidence": evidence, "quote": quote or text}], **more}


def search(query="refund", top_k=1, **options):
    return calls(("search_documents", {"query": query, "top_k": top_k}), **options)


def finish(*claims, usage=True, **more):
    return calls(("finish", {"answer": list(claims or [claim(REFUND)]), **more}), usage=usage)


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
