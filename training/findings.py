"""Fits the classifier of decisions, findings and filler. `findings.tsv` is model-written and model-labelled."""

from pathlib import Path

from sklearn.svm import LinearSVC

from research_agent.answers.findings import TASK
from research_agent.encoders.classifier import form_of
from research_agent.language.text import has_hangul
from training.classifiers import fit

if __name__ == "__main__":
    rows = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()]
    labelled = [(text, kind) for kind, text in rows]
    english = [each for each in labelled if not has_hangul(each[0])]
    for language, some in (("english", english), ("multilingual", labelled)):
        fit(f"{TASK}-{language}", some, form_of, LinearSVC(C=0.7, random_state=0), fewest_uses=2, least_weight=0.03)
