import json
import subprocess

import pytest

from training.examples import Candidate, Example, examples_of
from training.restore import QUESTIONS, restore

TEXT = "# 휴가\n\nStaff get 25 days of leave. Parking is free.\n\n| Grade | Bonus |\n| --- | --- |\n| Senior | £900 |\n"
WORDS = "[PAD] [UNK] [CLS] leave parking is days free long what costs"


@pytest.fixture
def restored(tmp_path):
    """A folder made from stored offsets and a repository that has changed since."""
    repository = tmp_path / "remote" / "firm" / "handbook"
    repository.mkdir(parents=True)

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True).strip()

    git("init", "--quiet")
    for text in (TEXT, "Withdrawn."):
        (repository / "leave.md").write_bytes(text.encode())
        git("add", ".")
        git("commit", "--quiet", "-m", "Edit")

    def at(phrase):
        return [["leave.md", TEXT.index(phrase), TEXT.index(phrase) + len(phrase)]]

    stored = {
        "documents": [
            {"file": "leave.md", "repo": "firm/handbook", "commit": git("rev-parse", "HEAD~"), "path": "leave.md"},
            {"file": "post.txt", "text": "Parcels go out at noon."},
        ],
        "questions": [
            {"question": "How much holiday?", "answers": at("25 days of leave"), "values": at("25 days")},
            {"question": "What extra do seniors get?", "answers": at("Senior | £900")},
            {"question": "Is there a gym?", "answers": [], "given": "leave.md"},
        ],
    }
    (tmp_path / "firm.json").write_text(json.dumps(stored))
    restore(tmp_path / "firm.json", tmp_path / "firm", tmp_path / "clones", (tmp_path / "remote").as_uri())
    return tmp_path / "firm"


def test_offsets_become_the_words_that_the_file_had_at_its_commit(restored):
    rows = [json.loads(line) for line in (restored / "questions.jsonl").read_text("utf-8").splitlines()]
    assert [row["answers"] for row in rows] == [["25 days of leave"], ["Senior | £900"], []]
    assert (rows[0]["relevant"], rows[0]["values"], rows[2]["given"]) == ({"leave": 1}, ["25 days"], ["leave"])
    assert (restored / "docs" / "post.txt").read_text() == "Parcels go out at noon."


@pytest.mark.slow
def test_examples_mark_the_phrase_in_prose_and_the_row_in_a_table(restored, tmp_path):
    marked = [
        [each.text[start:end] for each in example.candidates for start, end in each.answers + each.values]
        for example in examples_of(restored, tmp_path, 520)
    ]
    assert marked == [["25 days of leave", "25 days"], ["Senior — Bonus: £900"], []]


def test_no_document_is_in_two_parts_of_the_stored_questions():
    parts = {}
    for path in QUESTIONS.glob("*/*.json"):
        for document in json.loads(path.read_bytes())["documents"]:
            assert document["licence"]
            parts.setdefault(document.get("text") or (document["repo"], document["path"]), set()).add(path.parent.name)
    assert parts and all(len(each) == 1 for each in parts.values())


@pytest.fixture
def tiny_judge(tmp_path):
    """Returns a function that loads an untrained DeBERTa of the real one's shape, but narrow."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, PreTrainedTokenizerFast

    from research_agent.encoders.judge_model import JudgeModel

    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS.split())}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", "[CLS] $A [CLS] $B:1 [CLS]", [("[CLS]", 2)])
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", cls_token="[CLS]", sep_token="[CLS]"
    ).save_pretrained(tmp_path / "base")
    sizes = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    positions = {
        "relative_attention": True,
        "position_buckets": 8,
        "pos_att_type": ["p2c", "c2p"],
        "share_att_key": True,
    }
    config = DebertaV2Config(
        vocab_size=16, num_hidden_layers=2, num_labels=3, initializer_range=0.2, **sizes, **positions
    )
    torch.manual_seed(0)
    DebertaV2ForSequenceClassification(config).save_pretrained(tmp_path / "base")
    return lambda: JudgeModel(str(tmp_path / "base"))


@pytest.mark.slow
def test_the_judges_attention_is_that_of_transformers_with_or_without_padding(tiny_judge):
    import torch

    from training.fitting import scores_of
    from training.tokenized import Question, Text

    judge, texts = tiny_judge(), [[3, 5, 6, 8, 4, 5, 7] * 3, [4, 5, 7]]
    with torch.no_grad():
        ours = scores_of(judge, [(Question("a", [9, 10], []), Text(each)) for each in texts])[:, 0, 0]
        theirs = torch.cat([judge.model(torch.tensor([[2, *each, 2, 9, 10, 2]])).logits for each in texts])
    assert torch.allclose(ours, theirs[:, 0] - theirs[:, 1:].logsumexp(1), atol=1e-4)


@pytest.mark.slow
def test_a_trained_adapter_merges_into_a_model_that_finds_the_answer_and_its_value(tiny_judge, tmp_path):
    import torch
    from safetensors.torch import load_file

    from training.fitting import Recipe, fit
    from training.train import tokenized

    leave, parking = "leave is days long", "parking is free"
    wrong = Candidate(parking, [], False)
    examples = [
        Example("a", "what is leave", True, [Candidate(leave, [(9, 13)], True, [(9, 13)]), wrong], True),
        Example("a", "what costs", False, [Candidate(leave, [], False), wrong]),
    ]
    recipe = Recipe(steps=150, rate=3e-3, frozen_layers=0, questions_a_step=2)
    fit(trained := tiny_judge(), tokenized(examples, trained.tokenizer), recipe, tmp_path / "adapter.safetensors")
    (merged := tiny_judge()).merge(load_file(tmp_path / "adapter.safetensors"))

    pairs = [(leave, "what is leave"), (parking, "what is leave"), (leave, "what costs")]
    with torch.no_grad():
        scores = [merged(merged.tokenizer(*pair, return_tensors="pt"))[0] for pair in pairs]
    assert [bool(each[0, 0] > 0) for each in scores] == [True, False, False]
    where, value = scores[0][1:5].T
    assert [leave.split()[each.argmax()] for each in (where, value)] == ["days", "days"]
