import time

from research_agent.answers.draft import Conflict, Draft, Position
from research_agent.answers.statements import Statement, statements_of
from research_agent.compare.candidates import nearby
from research_agent.compare.conflicts import topic_of
from research_agent.compare.sides import Comparer
from research_agent.library.readers import is_sheet
from research_agent.tools.base import Context, Gathered, Result, helper_of

_SHARE_OF_TIME = 0.7


@helper_of("search_documents")
def find_conflicts(context: Context) -> Result:
    """Set each sentence of each document against its closest ones in the others."""
    library, gathered = context.library, Gathered()
    deadline = time.monotonic() + _SHARE_OF_TIME * context.settings.tool_seconds
    comparer, files = Comparer(library, context.settings, []), context.files()
    conflicts: list[Conflict] = []
    placed: set[Statement] = set()
    done = 0
    for file in (file for file in files if not is_sheet(file.source)):
        for anchor in (
            s for passage in gathered.add(library.store.passages_of(file.source)) for s in statements_of(passage)
        ):
            if anchor in placed or time.monotonic() > deadline:
                continue
            sides = comparer.sides(anchor, gathered.add(nearby(anchor, library, context.sources).passages))
            placed.update(each for side in sides for each in side.statements)
            if len(sides) > 1:
                positions = [Position(side.value, [s.claim().citations[0] for s in side.statements]) for side in sides]
                conflicts.append(Conflict(topic_of(anchor, library), positions))
        if time.monotonic() > deadline:
            break
        done += 1
    gaps = [context.words["compared"].format(done, len(files))] if done < len(files) else []
    return gathered.result(Draft([], conflicts=conflicts, gaps=gaps + [context.words["no_conflict"]] * (not conflicts)))
